"""Our JSON Lines: one utterance a line."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from noisebench.formats.source import Row, Source
from noisebench.utterance import Utterance


class _Line(msgspec.Struct, gc=False):
    tokens: tuple[str, ...]
    id: str | int | None = None
    tags: tuple[str, ...] | None = None
    intent: str | None = None
    text: str | None = None
    source: str | None = None
    meta: dict[str, Any] | None = None


def read(source: Source) -> Iterator[Row]:
    decode, count = msgspec.json.Decoder(_Line).decode, 0
    for number, line in enumerate(source.lines(), 1):
        if not line or line.isspace():
            continue
        count += 1
        try:
            row = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            source.problem(number, error)
            continue
        row_id = str(count if row.id is None else row.id)
        yield (
            number,
            Utterance(row_id, row.tokens, row.tags, row.intent, row.text, row.source, row.meta),
        )


def write(rows: Iterable[object], file: Path, like: Source | None = None) -> None:
    encode, rows = msgspec.json.Encoder().encode_lines, iter(rows)
    with file.open("wb") as handle:
        while batch := list(islice(rows, 1000)):
            handle.write(encode(batch))
