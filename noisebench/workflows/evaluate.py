"""Score a model on a suite, against a baseline."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from itertools import chain

import xxhash

from noisebench.adapters import Adapter, open_model
from noisebench.bundled import cache_folder
from noisebench.errors import InputError
from noisebench.files import StrPath, check_replaceable
from noisebench.leaderboard.board import Board
from noisebench.leaderboard.lookup import is_entry, open_entry, open_runs, training_facts
from noisebench.leaderboard.standings import baseline_entry
from noisebench.metrics.across import CLEAN
from noisebench.metrics.scores import Totals, recast
from noisebench.runs.collect import collect
from noisebench.runs.evaluation import Baseline, Coverage, Evaluation
from noisebench.runs.run import RUN_FILE, Run, RunRecord, SweepSet, is_run, save_run
from noisebench.runs.sampling import sampled
from noisebench.runs.scoring import evaluation_of, measure
from noisebench.runs.shared_rows import on_rows_of
from noisebench.suites import Suite, load_suite
from noisebench.utterance import Utterance

Sets = dict[str, list[Utterance]]


def evaluate(
    model: object,
    suite: StrPath | Suite,
    *,
    noises: Sequence[str] = (),
    baseline: object = None,
    output: StrPath | None = None,
    board: StrPath | None = None,
    sample: int | None = None,
    sweep: Sequence[float] = (),
    timeout: float | None = None,
    device: str = "auto",
    batch_size: int | None = None,
    concurrency: int | None = None,
    command: str | None = None,
) -> Evaluation:
    """Score a MODEL string, a trained model or a callable on every set of a suite.

    `baseline` is another model, a run or `entry:NAME`; by default, the entry that the suite names.
    `output` is a folder for the run, and `command` is noted there. `sweep` holds rates at which to
    repeat each generated noise. A call that is killed resumes when it is repeated.
    """
    if output is not None:
        check_replaceable(output, RUN_FILE)
    if isinstance(suite, Suite) and noises:
        raise InputError("Give `noises` to load_suite when you open the suite yourself.")
    whole = suite if isinstance(suite, Suite) else load_suite(suite, noises=noises)
    opened: Callable[[object], AbstractContextManager[Adapter]] = partial(
        open_model,
        timeout=timeout,
        device=device,
        examples=lambda: whole.train,
        batch_size=batch_size,
        concurrency=concurrency,
    )
    stored = _stored_baseline(baseline, whole, board)
    with ExitStack() as stack:
        adapter = stack.enter_context(opened(model))
        rival = None if baseline is None or stored else stack.enter_context(opened(baseline))
        seen = adapter.seen_rows | (rival.seen_rows if rival else frozenset())
        scored = whole.without(seen) if seen and whole.is_single_file else whole
        rows = sampled(scored.sets, sample)
        coverage = Coverage(
            sampled=rows != scored.sets,
            left_out=len(whole.clean) - len(scored.clean),
            overlap=sum(row.digest() in seen for row in rows[CLEAN]) if adapter.seen_rows else None,
        )
        if rival:
            stored = [_run(rival, scored, rows, coverage, stack, "baseline")]
        # Before the model runs, so that a baseline that does not fit costs no long wait.
        against = _on_rows(stored, rows) if stored else _usual_baseline(scored, rows, board)
        points, extra = _sweep(scored, rows[CLEAN], sweep)
        run = _run(adapter, scored, rows | extra, coverage, stack, "model")
        facts = training_facts(scored)
        provenance = adapter.provenance
        run = run.noting(
            baseline=against,
            sweep=points,
            training=facts and facts.about(chain.from_iterable(run.gold.values())),
            provenance=recast(provenance, type(provenance), command=provenance.command or command),
        )
        evaluation = evaluation_of([run])
        if output is not None:
            save_run(run, evaluation, output)
    return evaluation


def _run(
    adapter: Adapter, suite: Suite, rows: Sets, coverage: Coverage, stack: ExitStack, role: str
) -> Run:
    """Its journal is deleted when `stack` closes without an error."""
    key = repr((os.getcwd(), role, adapter.provenance.model, suite.name))  # noqa: PTH109
    journal = cache_folder() / "journals" / f"{xxhash.xxh3_64_hexdigest(key.encode())}.jsonl"
    stack.push(lambda failure, *_: None if failure else journal.unlink(missing_ok=True))
    partial_sets = coverage.sampled or bool(coverage.left_out)
    collected = collect(adapter, rows, journal=journal, sampled=partial_sets)
    record = RunRecord(
        suite=suite.name,
        origin=suite.origin,
        signature=suite.signature,
        provenance=adapter.provenance,
        levels=suite.levels,
        coverage=coverage,
        timing=collected.timing,
    )
    return Run(
        record.provenance.recipe or record.provenance.model, record, rows, collected.predictions
    )


def _sweep(
    suite: Suite, clean: list[Utterance], rates: Sequence[float]
) -> tuple[dict[str, SweepSet], Sets]:
    if not rates:
        return {}, {}
    from noisebench.noise import parse, perturb

    specs = {name: part.noise for name in suite.levels if (part := suite.manifest.rows(name))}
    points = {
        f"{name}@{rate:g}": SweepSet(name, rate)
        for name, spec in specs.items()
        if spec
        for rate in sorted(set(rates))
    }
    if not points:
        raise InputError(f"{suite.name} has no generated set to sweep. Name some with --noise.")
    return points, {
        name: perturb(clean, parse(specs[point.of] or "").with_rate(point.rate), suite.origin.seed)
        for name, point in points.items()
    }


def _stored_baseline(baseline: object, suite: Suite, board: StrPath | None) -> list[Run]:
    if isinstance(baseline, str | os.PathLike) and (is_entry(baseline) or is_run(baseline)):
        return open_runs([baseline], suite=suite.name, board=board)[0]
    return []


def _usual_baseline(suite: Suite, rows: Sets, board: StrPath | None) -> Baseline | None:
    name = suite.manifest.baseline
    found = baseline_entry(Board.at(board), suite.name, name, suite.signature)
    if found is None:
        return None
    entry, folder = found
    if rows == suite.sets:
        return Baseline(entry.name, entry.sets)
    return _on_rows(open_entry(folder, suite), rows)


def _on_rows(seeds: Sequence[Run], rows: Mapping[str, Sequence[Utterance]]) -> Baseline:
    shared = on_rows_of(seeds, rows)
    for name, wanted in rows.items():
        if (found := len(shared[0].gold.get(name, ()))) < len(wanted):
            raise InputError(
                f"The baseline {seeds[0].name} answers only {found:,} of the {len(wanted):,} rows "
                f"of {name}. Evaluate it on this suite, or give its model as the baseline."
            )
    sets = measure(shared).sets
    return Baseline(seeds[0].name, {name: recast(sets[name], Totals) for name in sets})
