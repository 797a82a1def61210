from pathlib import Path
from typing import Annotated

import typer

from noisebench.cli import options


def command(
    clean: Annotated[Path | None, typer.Argument(metavar="CLEAN")] = None,
    noisy: Annotated[Path | None, typer.Argument(metavar="NOISY")] = None,
    suite: Annotated[
        str | None, typer.Option("--suite", metavar="SUITE", help="Every noisy set of a suite.")
    ] = None,
    noise: options.Noises = None,
    json: options.Json = False,
    from_: options.From = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
) -> None:
    """Measure how much of the slots and of their context a noise destroys."""
    from noisebench.errors import InputError
    from noisebench.formats import read
    from noisebench.metrics.damage import damage
    from noisebench.report.scores import damage_table
    from noisebench.suites import load_suite

    if suite and not clean:
        opened = load_suite(
            suite, noises=noise or (), format=from_, columns=columns, encoding=encoding
        )
        title, sets = opened.signature, opened.damage()
        result: object = {"suite": opened.name, "signature": opened.signature, "sets": sets}
    elif clean and noisy and not (suite or noise):
        pair = (read(path, from_, columns=columns, encoding=encoding) for path in (clean, noisy))
        result = found = damage(*pair)
        title, sets = f"Against {clean}", {str(noisy): found}
    else:
        raise InputError("Give either two files, CLEAN and NOISY, or --suite.")
    options.show(result, json, lambda: [damage_table(title, sets)])
