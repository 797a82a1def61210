"""Choosing which words of a row to change."""

from collections.abc import Callable
from functools import wraps
from typing import Unpack

from noisebench.noise.edits import Edit, Edits, continues, is_one_stretch
from noisebench.noise.english import is_clitic, looks_english
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, Target, Traits, noise
from noisebench.utterance import Utterance

# Gives a word's replacement, or None or the word itself if it has none.
Change = Callable[[str, Random], str | None]

MOST_WORDS = 10
COUNTED = f"tokens (1 to {MOST_WORDS} a row)"


def is_word(token: str) -> bool:
    """Anything but punctuation and symbols."""
    return token.isalnum() or any(map(str.isalnum, token))


def places(row: Utterance, target: Target) -> list[int]:
    """The indices of the targeted tokens. A row without tags is all context."""
    if target == "both" or (row.tags is None and target == "context"):
        return [*range(len(row.tokens))]
    if target == "slots":
        return [index for index, tag in enumerate(row.tags or ()) if tag != "O"]
    return [index for index, tag in enumerate(row.tags or ()) if tag == "O"]


def change_some(
    row: Utterance, candidates: list[int], count: int, change: Change, random: Random
) -> dict[int, str]:
    """Change `count` of the candidates, or all that can be changed. Uses the list up."""
    edits, tokens = {}, row.tokens
    while count and candidates:
        index = candidates.pop(random.below(len(candidates)))
        new = change(tokens[index], random)
        if new and new != tokens[index]:
            edits[index] = new
            count -= 1
    return edits


def quota(row: Utterance, rate: float) -> int:
    """The rate's share of the row's tokens, rounded down: at least one, and at most ten."""
    count = int(rate * len(row.tokens)) or 1
    return count if count < MOST_WORDS else MOST_WORDS


def sample(candidates: list[int], count: int, random: Random) -> list[int]:
    """`count` of the candidates, or all if they are fewer. Uses the list up."""
    count = min(count, len(candidates))
    return [candidates.pop(random.below(len(candidates))) for _ in range(count)]


def open_gaps(row: Utterance) -> list[int]:
    """Where words can go in: before each token that starts a word and is not within a slot."""
    tags, tokens = row.tags or (), row.tokens
    return [
        index
        for index, token in enumerate(tokens)
        if token[0].isalnum() and not is_clitic(token) and not continues(tags, index)
    ]


def scan(row: Utterance, target: Target, rule: Callable[[int], Edit | None]) -> list[Edit]:
    """Offer each targeted token to `rule`, from the left, but for those that an edit has taken."""
    edits: list[Edit] = []
    for index in places(row, target):
        if (not edits or index >= edits[-1].end) and (edit := rule(index)):
            edits.append(edit)
    return edits


def next_in_stretch(row: Utterance, index: int) -> str:
    """The next token if one edit can take both, or else nothing."""
    joinable = index + 1 < len(row.tokens) and (
        not row.tags or is_one_stretch(row.tags, index, index + 2)
    )
    return row.tokens[index + 1] if joinable else ""


def word_noise(
    name: str, *, counted: bool = False, **traits: Unpack[Traits]
) -> Callable[[Change], Change]:
    """Add a noise that swaps one word for one: `function(word, random)` returns the new word.

    Each targeted token is offered to it with the probability `rate`. If `counted`, tokens are
    offered in random order until that share of the row has changed: at least one, at most ten.
    """

    english = traits.get("english")

    def add(change: Change) -> Change:
        @wraps(change)
        def by_count(row: Utterance, random: Random, settings: Settings) -> Edits:
            if english and not looks_english(row):  # other languages share many spellings
                return {}
            candidates = places(row, settings.target)
            return change_some(row, candidates, quota(row, settings.rate), change, random)

        @wraps(change)
        def by_chance(row: Utterance, random: Random, settings: Settings) -> Edits:
            return {
                index: new
                for index in places(row, settings.target)
                if random.chance(settings.rate) and (new := change(row.tokens[index], random))
            }

        traits.setdefault("rate", 0.3)
        traits.setdefault("rate_of", COUNTED if counted else "words")
        traits.setdefault("target", "both")
        traits.setdefault("keeps_length", True)
        noise(name, **traits)(by_count if counted else by_chance)
        return change

    return add
