"""Files of predictions: our JSON Lines, any labelled file, and conlleval's two columns of tags."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import msgspec

from noisebench.errors import InputError
from noisebench.files import StrPath, whole_file
from noisebench.formats import conll, json_files, limits
from noisebench.formats.checks import checked, decide_scheme, malformed
from noisebench.formats.conll_columns import find_columns
from noisebench.formats.messages import quote
from noisebench.formats.reading import Stream, open_source
from noisebench.formats.registry import FORMATS
from noisebench.formats.roles import Columns
from noisebench.formats.source import Source
from noisebench.formats.spans import ranges_of
from noisebench.formats.target import Target
from noisebench.prediction import Entity, Prediction
from noisebench.utterance import Utterance


class _Line(msgspec.Struct, gc=False):
    id: str | int | None = None
    tags: tuple[str, ...] | None = None
    intent: str | None = None
    entities: tuple[Entity, ...] | None = None
    strays: tuple[str, ...] = ()
    unusable: bool = False


def read_predictions(
    path: StrPath,
    format: str | None = None,
    *,
    columns: Columns = None,
    encoding: str | None = None,
) -> list[Prediction]:
    """Read prediction lines, or the labels of a file in any format."""
    source = open_source(path, format, columns, encoding)
    if FORMATS[source.format].module_name == "jsonl" and _holds_predictions(source):
        found = [prediction for _, prediction in _read_lines(source)]
        if all(prediction == Prediction(prediction.id) for prediction in found):
            raise InputError(f"{path} holds no predictions: no tags, entities or intent.")
        return found
    return [_prediction(row, source.has_offsets) for row in Stream(source)]


def _prediction(row: Utterance, has_offsets: bool) -> Prediction:
    if not has_offsets:
        return Prediction(row.id, row.tags, row.intent)
    # Tokens are cut where slots end, so gold and predicted tokens differ; characters do not.
    entities = tuple(Entity(name, start, end) for start, end, name in ranges_of(row))
    return Prediction(row.id, None, row.intent, entities)


def _holds_predictions(source: Source) -> bool:
    sample = json_files.first_records(source)
    if source.format in ("jsonl", "json") and not any("tokens" in record for record in sample):
        return not source.roles or not any(
            source.roles.get(role) in r for r in sample for role in ("text", "tokens")
        )
    try:
        lines = msgspec.convert(sample, list[_Line])
    except msgspec.ValidationError:
        return False
    return any(line.tags or line.entities for line in lines)


def _lines(source: Source) -> Iterator[tuple[int, _Line]]:
    decode = msgspec.json.Decoder(_Line).decode
    is_lines = json_files.is_lines(source)
    for number, item in (
        json_files.filled_lines(source) if is_lines else json_files.open_records(source)[1]
    ):
        try:
            yield number, decode(item) if isinstance(item, str) else msgspec.convert(item, _Line)
        except msgspec.DecodeError as error:
            source.problem(number, error)
        except RecursionError:
            source.problem(number, limits.TOO_DEEP)


def numbered(path: StrPath) -> Iterator[tuple[int, Prediction]]:
    """The checked prediction lines of a file, each after its line number."""
    return _read_lines(Source(path))


def _read_lines(source: Source) -> Iterator[tuple[int, Prediction]]:
    lines, ids, sound_tags = _lines(source), set[str](), {"O"}
    source.keeps_tags = True
    while batch := list(islice(lines, limits.SAMPLE)):
        scheme = decide_scheme(source, (line.tags for _, line in batch))
        for number, line in batch:
            row_id, tags = str(len(ids) + 1 if line.id is None else line.id), line.tags
            if row_id in ids:
                source.problem(number, f"the id {quote(row_id)} is repeated")
            elif tags and (cause := malformed(tags, scheme, sound_tags)):
                source.problem(number, cause)
            else:
                tags = tags and scheme.to_bio(tags)
                yield (
                    number,
                    Prediction(
                        row_id, tags, line.intent, line.entities, line.strays, line.unusable
                    ),
                )
            ids.add(row_id)
    source.raise_problems()
    if not ids:
        raise InputError(f"{source.path} is empty: it holds no predictions.")


def write_predictions(predictions: Iterable[Prediction], path: StrPath) -> None:
    with whole_file(path) as scratch:
        json_files.write_lines(predictions, Target(Path(path), scratch, "jsonl", None))


def read_conlleval(
    path: StrPath, *, encoding: str | None = None
) -> tuple[list[Utterance], list[Prediction]]:
    """Read a token a line, with its gold and predicted tags in the last two columns."""
    source = Source(path, encoding=encoding)
    source.keeps_tags = True
    columns = find_columns(source)
    source.notes.clear()  # about which column holds the tags
    if columns.width < 3:
        raise InputError(
            f"{path} is not in conlleval's layout: a token, its gold and its predicted tag a line."
        )
    gold, predicted = (
        list(
            checked(conll.read_columns(source, replace(columns, tags=columns.width - side)), source)
        )
        for side in (2, 1)
    )
    gold = [msgspec.structs.replace(row, meta=None) for row in gold]
    return gold, [Prediction(row.id, row.tags) for row in predicted]
