"""Score runs into an entry. Submitting and verifying both go through here."""

from collections.abc import Sequence

from noisebench.leaderboard.entry import Entry, packed
from noisebench.metrics.across import CLEAN, across
from noisebench.metrics.bootstrap import intervals_of
from noisebench.metrics.scores import MainScores, Totals, recast
from noisebench.runs.run import Run
from noisebench.runs.scoring import measure


def entry_of(name: str, seeds: Sequence[Run], baseline: str | None) -> Entry:
    record = seeds[0].record
    measured = measure([run.without_sweep() for run in seeds])
    resampled = measured.resampled_mean([name for name in record.levels if name != CLEAN])
    summary = across(measured.sets, record.levels)[1]
    provenances = [run.record.provenance for run in seeds]
    return Entry(
        name=name,
        suite=record.suite,
        signature=record.signature,
        origin=record.origin,
        baseline=baseline,
        seeds=[provenance.seed for provenance in provenances],
        trained_on=sorted({noise for provenance in provenances for noise in provenance.trained_on}),
        runs=provenances,
        overall=recast(summary, MainScores, intervals=intervals_of(resampled)),
        by_seed=[recast(across(sets, record.levels)[1], MainScores) for sets in measured.by_seed],
        sets={name: recast(scores, Totals) for name, scores in measured.sets.items()},
        levels=record.levels,
        resamples=packed(resampled[summary.ranking_metric].tolist()),
    )
