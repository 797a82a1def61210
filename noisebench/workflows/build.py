"""Write a suite's splits and sets to a folder."""

from collections.abc import Iterable

from noisebench import formats
from noisebench.errors import unknown
from noisebench.files import StrPath, whole_folder
from noisebench.suites import Suite, load_suite
from noisebench.utterance import Utterance


def build(
    suite: StrPath | Suite, output: StrPath, *, format: str = "jsonl", unlabelled: bool = False
) -> dict[str, int]:
    """Returns the rows in each file. `unlabelled` takes the answers out of the test sets."""
    if format not in formats.FORMATS:
        raise unknown("format", format, formats.FORMATS)
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    extension = next(iter(formats.FORMATS[format].extensions), "")
    sets = {name: _blind(rows) if unlabelled else rows for name, rows in suite.sets.items()}
    parts = {"train": suite.train, "valid": suite.valid, **sets}
    files = {name + extension: rows for name, rows in parts.items() if rows}
    with whole_folder(output) as scratch:
        for name, rows in files.items():
            formats.write(rows, scratch / name, format)
    return {name: len(rows) for name, rows in files.items()}


def _blind(rows: Iterable[Utterance]) -> list[Utterance]:
    return [Utterance(row.id, row.tokens, text=row.surface) for row in rows]
