"""Lay predictions beside their gold rows, in whatever shape a caller has them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, TypeVar

import msgspec

from noisebench.errors import InputError
from noisebench.prediction import Prediction, align
from noisebench.utterance import Utterance

Row = TypeVar("Row", Utterance, Prediction)


def match(
    gold: Iterable[Any], predicted: Iterable[Any]
) -> tuple[list[Utterance], list[Prediction]]:
    """Gold utterances and one prediction for each, in the same order, with entities made tags."""
    utterances, gold_has_ids = _rows(list(gold), Utterance)
    predictions, predictions_have_ids = _rows(list(predicted), Prediction)
    if not utterances:
        raise InputError("There is no gold utterance to score.")
    if gold_has_ids and predictions_have_ids:
        predictions = in_order_of(utterances, predictions)
    elif len(utterances) != len(predictions):
        raise InputError(f"{len(predictions)} predictions for {len(utterances)} utterances.")
    if [guess for guess in predictions if guess.entities is not None]:
        predictions = list(map(aligned, predictions, utterances))
    return utterances, predictions


def aligned(prediction: Prediction, utterance: Utterance) -> Prediction:
    try:
        return align(prediction, utterance)
    except InputError as error:
        raise InputError(f"The prediction for id {utterance.id!r}: {error}.") from None


def in_order_of(utterances: Sequence[Utterance], predictions: list[Prediction]) -> list[Prediction]:
    """Refuses a missing, repeated or foreign id."""
    gold_ids, predicted_ids = [row.id for row in utterances], [row.id for row in predictions]
    if gold_ids == predicted_ids:
        return predictions
    known = set(gold_ids)
    if len(known) < len(gold_ids):
        raise InputError(f"The gold rows repeat {_some(_repeated(gold_ids))}.")
    by_id = dict(zip(predicted_ids, predictions, strict=True))
    if len(by_id) < len(predictions):
        raise InputError(f"The predictions repeat {_some(_repeated(predicted_ids))}.")
    if missing := [key for key in gold_ids if key not in by_id]:
        raise InputError(f"A prediction is missing for {_some(missing)}.")
    if foreign := [key for key in by_id if key not in known]:
        raise InputError(f"The gold rows have no {_some(foreign)}.")
    return [by_id[key] for key in gold_ids]


def _repeated(ids: Sequence[str]) -> list[str]:
    return [key for key, times in Counter(ids).items() if times > 1]


def _some(ids: Sequence[str]) -> str:
    more = f" and {len(ids) - 3} more" if len(ids) > 3 else ""
    return f"id {', '.join(map(repr, ids[:3]))}{more}"


def _rows(items: list[Any], kind: type[Row]) -> tuple[list[Row], bool]:
    """The items as rows of one kind, and whether their ids mean anything."""
    types = set(map(type, items))
    if types <= {kind}:
        return items, True
    if types <= {list, tuple}:
        # In gold, the tags also stand in for the tokens, of which only the number matters.
        fields = (items, items) if kind is Utterance else (items,)
        return list(map(kind, repeat(""), *fields)), False
    if types == {Utterance}:
        return [kind(row.id, tags=row.tags, intent=row.intent) for row in items], True  # type: ignore[call-arg]
    if not all(isinstance(item, Mapping) for item in items):
        raise InputError("Rows to score must be utterances, predictions, dicts or lists of tags.")
    numbered = [{**item, "id": str(item.get("id", n))} for n, item in enumerate(items, 1)]
    try:
        return msgspec.convert(numbered, list[kind]), all("id" in item for item in items)  # type: ignore[valid-type]
    except msgspec.ValidationError as error:
        raise InputError(f"Cannot read a row as {kind.__name__}: {error}.") from None
