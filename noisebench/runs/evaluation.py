"""The scores of a run, as `evaluate --json` prints them."""

from typing import TYPE_CHECKING

import msgspec

from noisebench.metrics.across import SetScores, Summary
from noisebench.metrics.scores import MainScores, Result, Totals, frame_of
from noisebench.runs.collect import Timing

if TYPE_CHECKING:
    import pandas


class Baseline(msgspec.Struct, frozen=True):
    """The model that R_NRM and ρ are measured against, and its scores on the same rows."""

    name: str
    sets: dict[str, Totals]


class Coverage(msgspec.Struct, frozen=True):
    """Which of the clean rows were scored."""

    sampled: bool = False
    left_out: int = 0  # rows of a single file that the model was trained on
    overlap: int | None = None  # scored rows that it was trained on; None if that is unknown


class SweepPoint(MainScores, kw_only=True):
    rate: float


class Evaluation(Result, kw_only=True):
    suite: str
    signature: str
    model: str
    seeds: list[int | None]
    baseline: str | None
    coverage: Coverage
    timing: Timing | None
    sets: dict[str, SetScores]
    overall: Summary
    levels: dict[str, Summary]
    sweep: dict[str, list[SweepPoint]] | None

    def to_frame(self) -> "pandas.DataFrame":
        """One row a set, and a last one for `overall`."""
        return frame_of({**self.sets, "overall": self.overall}, "set")
