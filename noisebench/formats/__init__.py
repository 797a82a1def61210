"""Files to utterances and back."""

from collections.abc import Iterable, Iterator

from noisebench.files import StrPath, whole_file, whole_folder
from noisebench.formats.checks import checked
from noisebench.formats.predictions import read_conlleval, read_lines, write_predictions
from noisebench.formats.registry import FORMATS, detect, is_data_file, named
from noisebench.formats.source import Columns, Source
from noisebench.prediction import Prediction
from noisebench.utterance import Utterance

__all__ = [
    "FORMATS",
    "detect",
    "is_data_file",
    "read",
    "read_conlleval",
    "read_predictions",
    "stream",
    "write",
    "write_predictions",
]


def stream(
    path: StrPath,
    format: str | None = None,
    *,
    columns: Columns = None,
    encoding: str | None = None,
) -> Iterator[Utterance]:
    source = Source(path, columns, encoding)
    return checked(named(format or detect(path)).module.read(source), source)


def read(
    path: StrPath,
    format: str | None = None,
    *,
    columns: Columns = None,
    encoding: str | None = None,
) -> list[Utterance]:
    return list(stream(path, format, columns=columns, encoding=encoding))


def read_predictions(
    path: StrPath,
    format: str | None = None,
    *,
    columns: Columns = None,
    encoding: str | None = None,
) -> list[Prediction]:
    if (format or detect(path)) == "jsonl":
        return read_lines(Source(path, columns, encoding))
    return [
        Prediction(u.id, u.tags, u.intent)
        for u in stream(path, format, columns=columns, encoding=encoding)
    ]


def write(
    utterances: Iterable[Utterance],
    path: StrPath,
    format: str | None = None,
    *,
    like: Iterator[Utterance] | None = None,
) -> None:
    with (whole_folder if format == "seq" else whole_file)(path) as scratch:
        named(format or "jsonl").module.write(utterances, scratch, None)
