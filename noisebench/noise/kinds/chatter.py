"""Filler that is never the same twice, so that a model cannot learn it by heart."""

from functools import cache

from noisebench.noise.edits import Edit, Edits
from noisebench.noise.english import STOP_WORDS, harmless_words, lines_of
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, noise
from noisebench.noise.words import open_gaps
from noisebench.utterance import Utterance

_SWAPPED_SHARE = 0.3  # of the words that carry meaning


@cache
def _phrases() -> list[list[str]]:
    return [line.split() for line in lines_of("small-talk")]


def _phrase(random: Random) -> list[str]:
    phrases, words = _phrases(), harmless_words()
    phrase = random.choice(phrases)
    if random.chance(0.3):  # the start of one, and the end of another
        other = random.choice(phrases)
        phrase = phrase[: 1 + random.below(len(phrase))] + other[random.below(len(other)) :]
    return [
        word
        if word.lower() in STOP_WORDS or not random.chance(_SWAPPED_SHARE)
        else random.choice(words)
        for word in phrase
    ]


def _sentence(random: Random) -> list[str]:
    first, *rest = _phrase(random) + (_phrase(random) if random.chance(0.25) else [])
    words = [first.capitalize(), *rest]
    return words if random.chance(0.4) else [word.lower() for word in words]


@noise("chatter", level="sentence", english=True)
def chatter(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Puts small talk before, after or within the row, with some of its words drawn at random."""
    if not (row.tokens and random.chance(settings.rate)):
        return []
    end, place, punctuated = len(row.tokens), random.below(7), random.chance(0.5)
    edits = []
    if place < 4:
        edits.append(Edit(0, 0, _sentence(random) + [random.choice(",,.")] * punctuated))
    if 2 <= place < 6:
        lead = [random.choice(",.")] * (punctuated and row.tokens[-1].isalnum())
        edits.append(Edit(end, end, lead + _sentence(random) + ["."] * punctuated))
    if place == 6:
        gap = random.choice(open_gaps(row) or [end])
        edits.append(Edit(gap, gap, [word.lower() for word in _phrase(random)[:4]]))
    return edits
