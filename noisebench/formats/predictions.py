"""Files of predictions: our JSON Lines, and conlleval's gold and predicted columns."""

from collections.abc import Iterable
from itertools import groupby

import msgspec

from noisebench.errors import InputError
from noisebench.files import StrPath, whole_file
from noisebench.formats import jsonl
from noisebench.formats.checks import checked
from noisebench.formats.source import Source, quote
from noisebench.prediction import Entity, Prediction
from noisebench.utterance import Utterance


class _Line(msgspec.Struct, gc=False):
    id: str | int | None = None
    tags: tuple[str, ...] | None = None
    intent: str | None = None
    entities: tuple[Entity, ...] | None = None
    strays: tuple[str, ...] = ()
    unusable: bool = False


def read_lines(source: Source) -> list[Prediction]:
    decode, found = msgspec.json.Decoder(_Line).decode, dict[str, Prediction]()
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        try:
            row = decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            source.problem(number, error)
            continue
        row_id = str(len(found) + 1 if row.id is None else row.id)
        if row_id in found:
            source.problem(number, f"the id {quote(row_id)} is repeated")
        found[row_id] = Prediction(
            row_id, row.tags, row.intent, row.entities, row.strays, row.unusable
        )
    source.raise_problems()
    if not found:
        raise InputError(f"{source.path} holds no predictions: it is empty.")
    return list(found.values())


def write_predictions(predictions: Iterable[Prediction], path: StrPath) -> None:
    with whole_file(path) as scratch:
        jsonl.write(predictions, scratch)


def read_conlleval(
    path: StrPath, *, encoding: str | None = None
) -> tuple[list[Utterance], list[Prediction]]:
    """Read a token a line, with its gold and predicted tags in the last two columns."""
    sides = []
    for column in (-2, -1):
        source = Source(path, encoding=encoding)
        lines = enumerate(map(str.split, source.lines()), 1)
        blocks = [list(b) for filled, b in groupby(lines, lambda line: bool(line[1])) if filled]
        rows = [
            (b[0][0], Utterance(str(n), tuple(c[0] for _, c in b), tuple(c[column] for _, c in b)))
            for n, b in enumerate(blocks, 1)
        ]
        sides.append(list(checked(rows, source)))
    return sides[0], [Prediction(row.id, row.tags) for row in sides[1]]
