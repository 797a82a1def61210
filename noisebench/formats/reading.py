"""Any file to utterances."""

from collections.abc import Iterator

from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.formats.checks import checked
from noisebench.formats.detection import format_of
from noisebench.formats.registry import named
from noisebench.formats.roles import Columns
from noisebench.formats.source import Source
from noisebench.utterance import Utterance


class Stream(Iterator[Utterance]):
    """A file's utterances, read as they are needed. As `write`'s `like`, it gives the dialect."""

    def __init__(self, source: Source):
        self.source = source
        self._utterances = checked(named(source.format).module.read(source), source)

    def __iter__(self) -> Iterator[Utterance]:
        return self._utterances

    def __next__(self) -> Utterance:
        return next(self._utterances)


def open_source(
    path: StrPath, format: str | None, columns: Columns, encoding: str | None
) -> Source:
    source = Source(path, columns, encoding)
    source.format = named(format or format_of(source)).name
    if source.path.is_dir() and source.format != "seq":
        raise InputError(f"{path} is a folder; name one of the files in it.")
    return source


def detect(path: StrPath, *, encoding: str | None = None) -> str:
    """The name of the file's format."""
    return format_of(Source(path, encoding=encoding))


def stream(
    path: StrPath,
    format: str | None = None,
    *,
    columns: Columns = None,
    encoding: str | None = None,
) -> Stream:
    """Like `read`, one utterance at a time. A broken row raises when the stream gets there."""
    return Stream(open_source(path, format, columns, encoding))


def read(
    path: StrPath,
    format: str | None = None,
    *,
    columns: Columns = None,
    encoding: str | None = None,
) -> list[Utterance]:
    """Read and check a file's utterances, with their tags in BIO.

    `format` follows from the file's name and shape unless given. `columns` says which column
    holds what, as in "text=query,intent=class" or the same as a mapping.
    """
    return list(stream(path, format, columns=columns, encoding=encoding))
