"""Options that several commands share."""

from typing import Annotated

import msgspec
import typer

_READING = "Reading your own files"

From = Annotated[
    str | None,
    typer.Option("--from", metavar="FORMAT", help="The input's format.", rich_help_panel=_READING),
]
Columns = Annotated[
    str | None,
    typer.Option(
        metavar="ROLE=NAME,…",
        help="Which column holds what, such as text=query,intent=class.",
        rich_help_panel=_READING,
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The input's encoding, if not UTF-8.", rich_help_panel=_READING
    ),
]
To = Annotated[str | None, typer.Option(metavar="FORMAT", help="The output's format.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
SuiteName = Annotated[
    str,
    typer.Option(
        "--suite", metavar="SUITE", help="A bundled suite, a manifest, or your own file or folder."
    ),
]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda|mps", help="Where a model runs.")]


def print_json(value: object) -> None:
    typer.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))
