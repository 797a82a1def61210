"""Words left out."""

from noisebench.noise.edits import Edit, Edits
from noisebench.noise.english import is_negation
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, noise
from noisebench.noise.words import COUNTED, is_word, places, quota, sample
from noisebench.utterance import Utterance


def _dispensable(row: Utterance, settings: Settings) -> list[int]:
    return [index for index in places(row, settings.target) if not is_negation(row.tokens[index])]


@noise("delete-word", level="word", rate=0.15, rate_of=COUNTED, target="context")
def delete_word(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Leaves words out, but never a negation or the last word that a slot has."""
    words = [index for index in _dispensable(row, settings) if is_word(row.tokens[index])]
    return [Edit(index, index + 1) for index in sample(words, quota(row, settings.rate), random)]


@noise("deleteword", level="word", rate=0.3, rate_of="words", target="both")
def deleteword(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Leaves tokens out, but never a negation or the last word that a slot has."""
    tokens = _dispensable(row, settings)
    return [Edit(index, index + 1) for index in tokens if random.chance(settings.rate)]
