"""Per-utterance counts, which every statistic sums, and the scores that follow from them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, repeat
from operator import eq, is_not
from typing import Any

import numpy as np
from numpy.typing import NDArray

from noisebench.errors import InputError
from noisebench.metrics.matching import aligned
from noisebench.metrics.scores import (
    Scores,
    SlotScores,
    Totals,
    UtteranceGroup,
    WordGroup,
    ratio,
    recast,
)
from noisebench.metrics.spans import Flags, Ints, TagArrays, Unscorable, tag_arrays
from noisebench.metrics.training import RARE_BELOW, TrainingFacts
from noisebench.prediction import Prediction, check_tags
from noisebench.utterance import Utterance

MANY_SLOTS = 4


@dataclass(frozen=True)
class Counts:
    """Each array has one value an utterance. A row counts only for what its gold labels."""

    gold: Sequence[Utterance]
    tags: TagArrays
    strays: Counter[str]
    gold_slots: Ints
    predicted_slots: Ints
    correct_slots: Ints
    has_slots: Flags
    has_intent: Flags
    slots_right: Flags
    intent_right: Flags
    unusable: Flags

    @cached_property
    def fractions(self) -> dict[str, tuple[NDArray[np.generic], NDArray[np.generic]]]:
        """Each metric is the sum of its first array over the sum of its second."""
        return {
            "slot_f1": (2 * self.correct_slots, self.gold_slots + self.predicted_slots),
            "intent_accuracy": (self.intent_right, self.has_intent),
            "ssa": (self.slots_right, self.has_slots),
            "sentence_accuracy": (
                self.slots_right & self.intent_right,
                self.has_slots & self.has_intent,
            ),
            "slot_precision": (self.correct_slots, self.predicted_slots),
            "slot_recall": (self.correct_slots, self.gold_slots),
        }

    def totals(self, rows: Ints | slice = slice(None)) -> Totals:
        values = {
            metric: ratio(int(part[rows].sum()), int(whole[rows].sum()))
            for metric, (part, whole) in self.fractions.items()
        }
        unusable = self.unusable[rows]
        return Totals(utterances=len(unusable), unusable=int(unusable.sum()), **values)  # type: ignore[arg-type]

    def scores(self, training: TrainingFacts | None = None) -> Scores:
        scores = recast(self.totals(), Scores)
        if self.has_slots.any():
            many = self.gold_slots >= MANY_SLOTS
            scores.slots = self._by_slot_type()
            scores.ssa_groups = {
                "at_most_3": _utterance_group(self.slots_right, self.has_slots & ~many),
                "at_least_4": _utterance_group(self.slots_right, many),
            }
            scores.words = self._by_word_group(training) if training else None
        if self.has_intent.any():
            intents = [row.intent for row in self.gold]
            totals = Counter(intents)
            right = totals - Counter(compress(intents, (~self.intent_right).tobytes()))
            scores.intents = {
                name: UtteranceGroup(totals[name], right[name] / totals[name])
                for name in sorted(name for name in totals if name is not None)
            }
            if training and training.commonest_intent is not None:
                commonest = _flags(map(eq, intents, repeat(training.commonest_intent)))
                scores.intent_groups = {
                    "most_frequent": _utterance_group(self.intent_right, commonest),
                    "other": _utterance_group(self.intent_right, self.has_intent & ~commonest),
                }
        return scores

    def by_domain(self) -> dict[str, Totals] | None:
        rows: dict[str, list[int]] = {}
        for number, row in enumerate(self.gold):
            if row.meta and isinstance(domain := row.meta.get("domain"), str):
                rows.setdefault(domain, []).append(number)
        return {domain: self.totals(np.array(rows[domain])) for domain in sorted(rows)} or None

    def _by_slot_type(self) -> dict[str, SlotScores]:
        names = self.tags.type_names
        gold, predicted, correct = (
            Counter(dict(zip(names, np.bincount(slots.types).tolist(), strict=False)))
            for slots in (self.tags.gold, self.tags.predicted, self.tags.correct)
        )
        predicted += self.strays
        return {
            name: SlotScores(
                f1=ratio(2 * correct[name], gold[name] + predicted[name]),
                precision=ratio(correct[name], predicted[name]),
                recall=ratio(correct[name], gold[name]),
                support=gold[name],
            )
            for name in sorted(gold + predicted)
        }

    def _by_word_group(self, training: TrainingFacts) -> dict[str, WordGroup]:
        tokens = chain.from_iterable(row.tokens for row in self.gold if row.tags is not None)
        seen = np.fromiter(map(training.word_counts.get, tokens, repeat(0)), np.intp)
        row_of = np.repeat(np.arange(len(self.gold)), self.tags.lengths)
        same_row = row_of[1:] == row_of[:-1]
        right = self.tags.tag_right & ~self.unusable[row_of]
        groups = {}
        for name, members in (("unk", seen == 0), ("rare", (seen > 0) & (seen < RARE_BELOW))):
            beside = np.zeros_like(members)
            beside[1:] |= members[:-1] & same_row
            beside[:-1] |= members[1:] & same_row
            groups[name] = members
            groups[f"{name}_neighbor"] = beside
            groups[f"{name}_slot"] = members & self.tags.in_slot
        return {name: WordGroup(*_share(right, members)) for name, members in groups.items()}


def count(gold: Sequence[Utterance], predictions: Sequence[Prediction]) -> Counts:
    """Count predictions that are in gold's order and hold tags, not entities."""
    size = len(gold)
    has_slots, tags = _compare_tags(gold, predictions)
    gold_slots, predicted_slots, correct_slots = (
        np.bincount(slots.rows, minlength=size)
        for slots in (tags.gold, tags.predicted, tags.correct)
    )
    strays: Counter[str] = Counter()
    unusable = np.zeros(size, np.bool_)
    for row in [row for row, guess in enumerate(predictions) if guess.strays or guess.unusable]:
        unusable[row] = predictions[row].unusable
        if has_slots[row]:
            strays.update(predictions[row].strays)
            predicted_slots[row] += len(predictions[row].strays)

    gold_intents, intents = [row.intent for row in gold], [row.intent for row in predictions]
    has_intent = _present(gold_intents)
    if not any(intents) and not unusable.all():  # a slot-only model
        has_intent[:] = False
    if not (has_slots.any() or has_intent.any()):
        raise InputError(
            "Nothing to score: the gold rows and the predictions share neither slots nor intents."
        )
    all_found = (correct_slots == gold_slots) & (correct_slots == predicted_slots)
    return Counts(
        gold,
        tags,
        strays,
        gold_slots,
        predicted_slots,
        correct_slots,
        has_slots,
        has_intent,
        slots_right=has_slots & all_found & ~unusable,
        intent_right=has_intent & _flags(map(eq, gold_intents, intents)) & ~unusable,
        unusable=unusable,
    )


