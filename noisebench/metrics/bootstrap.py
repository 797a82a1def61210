"""Bootstrap intervals. A source utterance is drawn together with all its noisy copies."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from noisebench.metrics.counts import Counts
from noisebench.metrics.scores import MAIN_METRICS, Intervals
from noisebench.utterance import Utterance

RESAMPLES = 1000
# More sources than this are dealt at random into this many groups, which are then drawn whole. The
# variance stays the same, and the cost no longer grows with the product of rows and resamples.
MAX_GROUPS = 2048

Resampled = dict[str, NDArray[np.float64]]  # metric to its value in each resample; NaN if undefined


def source_keys(rows: Iterable[Utterance]) -> list[str]:
    return [row.source or row.id or str(number) for number, row in enumerate(rows, 1)]


class Resampler:
    """The same sources always get the same draws, which makes resamples of two runs paired."""

    def __init__(self, sources: Iterable[str]) -> None:
        names = sorted(set(sources))
        self._groups = groups = min(len(names), MAX_GROUPS)
        dealt = np.argsort(_random_words(len(names)), kind="stable") % groups
        self._group_of = dict(zip(names, dealt.tolist(), strict=True))
        draws = (_random_words(RESAMPLES * groups) >> np.uint64(32)) * np.uint64(groups)
        cells = (draws >> np.uint64(32)).astype(np.intp).reshape(RESAMPLES, groups)
        cells += np.arange(RESAMPLES)[:, None] * groups
        times_drawn = np.bincount(cells.ravel(), minlength=cells.size)
        self._times_drawn = times_drawn.reshape(RESAMPLES, groups).astype(np.float64)

    def resample(self, sources: Sequence[str], counts: Counts) -> Resampled:
        group = np.fromiter(map(self._group_of.__getitem__, sources), np.intp)
        columns = [column for metric in MAIN_METRICS for column in counts.fractions[metric]]
        by_group = [np.bincount(group, column.astype(float), self._groups) for column in columns]
        sums = np.stack(by_group) @ self._times_drawn.T
        with np.errstate(invalid="ignore"):
            return dict(zip(MAIN_METRICS, sums[0::2] / sums[1::2], strict=True))


def mean_resampled(parts: Sequence[Resampled]) -> Resampled:
    """Each resample's mean over sets or seeds, leaving out those where a metric is undefined."""
    means = {}
    for metric in MAIN_METRICS:
        values = np.stack([part[metric] for part in parts])
        with np.errstate(invalid="ignore"):
            means[metric] = np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0)
    return means


def intervals_of(resampled: Resampled) -> Intervals:
    """The central 95% of each metric's resamples."""
    intervals = {}
    for metric, values in resampled.items():
        ordered = np.sort(values[np.isfinite(values)])
        if len(ordered):
            tail = len(ordered) // 40
            intervals[metric] = (float(ordered[tail]), float(ordered[-1 - tail]))
    return intervals


def _random_words(size: int) -> NDArray[np.uint64]:
    """SplitMix64. numpy does not promise to keep its own streams, and entries store the result."""
    words = np.arange(1, size + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        words ^= words >> np.uint64(shift)
        words *= np.uint64(factor)
    words ^= words >> np.uint64(31)
    return words
