"""The scores of one set, as records. They hold fractions, and None where a value is undefined."""

from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

if TYPE_CHECKING:
    import pandas

MAIN_METRICS = ("slot_f1", "intent_accuracy", "ssa", "sentence_accuracy")
Intervals = dict[str, tuple[float, float]]
Record = TypeVar("Record", bound=msgspec.Struct)


class Result(msgspec.Struct, kw_only=True):
    def to_dict(self) -> dict[str, Any]:
        """The same keys and values as the command's `--json`."""
        found: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return found

    def to_frame(self) -> "pandas.DataFrame":
        """A pandas table; nested keys are joined by dots."""
        import pandas

        return pandas.json_normalize(self.to_dict())


class MainScores(Result, kw_only=True):
    slot_f1: float | None = None
    intent_accuracy: float | None = None
    ssa: float | None = None
    sentence_accuracy: float | None = None
    intervals: Intervals | None = None

    @property
    def ranking_metric(self) -> str:
        """Slot F1, unless the data or the model has intents only."""
        return "intent_accuracy" if self.slot_f1 is None else "slot_f1"


class Totals(MainScores, kw_only=True):
    """A set's scores without their breakdowns. Entries store these."""

    slot_precision: float | None = None
    slot_recall: float | None = None
    utterances: int = 0
    unusable: int = 0


class UtteranceGroup(msgspec.Struct):
    utterances: int
    accuracy: float | None


class WordGroup(msgspec.Struct):
    tokens: int
    accuracy: float | None


class SlotScores(msgspec.Struct):
    f1: float | None
    precision: float | None
    recall: float | None
    support: int


class Scores(Totals, kw_only=True):
    ssa_groups: dict[str, UtteranceGroup] | None = None
    intent_groups: dict[str, UtteranceGroup] | None = None
    words: dict[str, WordGroup] | None = None
    slots: dict[str, SlotScores] | None = None
    intents: dict[str, UtteranceGroup] | None = None
    domains: dict[str, Totals] | None = None


def frame_of(records: Mapping[str, msgspec.Struct], index: str) -> "pandas.DataFrame":
    """A pandas table with a row for each record."""
    import pandas

    frame = pandas.json_normalize(msgspec.to_builtins(list(records.values())))
    return frame.set_axis(pandas.Index(list(records), name=index))


def ratio(part: float | None, whole: float | None) -> float | None:
    return None if part is None or not whole else part / whole


def mean(values: Iterable[float | None]) -> float | None:
    """The mean of the values that are defined."""
    defined = [value for value in values if value is not None]
    if len(set(defined)) == 1:  # exactly, where dividing the sum would round
        return defined[0]
    return ratio(fsum(defined), len(defined))


def recast(record: msgspec.Struct, kind: type[Record], **changes: Any) -> Record:
    """A record of another kind with the fields that the two share."""
    shared = set(kind.__struct_fields__).intersection(record.__struct_fields__)
    return kind(**{name: getattr(record, name) for name in shared} | changes)


def mean_over_seeds(seeds: Sequence[Scores]) -> Scores:
    """Every figure's mean. Counts stay whole numbers."""
    if len(seeds) == 1:
        return seeds[0]
    return msgspec.convert(_mean_of_trees([seed.to_dict() for seed in seeds]), Scores)


def _mean_of_trees(trees: Sequence[Any]) -> Any:
    present = [tree for tree in trees if tree is not None]
    if present and isinstance(present[0], dict):
        keys = dict.fromkeys(key for tree in present for key in tree)
        return {key: _mean_of_trees([tree.get(key) for tree in present]) for key in keys}
    if present and isinstance(present[0], int):
        return round(sum(present) / len(present))
    return mean(present)
