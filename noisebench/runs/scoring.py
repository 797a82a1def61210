"""From stored predictions to scores. Several runs of one model are its seeds, and are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass

from noisebench.metrics.across import CLEAN, across
from noisebench.metrics.bootstrap import (
    Resampled,
    Resampler,
    intervals_of,
    mean_resampled,
    source_keys,
)
from noisebench.metrics.counts import count
from noisebench.metrics.damage import damage_by_set
from noisebench.metrics.scores import Scores, mean_over_seeds, recast
from noisebench.runs.evaluation import Evaluation, SweepPoint
from noisebench.runs.run import Run


@dataclass(frozen=True)
class Measured:
    by_seed: list[dict[str, Scores]]
    sets: dict[str, Scores]  # means over seeds, with intervals
    resampled: dict[str, Resampled]

    def resampled_mean(self, names: Sequence[str]) -> Resampled:
        return mean_resampled([self.resampled[name] for name in names])


def measure(seeds: Sequence[Run]) -> Measured:
    """Score runs that answer the same gold rows."""
    gold, training = seeds[0].gold, seeds[0].record.training
    keys = {name: source_keys(rows) for name, rows in gold.items()}
    resampler = Resampler(key for sources in keys.values() for key in sources)
    by_seed: list[dict[str, Scores]] = [{} for _ in seeds]
    sets, resampled = {}, {}
    for name, rows in gold.items():
        counted = [count(rows, run.predictions[name]) for run in seeds]
        for scores, counts in zip(by_seed, counted, strict=True):
            scores[name] = counts.scores(training)
            scores[name].domains = counts.by_domain()
        resampled[name] = mean_resampled([resampler.resample(keys[name], c) for c in counted])
        means = mean_over_seeds([scores[name] for scores in by_seed])
        sets[name] = recast(means, Scores, intervals=intervals_of(resampled[name]))
    return Measured(by_seed, sets, resampled)


def evaluation_of(seeds: Sequence[Run]) -> Evaluation:
    first, measured = seeds[0], measure(seeds)
    record, baseline = first.record, first.record.baseline
    sets, overall, levels = across(
        {name: measured.sets[name] for name in record.levels},
        record.levels,
        baseline.sets if baseline else None,
    )
    noisy = [name for name in sets if name != CLEAN]
    overall.intervals = intervals_of(measured.resampled_mean(noisy))
    for level, summary in levels.items():
        members = [name for name in noisy if record.levels[name] == level]
        summary.intervals = intervals_of(measured.resampled_mean(members))
    for name, harm in damage_by_set(first.without_sweep().gold).items():
        sets[name].d_cs, sets[name].d_sem, sets[name].inserted = (
            harm.d_cs,
            harm.d_sem,
            harm.inserted,
        )

    curves: dict[str, list[SweepPoint]] = {}
    for name, point in record.sweep.items():
        curve = curves.setdefault(point.of, [recast(sets[CLEAN], SweepPoint, rate=0.0)])
        curve.append(recast(measured.sets[name], SweepPoint, rate=point.rate))
    return Evaluation(
        suite=record.suite,
        signature=record.signature,
        model=record.provenance.recipe or record.provenance.model,
        seeds=[run.record.provenance.seed for run in seeds],
        baseline=baseline.name if baseline else None,
        coverage=record.coverage,
        timing=record.timing,
        sets=sets,
        overall=overall,
        levels=levels,
        sweep=curves or None,
    )
