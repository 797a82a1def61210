"""How much of the slots and of their context a noise destroys."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from noisebench.metrics.across import CLEAN
from noisebench.metrics.pairing import sources_of
from noisebench.metrics.scores import Result, ratio
from noisebench.utterance import Utterance


class Damage(Result, kw_only=True):
    d_cs: float | None
    d_sem: float | None
    inserted: float | None  # the share of noisy tokens by which rows outgrew their sources
    pairs: int


class DamageTally:
    """Sums damage pair by pair. Rows without tags are all context."""

    def __init__(self) -> None:
        self._pairs = self._noisy_tokens = self._inserted = 0
        self._context = self._context_lost = self._slot = self._slot_lost = 0

    def add(self, clean: Utterance, noisy: Utterance) -> None:
        size = len(clean.tokens)
        context = size if clean.tags is None else clean.tags.count("O")
        self._pairs += 1
        self._context += context
        self._slot += size - context
        self._noisy_tokens += len(noisy.tokens)
        self._inserted += max(0, len(noisy.tokens) - size)
        if clean.tokens != noisy.tokens or clean.tags != noisy.tags:
            (clean_context, clean_slots), (noisy_context, noisy_slots) = (
                _sides(clean),
                _sides(noisy),
            )
            self._context_lost += _missing(clean_context, noisy_context)
            self._slot_lost += _missing(clean_slots, noisy_slots)

    def result(self) -> Damage:
        return Damage(
            d_cs=ratio(self._context_lost, self._context),
            d_sem=ratio(self._slot_lost, self._slot),
            inserted=ratio(self._inserted, self._noisy_tokens),
            pairs=self._pairs,
        )


def damage(clean: Iterable[Utterance], noisy: Iterable[Utterance]) -> Damage:
    """D_CS and D_SEM. Rows pair by `source`, or else by alignment; the unpaired are left out."""
    noisy_rows, tally = list(noisy), DamageTally()
    for source, row in zip(sources_of(noisy_rows, list(clean)), noisy_rows, strict=True):
        if source is not None:
            tally.add(source, row)
    return tally.result()


def damage_by_set(sets: Mapping[str, Sequence[Utterance]]) -> dict[str, Damage]:
    """For a suite's noisy sets. One whose rows name no source is no copy of the clean rows."""
    return {
        name: damage(sets[CLEAN], [row for row in rows if row.source is not None])
        for name, rows in sets.items()
        if name != CLEAN
    }


def _sides(row: Utterance) -> tuple[list[str], list[str]]:
    if row.tags is None:
        return list(row.tokens), []
    context: list[str] = []
    slots: list[str] = []
    for token, tag in zip(row.tokens, row.tags, strict=True):
        (context if tag == "O" else slots).append(token)
    return context, slots


def _missing(before: list[str], after: list[str]) -> int:
    """The size of the multiset difference."""
    if before == after:
        return 0
    distinct = set(before)
    if len(distinct) == len(before):
        return len(distinct.difference(after))
    left = Counter(before)
    left.subtract(after)
    return sum(times for times in left.values() if times > 0)
