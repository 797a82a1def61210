"""Arguments in, one library call, output out. Each command is the module of its name."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from noisebench import __version__
from noisebench.console import say
from noisebench.errors import NoisebenchError

COMMANDS = {
    "Start": ("demo", "list"),
    "Data": ("build", "generate", "convert", "audit", "damage"),
    "Models": ("train", "predict", "score", "evaluate", "compare", "report"),
    "Leaderboards": ("submit", "verify", "leaderboard", "reproduce"),
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"noisebench {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Measure how intent and slot models hold up on what people really type and say."""


def _application(first_argument: str | None) -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    # Building every command would slow the start of the one that runs.
    for name in [first_argument] if first_argument in panels else panels:
        command = import_module(f"noisebench.cli.{name}").command
        app.command(name, rich_help_panel=panels[name])(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _application(arguments[0] if arguments else None)(arguments, prog_name="noisebench")
    except NoisebenchError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        say(f"Error: {place}{error.strerror or error}")
        sys.exit(2)
