"""Broken utterances as the page's script draws them: with the edit and both predictions marked."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, zip_longest

import msgspec
from rapidfuzz.distance import Indel

from noisebench.console import printable
from noisebench.metrics.confusions import Confusion, wrong_slots
from noisebench.prediction import Prediction
from noisebench.runs.breakages import Breakage
from noisebench.utterance import Span, Utterance, spans_of

# So many rows in a row that do not fit what is left of a budget mean that it is spent.
_MAX_MISFITS = 20


class Piece(msgspec.Struct, array_like=True, omit_defaults=True):
    """A stretch of an utterance. Its parts take turns: unchanged, edited, unchanged and so on."""

    parts: list[str]
    slot: str = ""
    verdict: str = ""  # right, wrong or missed


class Example(msgspec.Struct, array_like=True):
    """`report.js` reads these fields by position. Every string has been made printable."""

    noise: str
    id: str
    intent: str
    slots: list[str]  # the types that went wrong
    mistakes: list[tuple[str, str]]  # each with the words of its gold slot, where those help
    clean: list[Piece]
    noisy: list[Piece]
    clean_intent: str
    noisy_intent: str
    intent_is_wrong: bool


def described(confusion: Confusion) -> str:
    gold, predicted = confusion.gold, confusion.predicted
    if confusion.of == "intent":
        return f"intent {_arrow(gold or 'none', predicted or 'none')}"
    if gold is None or predicted is None:
        return f"extra {predicted}" if gold is None else f"missed {gold}"
    return f"wrong bounds of {gold}" if gold == predicted else _arrow(gold, predicted)


def _arrow(gold: str, predicted: str) -> str:
    """Without left-to-right marks, two right-to-left names would swap sides of the arrow."""
    mark = "" if (gold + predicted).isascii() else "\u200e"
    return f"{mark}{gold} {mark}→ {predicted}"


def examples_within(
    budget: int, broken: Mapping[str, Sequence[Breakage]]
) -> dict[str, list[Example]]:
    """As many of each set as fit in `budget` bytes of JSON. What a set leaves goes to the rest."""
    encode, kept = msgspec.json.Encoder().encode, {}
    for done, noise in enumerate(sorted(broken, key=lambda name: len(broken[name]))):
        share, misfits = budget // (len(broken) - done), 0
        examples: list[Example] = []
        for breakage in _by_turns(broken[noise]):
            size = len(encode(example := _example(noise, breakage)))
            if size <= share:
                examples.append(example)
                share, budget, misfits = share - size, budget - size, 0
            elif (misfits := misfits + 1) == _MAX_MISFITS:
                break
        kept[noise] = examples
    return kept


def _by_turns(broken: Sequence[Breakage]) -> Iterator[Breakage]:
    """One of each kind of mistake in turn, the commonest first, so that any head is varied."""
    kinds: defaultdict[Confusion | None, list[Breakage]] = defaultdict(list)
    for breakage in broken:
        kinds[breakage.confusions[0] if breakage.confusions else None].append(breakage)
    turns = zip_longest(*sorted(kinds.values(), key=len, reverse=True))
    return filter(None, chain.from_iterable(turns))


def _example(noise: str, breakage: Breakage) -> Example:
    clean, noisy, answer = breakage.clean, breakage.noisy, breakage.noisy_answer
    slot_types = [(each.gold, each.predicted) for each in breakage.confusions if each.of == "slot"]
    pairs = wrong_slots(noisy.tags or (), answer) if slot_types else []
    # Where a slot was missed or invented, the marked utterance already shows its words.
    expected = [_words(noisy, gold) if gold and guess else "" for gold, guess in pairs]
    mistakes = list(zip_longest(map(described, breakage.confusions), expected, fillvalue=""))
    if answer.unusable:
        mistakes.insert(0, ("unusable reply", ""))
    edits = Indel.editops(clean.tokens, noisy.tokens)
    removed = {edit.src_pos for edit in edits if edit.tag == "delete"}
    added = {edit.dest_pos for edit in edits if edit.tag == "insert"}

    marks = _slots(noisy, answer)
    taken = {token for span in marks for token in range(span.start, span.end)}
    for gold, guess in pairs:
        if guess in marks:
            marks[guess] = "wrong"
        elif gold and taken.isdisjoint(range(gold.start, gold.end)):
            marks[gold] = "missed"
    intent_is_wrong = len(slot_types) < len(breakage.confusions)
    return Example(
        noise=printable(noise),
        id=printable(noisy.id),
        intent=printable(noisy.intent or ""),
        slots=sorted({printable(name) for name in chain.from_iterable(slot_types) if name}),
        mistakes=[(printable(what), printable(words)) for what, words in mistakes],
        clean=_pieces(clean, _slots(clean, breakage.clean_answer), removed),
        noisy=_pieces(noisy, marks, added),
        clean_intent=_intent(clean, breakage.clean_answer),
        noisy_intent=_intent(noisy, answer),
        intent_is_wrong=intent_is_wrong,
    )


def _slots(row: Utterance, answer: Prediction) -> dict[Span, str]:
    """Predictions that the row has no labels for are neither right nor wrong, and are not shown."""
    return dict.fromkeys(spans_of(answer.tags or ()) if row.tags else (), "right")


def _intent(row: Utterance, answer: Prediction) -> str:
    return "" if row.intent is None else printable(answer.intent or "")


def _words(row: Utterance, span: Span) -> str:
    offsets = row.offsets()
    return row.surface[offsets[span.start][0] : offsets[span.end - 1][1]]


def _pieces(row: Utterance, marks: Mapping[Span, str], edited: Collection[int]) -> list[Piece]:
    """The row's own text and spacing, cut at the bounds of the marked slots."""
    text, offsets = row.surface, row.offsets()

    def parts(start: int, end: int, tokens: range) -> list[str]:
        cuts = [start]
        for token in filter(edited.__contains__, tokens):
            if token - 1 in edited and token - 1 in tokens:
                cuts[-1] = offsets[token][1]
            else:
                cuts += offsets[token]
        return [printable(text[a:b]) for a, b in zip(cuts, [*cuts[1:], end], strict=True)]

    pieces, position, token = [], 0, 0
    for span in sorted(marks, key=lambda span: span.start):
        start, end = offsets[span.start][0], offsets[span.end - 1][1]
        inside = parts(start, end, range(span.start, span.end))
        pieces.append(Piece(parts(position, start, range(token, span.start))))
        pieces.append(Piece(inside, printable(span.type), marks[span]))
        position, token = end, span.end
    pieces.append(Piece(parts(position, len(text), range(token, len(offsets)))))
    return [piece for piece in pieces if any(piece.parts)]
