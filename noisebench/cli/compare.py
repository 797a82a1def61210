from typing import Annotated

import typer

from noisebench.cli import options


def command(
    a: Annotated[str, typer.Argument(metavar="RUN_A", help="A run's folder, or entry:NAME.")],
    b: Annotated[str, typer.Argument(metavar="RUN_B", help="The newer one.")],
    max_regression: Annotated[
        float | None,
        typer.Option(
            metavar="POINTS",
            min=0,
            max=100,
            help="Exit with 1 if B's slot F1 or intent accuracy is further below A's on any set.",
        ),
    ] = None,
    suite: options.EntrySuite = None,
    board: options.Board = None,
    json: options.Json = False,
) -> None:
    """Test whether two runs differ, on the rows that they share."""
    from noisebench.report.scores import comparison_table
    from noisebench.workflows.boards import compare

    comparison = compare(a, b, suite=suite, board=board)
    failures = [] if max_regression is None else comparison.regressions(max_regression)
    options.show(comparison, json, lambda: [comparison_table(comparison)])
    options.exit_if_any(failures)
