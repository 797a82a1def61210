"""Copy a file's utterances into another format."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from noisebench import formats
from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.utterance import Utterance


class Converted(NamedTuple):
    source_format: str
    output_format: str
    utterances: int
    slots: int
    intents: int  # how many different ones


def convert(
    source: StrPath,
    output: StrPath,
    *,
    to: str | None = None,
    format: str | None = None,
    columns: formats.Columns = None,
    encoding: str | None = None,
) -> Converted:
    """`to` defaults as in `write`, except that a `.jsonl` output is always in our own format."""
    rows = formats.stream(source, format, columns=columns, encoding=encoding)
    if Path(output).exists() and Path(output).samefile(source):
        raise InputError(f"{output} is the input; give another name to write to.")
    count, slots, intents = 0, 0, set[str | None]()

    def counted() -> Iterator[Utterance]:
        nonlocal count, slots
        for row in rows:
            count, slots = count + 1, slots + len(row.spans())
            intents.add(row.intent)
            yield row

    to = to or ("jsonl" if Path(output).suffix.lower() == ".jsonl" else None)
    written = formats.write(counted(), output, to, like=rows)
    return Converted(rows.source.format, written, count, slots, len(intents - {None}))
