"""Our own phrases, fitted to the case and punctuation of the row that they join."""

from noisebench.noise.edits import Edit
from noisebench.noise.english import cased_like, word_list
from noisebench.noise.words import is_word
from noisebench.utterance import Utterance


def listed(text: str) -> list[str]:
    """The phrases of a list that has `|` or a line break between them."""
    return [phrase.strip() for phrase in text.strip().replace("\n", "|").split("|")]


def in_style(phrase: str, row: Utterance) -> list[str]:
    """A row without capitals gets none, and no punctuation either unless it has some."""
    words = " ".join(row.tokens)
    if words != words.lower():
        return phrase.split()
    punctuated = not {".", ",", "?", "!"}.isdisjoint(row.tokens)
    return [token for token in phrase.lower().split() if punctuated or is_word(token)]


def put_before(phrase: str, row: Utterance) -> list[Edit]:
    """Open the row with a phrase, which takes over its capital unless it is a whole sentence."""
    first, tokens = row.tokens[0], in_style(phrase, row)
    tokens[0] = cased_like(first[0], tokens[0])
    ordinary = first != "I" and first.istitle() and first.lower() in word_list("common")
    if ordinary and tokens[-1] not in ".!?" and (row.tags or "O")[0] == "O":
        return [Edit(0, 0, tokens), Edit(0, 1, [first.lower()])]
    return [Edit(0, 0, tokens)]


def put_after(sentence: str, row: Utterance) -> list[Edit]:
    """Follow the row with a sentence."""
    end, stop = len(row.tokens), ". " if is_word(row.tokens[-1]) else ""
    return [Edit(end, end, in_style(stop + cased_like("A", sentence), row))]