def _compare_tags(
    gold: Sequence[Utterance], predictions: Sequence[Prediction]
) -> tuple[Flags, TagArrays]:
    gold_tags: list[Any]
    tags: list[Any]
    gold_tags, tags = [row.tags for row in gold], [row.tags for row in predictions]
    lengths = [len(row.tokens) for row in gold]
    has_slots, answered = _present(gold_tags), _present(tags)
    if not answered.any() and not all(guess.unusable for guess in predictions):
        has_slots[:] = False  # an intent-only model
    for row in np.flatnonzero(~(has_slots & answered)).tolist():
        if has_slots[row]:  # no tags, from a model that gives them elsewhere: it found no slot
            tags[row] = ("O",) * lengths[row]
        else:
            gold_tags[row], tags[row], lengths[row] = (), (), 0
    try:
        return has_slots, tag_arrays(gold_tags, tags, lengths)
    except Unscorable:
        for number, (utterance, prediction) in enumerate(zip(gold, predictions, strict=True), 1):
            _check_row(utterance, prediction, utterance.id or str(number))
        raise


def _check_row(utterance: Utterance, prediction: Prediction, name: str) -> None:
    named = Utterance(name, utterance.tokens)
    if utterance.tags is not None:
        try:
            check_tags(utterance.tags, named)
        except InputError as error:
            raise InputError(f"The gold row with id {name!r}: {error}.") from None
    aligned(prediction, named)


def _flags(values: "map[bool]") -> Flags:
    return np.frombuffer(bytearray(values), np.bool_)


def _present(values: Sequence[object]) -> Flags:
    return _flags(map(is_not, values, repeat(None)))


def _share(right: Flags, members: Flags) -> tuple[int, float | None]:
    size = int(members.sum())
    return size, ratio(int((right & members).sum()), size)


def _utterance_group(right: Flags, members: Flags) -> UtteranceGroup:
    return UtteranceGroup(*_share(right, members))
