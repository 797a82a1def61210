"""Carrying slots over to a transcript."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from noisebench.noise.numerals import spoken
from noisebench.utterance import Span, Utterance, tags_of


def said(tokens: Sequence[str]) -> list[str]:
    """Each token in words, so that "19:00" meets "7 p.m."; punctuation is an empty string."""
    padded = ["", *tokens, ""]
    triples = zip(tokens, padded, padded[2:], strict=False)
    return [" ".join(spoken(*triple)) for triple in triples]


def _letters(tokens: Sequence[str]) -> tuple[str, list[int | None]]:
    """The spoken text, and the token that each of its characters belongs to."""
    text, owners = "", list[int | None]()
    for index, words in enumerate(said(tokens)):
        if words:
            text += f"{words} "
            owners += [None if letter == " " else index for letter in f"{words} "]
    return text, owners


def carried_tags(row: Utterance, heard: Sequence[str]) -> tuple[str, ...]:
    """Each heard word joins the slot that most of its letters line up with, if any."""
    slot_of = {index: span for span in row.spans() for index in range(span.start, span.end)}
    (before, sources), (after, targets) = _letters(row.tokens), _letters(heard)
    votes = [Counter[Span | None]() for _ in heard]
    for kind, start, end, first, last in Levenshtein.opcodes(before, after).as_list():
        for source, target in zip(sources[start:end], targets[first:last], strict=False):
            if source is not None and target is not None:
                votes[target][slot_of.get(source)] += 2 if kind == "equal" else 1
    found: dict[Span, Span] = {}
    for index, tally in enumerate(votes):
        if tally and (slot := tally.most_common(1)[0][0]):
            found[slot] = Span(slot.type, found[slot].start if slot in found else index, index + 1)
    return tags_of(found.values(), len(heard))
