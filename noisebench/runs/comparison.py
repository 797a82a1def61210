"""Two runs side by side on the rows that they share, with the paired test."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec

from noisebench.errors import InputError
from noisebench.metrics.across import CLEAN
from noisebench.metrics.scores import Result, frame_of, mean
from noisebench.metrics.significance import p_value
from noisebench.runs.run import Run
from noisebench.runs.scoring import Measured, measure
from noisebench.runs.shared_rows import on_rows_of

if TYPE_CHECKING:
    import pandas


class Difference(msgspec.Struct, kw_only=True):
    """B less A: in slot F1, and in intent accuracy."""

    rows: int
    a: float | None
    b: float | None
    difference: float | None
    p_value: float | None
    intent_difference: float | None
    intent_p_value: float | None


class Comparison(Result, kw_only=True):
    a: str
    b: str
    signatures: tuple[str, str]
    rows: tuple[int, int]  # of each run, in all its sets
    shared_rows: int
    sets: dict[str, Difference]
    overall: Difference

    def regressions(self, points: float) -> list[str]:
        """Each place where B is more than `points` percentage points below A."""
        if not points >= 0:
            raise InputError(f"A regression is 0 or more points, not {points}.")
        found = []
        for name, row in self.sets.items():  # overall is a mean of these, so it cannot be worse
            for metric, gap in (("slot F1", row.difference), ("intents", row.intent_difference)):
                if gap is not None and round(-100 * gap, 9) > points:
                    found.append(f"{name}: {metric} fell by {-100 * gap:.2f} points")
            if row.a is not None and row.b is None:
                found.append(f"{name}: B gives no slots")
        return found

    def to_frame(self) -> "pandas.DataFrame":
        return frame_of({**self.sets, "overall": self.overall}, "set")


def compare_runs(a: Sequence[Run], b: Sequence[Run]) -> Comparison:
    a_gold, b_gold = a[0].without_sweep().gold, b[0].without_sweep().gold
    shared_b = on_rows_of(b, a_gold)
    shared = shared_b[0].gold
    if not shared:
        raise InputError(f"{a[0].name} and {b[0].name} share no row, so they cannot be compared.")
    first, second = measure(on_rows_of(a, shared)), measure(shared_b)

    def difference(names: Sequence[str]) -> Difference:
        before, after, gap, p = _test(first, second, names, "slot_f1")
        intent_gap, intent_p = _test(first, second, names, "intent_accuracy")[2:]
        return Difference(
            rows=sum(len(shared[name]) for name in names),
            a=before,
            b=after,
            difference=gap,
            p_value=p,
            intent_difference=intent_gap,
            intent_p_value=intent_p,
        )

    sets = {name: difference([name]) for name in shared}
    if all(row.difference is None and row.intent_difference is None for row in sets.values()):
        raise InputError("One run has only slots and the other only intents.")
    return Comparison(
        a=a[0].name,
        b=b[0].name,
        signatures=(a[0].record.signature, b[0].record.signature),
        rows=(sum(map(len, a_gold.values())), sum(map(len, b_gold.values()))),
        shared_rows=sum(map(len, shared.values())),
        sets=sets,
        overall=difference([name for name in shared if name != CLEAN]),
    )


def _test(a: Measured, b: Measured, names: Sequence[str], metric: str) -> tuple[float | None, ...]:
    before, after = (mean(getattr(side.sets[name], metric) for name in names) for side in (a, b))
    if before is None or after is None:
        return before, after, None, None
    first, second = (side.resampled_mean(names)[metric].tolist() for side in (a, b))
    return before, after, after - before, p_value(first, second)
