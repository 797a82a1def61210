"""An input file while it is read: its lines, the problems found so far, and its dialect."""

import codecs
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.formats import limits
from noisebench.formats.schemes import Scheme
from noisebench.utterance import Utterance

Columns = str | Mapping[str, str] | None
# An utterance, with its tags as the file has them, after the number of its line.
Row = tuple[int, Utterance]

_BLOCK = 1 << 16


class Problem(NamedTuple):
    file: str
    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.cause}"


_tolerated: ContextVar[list[Problem] | None] = ContextVar("tolerated", default=None)


@contextmanager
def tolerating() -> Iterator[list[Problem]]:
    """Within this block, readers leave broken rows out and list them instead of refusing."""
    problems: list[Problem] = []
    token = _tolerated.set(problems)
    try:
        yield problems
    finally:
        _tolerated.reset(token)


class Source:
    """A reader leaves in `layout` and `scheme` what a writer needs to repeat the file's dialect."""

    def __init__(self, path: StrPath, columns: Columns = None, encoding: str | None = None):
        self.path = Path(path)
        self.columns = columns
        self.encoding = _checked_encoding(encoding)
        self.unit = "line"
        self.layout: Any = None
        self.scheme: Scheme | None = None
        self.problems: list[tuple[int, Problem]] = []

    def problem(self, number: int, cause: object, file: Path | None = None) -> None:
        """Note a broken row and go on, so that one message can list several."""
        problem = Problem(str(file or self.path), f"{self.unit} {number}", str(cause))
        if (tolerated := _tolerated.get()) is not None:
            tolerated.append(problem)
            return
        self.problems.append((number, problem))
        if len(self.problems) > limits.PROBLEMS_SHOWN:
            self.raise_problems()

    def raise_problems(self) -> None:
        if not self.problems:
            return
        shown = [str(problem) for _, problem in sorted(self.problems)[: limits.PROBLEMS_SHOWN]]
        if len(self.problems) > len(shown):
            shown.append("and more")
        raise InputError("\n  ".join(shown))

    def error(self, number: int, cause: object) -> InputError:
        """A problem that no reader can go on from."""
        return InputError(f"{self.path}, {self.unit} {number}: {cause}")

    def lines(self, file: Path | None = None) -> Iterator[str]:
        """Every line, without its line break."""
        return chain.from_iterable(self._blocks_of_lines(file or self.path))

    def text(self) -> str:
        with self.opened(self.path) as handle:
            return handle.read()

    def _blocks_of_lines(self, file: Path) -> Iterator[list[str]]:
        count, rest = 0, ""
        with self.opened(file) as handle:
            while block := handle.read(_BLOCK):
                lines = (rest + block).split("\n")
                if len(lines[0]) > limits.LINE_CHARACTERS:
                    raise InputError(
                        f"{file}, line {count + 1}: longer than the limit of "
                        f"{limits.LINE_CHARACTERS:,} characters"
                    )
                rest = lines.pop()
                count += len(lines)
                yield lines
        if rest:
            yield [rest]

    @contextmanager
    def opened(self, file: Path) -> Iterator[TextIO]:
        try:
            with file.open(encoding=self.encoding) as handle:
                yield handle
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from error
        except UnicodeError as error:
            name = self.encoding.removesuffix("-sig").upper()
            raise InputError(
                f"{file}{self._undecodable_place(file)}: not valid {name}. Correct the text there, "
                "or name the file's encoding, such as --encoding cp1252 or --encoding utf-16"
            ) from error

    def _undecodable_place(self, file: Path) -> str:
        content = file.read_bytes() if file.is_file() else b""
        try:
            content.decode(self.encoding.removesuffix("-sig"))
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            return f", line {line} (byte {error.start:,})"
        except UnicodeError:
            pass
        return ""


def _checked_encoding(encoding: str | None) -> str:
    try:
        name = codecs.lookup(encoding or "utf-8").name
        "".encode(name)  # refuses codecs that are not for text, such as zip
    except (LookupError, ValueError) as error:
        raise InputError(
            f"Unknown encoding {encoding!r}. Common ones are utf-8, cp1252 and utf-16."
        ) from error
    return "utf-8-sig" if name == "utf-8" else name


def quote(value: object) -> str:
    """A value for a message, cut short where it is long."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:56]}…{text[-1]}"
