"""The shipped word lists, and the classes of English words that several noises must know."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat

from noisebench.bundled import DATASETS
from noisebench.noise.randomness import Random
from noisebench.utterance import Utterance


def lines_of(name: str) -> list[str]:
    return (DATASETS / "wordlists" / f"{name}.txt").read_text(encoding="utf-8").splitlines()


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(lines_of(name))


@cache
def _table(name: str) -> dict[str, str]:
    return dict(line.split(" ", 1) for line in lines_of(name))


def look_up(table: str, word: str) -> list[str]:
    """The word's alternatives in a shipped table."""
    return _table(table).get(word.lower(), "").split()


STOP_WORDS = word_list("stop-words")
_CLITICS = frozenset(("s", "m", "d", "t", "re", "ve", "ll", "n't", "nt"))
_NEGATION = re.compile(
    "no|not|never|none|nor|neither|nothing|nobody|nowhere|without|except|cannot|non|nope|t|nt"
    "|.*n['’]t|(do|does|did|is|are|was|were|ca|wo|could|would|should|has|have|had|ai)nt",
    re.IGNORECASE,
)


def is_negation(token: str) -> bool:
    """The bare `t` is what some corpora leave of `n't`."""
    return _NEGATION.fullmatch(token) is not None


@cache
def harmless_words() -> tuple[str, ...]:
    """Common words that a noise may add as context: no negation, and nothing like a slot."""
    allowed = word_list("common") - word_list("slot-like")
    return tuple(sorted(word for word in allowed if not is_negation(word)))


def is_clitic(token: str) -> bool:
    """The tail of a contraction, split off with or without its apostrophe."""
    return token.lower().replace("’", "'").lstrip("'") in _CLITICS


def looks_english(row: Utterance) -> bool:
    """Whether half or more of the row's context words are English. Slots hold foreign names."""
    tagged = zip(row.tokens, row.tags or repeat("O"), strict=False)
    common, english, balance = word_list("common"), word_list("english"), 0
    for token, tag in tagged:
        if tag == "O" and token.isalpha():
            word = token.lower()
            # Most strings of a few letters are some rare English word.
            if word in common or (len(word) > 3 and word in english):
                balance += 1
            elif word not in _CLITICS:
                balance -= 1
    return balance >= 0


def cased_like(model: str, text: str) -> str:
    if not model[:1].isupper():
        return text
    return text.upper() if model.isupper() and len(model) > 1 else text[:1].upper() + text[1:]


def one_of(alternatives: Sequence[str], word: str, random: Random) -> str | None:
    """One of the word's alternatives, if it has any, in the word's own case."""
    return cased_like(word, random.choice(alternatives)) if alternatives else None
