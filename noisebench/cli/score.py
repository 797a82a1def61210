from pathlib import Path
from typing import Annotated

import typer

from noisebench.cli import options


def command(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="Labelled utterances.")],
    predictions: Annotated[
        Path | None,
        typer.Argument(metavar="PRED", help="Leave out if GOLD holds both, as for conlleval."),
    ] = None,
    train: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Training data, for rare and unseen words.")
    ] = None,
    json: options.Json = False,
    from_: options.From = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
) -> None:
    """Score one file of predictions."""
    from noisebench.report.scores import score_tables
    from noisebench.workflows.score import score_files

    scores = score_files(
        gold, predictions, train=train, format=from_, columns=columns, encoding=encoding
    )
    options.show(scores, json, lambda: score_tables(scores))
