from pathlib import Path
from typing import Annotated

import typer

from noisebench.cli import options
from noisebench.cli.predict import BatchSize, Concurrency, Model, Sample, Timeout

SWEEP_RATES = (0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
_GATES = "Gating a release"


def command(
    model: Model,
    suite: options.SuiteName,
    noise: options.Noises = None,
    seed: options.Seed = 0,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="MODEL|RUN", help="What ρ is against; by default the suite's own."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="RUN", help="Keep the run here.")
    ] = None,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Repeat each generated noise at rates from 0.1 to 1.")
    ] = False,
    board: options.Board = None,
    json: options.Json = False,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="Exit with 1 if a value of the JSON is lower, as in overall.slot_f1=0.8.",
            rich_help_panel=_GATES,
        ),
    ] = None,
    fail_over: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE", help="The same, if it is higher.", rich_help_panel=_GATES
        ),
    ] = None,
    sample: Sample = None,
    timeout: Timeout = None,
    batch_size: BatchSize = None,
    concurrency: Concurrency = None,
    device: options.Device = "auto",
    from_: options.From = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
) -> None:
    """Score a model on a suite's clean and noisy sets."""
    import shlex

    from noisebench.adapters import redact
    from noisebench.console import say
    from noisebench.report.scores import evaluation_tables
    from noisebench.suites import load_suite
    from noisebench.workflows.evaluate import evaluate
    from noisebench.workflows.gates import failed_gates, parse_gates

    gates = parse_gates(fail_under or (), fail_over or ())
    opened = load_suite(
        suite, noises=noise or (), seed=seed, format=from_, columns=columns, encoding=encoding
    )
    noises = [word for spec in noise or () for word in ("--noise", spec)]
    evaluation = evaluate(
        model,
        opened,
        baseline=baseline,
        output=output,
        board=board,
        sample=sample,
        sweep=SWEEP_RATES if sweep else (),
        timeout=timeout,
        device=device,
        batch_size=batch_size,
        concurrency=concurrency,
        command=shlex.join(["noisebench", "evaluate", redact(model), "--suite", suite, *noises]),
    )
    if evaluation.timing:
        say(str(evaluation.timing))
    failures = failed_gates(evaluation, gates)
    options.show(evaluation, json, lambda: evaluation_tables(evaluation))
    options.exit_if_any(failures)
