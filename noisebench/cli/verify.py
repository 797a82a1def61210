from typing import Annotated

import typer

from noisebench.cli import options


def command(
    suite: Annotated[str | None, typer.Argument(metavar="SUITE", help="All by default.")] = None,
    board: options.Board = None,
) -> None:
    """Score every entry again from its stored predictions."""
    from noisebench.leaderboard.verification import verify

    verdicts = verify(suite, board=board)
    failures = [f"{each.suite}/{each.entry}: {each.problem}" for each in verdicts if each.problem]
    typer.echo(f"{len(verdicts) - len(failures)} of {len(verdicts)} entries verified.")
    options.exit_if_any(failures)
