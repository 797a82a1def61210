from typing import Annotated

import typer

from noisebench.cli import options


def command(
    suite: Annotated[str | None, typer.Argument(metavar="SUITE", help="All by default.")] = None,
    board: options.Board = None,
    add: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RUN",
            help="Rank a run of your own too. NAME=RUN names its row; runs of one name are seeds.",
        ),
    ] = None,
    rows: Annotated[
        str | None, typer.Option(metavar="NAMES", help="Only these entries, separated by commas.")
    ] = None,
    metrics: Annotated[
        str | None,
        typer.Option(metavar="KEYS", help="The columns, such as sets.slot_f1,slot_f1,rho."),
    ] = None,
    format: Annotated[
        str,
        typer.Option(
            "--format", metavar="FORMAT", help="table, markdown, csv, json, latex or html."
        ),
    ] = "table",
) -> None:
    """Print the leaderboards."""
    from noisebench.report.standings import marked_table, render
    from noisebench.workflows.boards import leaderboards

    names = None if rows is None else options.listed(rows)
    boards = leaderboards(suite, board=board, add=add or (), rows=names)
    if format == "table":
        from noisebench.report.terminal import print_tables

        print_tables(*(marked_table(each, options.listed(metrics)) for each in boards))
    else:
        typer.echo(render(boards, format, options.listed(metrics)), nl=False)
