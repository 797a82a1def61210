"""JSON around the records: one a line, a list, a list inside an object, or a list per field."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import msgspec

from noisebench.errors import InputError
from noisebench.formats import limits
from noisebench.formats.messages import listed, quote
from noisebench.formats.records import names
from noisebench.formats.records.layout import Record
from noisebench.formats.source import Source
from noisebench.formats.target import Target


@dataclass
class Container:
    """A list's `path` leads to it through the keys of `around`, which is written back."""

    shape: Literal["lines", "list", "fields"]
    around: Any = None
    path: tuple[str, ...] = ()


def is_lines(source: Source) -> bool:
    """Whether the file has an object a line, whatever its extension says."""
    start = source.text(2 * limits.LINE_CHARACTERS).lstrip()
    first, _, rest = start.partition("\n")
    if source.path.suffix.lower() in (".jsonl", ".ndjson"):
        return first.strip() != "{" and not re.match(r"\[\s*\{", start)
    if not (first.startswith("{") and first.rstrip().endswith("}")):
        return False
    return bool(rest.strip())


def filled_lines(source: Source) -> Iterator[tuple[int, str]]:
    return (pair for pair in enumerate(source.lines(), 1) if pair[1] and not pair[1].isspace())


def decode_line(line: str) -> Record:
    try:
        record = msgspec.json.decode(line)
    except msgspec.DecodeError as error:
        raise InputError(str(error)) from error
    except RecursionError as error:
        raise InputError(limits.TOO_DEEP) from error
    if not isinstance(record, dict):
        raise InputError(f"expected a JSON object, not {quote(record)}")
    if line.count("[") + line.count("{") > limits.NESTING and too_deep(record):
        raise InputError(limits.TOO_DEEP)
    return record


def too_deep(value: object) -> bool:
    level = [value]
    for _ in range(limits.NESTING + 1):
        nested = [
            v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list)
        ]
        if not nested:
            return False
        level = [item for items in nested for item in items]
    return True


def load(source: Source) -> Any:
    """The whole file as one document."""
    if source.document is not None:
        return source.document
    text = source.text()
    if not text.strip():
        raise source.empty()
    try:
        source.document = msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(byte[1]) if byte else None) + 1
        raise InputError(f"{source.path}, line {line}: {error}") from error
    except RecursionError as error:
        raise InputError(f"{source.path}: {limits.TOO_DEEP}") from error
    if too_deep(source.document):
        raise InputError(f"{source.path}: {limits.TOO_DEEP}")
    return source.document


def open_records(source: Source) -> tuple[Container, Iterator[tuple[int, Record]]]:
    if is_lines(source):
        return Container("lines"), _line_records(source)
    container, items = unwrap(source)
    source.unit = "record"
    return container, _objects(items, source)


def first_records(source: Source) -> list[Record]:
    """A look ahead, which reports nothing."""
    if not is_lines(source):
        return [item for item in unwrap(source)[1][:100] if isinstance(item, dict)]
    records = []
    for _, line in islice(filled_lines(source), 100):
        try:
            records.append(decode_line(line))
        except InputError:
            continue
    return records


def _line_records(source: Source) -> Iterator[tuple[int, Record]]:
    for number, line in filled_lines(source):
        try:
            yield number, decode_line(line)
        except InputError as error:
            source.problem(number, error)


def _objects(items: list[Any], source: Source) -> Iterator[tuple[int, Record]]:
    for number, item in enumerate(items, 1):
        if isinstance(item, dict):
            yield number, item
        else:
            source.problem(number, f"expected a JSON object, not {quote(item)}")


def unwrap(source: Source) -> tuple[Container, list[Any]]:
    document = load(source)
    if isinstance(document, list):
        return Container("list"), document
    if not isinstance(document, dict):
        raise InputError(f"{source.path}: expected a list of JSON objects, not {quote(document)}.")
    words = [value for key, value in document.items() if names.plain(key) in names.WORDS]
    if words and isinstance(words[0], list) and words[0] and isinstance(words[0][0], list):
        return _by_field(document, len(words[0]))
    if any(isinstance(value, str) or _is_list_of(value, str) for value in words):
        return Container("lines"), [document]
    lists = {path: items for path, items in _lists_in(document, ()) if _is_list_of(items, dict)}
    with_words = [p for p, items in lists.items() if names.WORDS & set(map(names.plain, items[0]))]
    paths = with_words or list(lists)
    if key := source.roles.get("key"):
        paths = [path for path in lists if key in (path[-1], ".".join(path))]
    if not paths and not key:
        return Container("lines"), [document]
    if len(paths) != 1:
        raise InputError(
            f"{source.path} holds the lists {listed('.'.join(path) for path in lists)}. "
            "Choose one with --columns key=NAME"
        )
    return Container("list", document, paths[0]), lists[paths[0]]


def _by_field(document: Record, length: int) -> tuple[Container, list[Any]]:
    fields = {
        key: value
        for key, value in document.items()
        if isinstance(value, list)
        and len(value) == length
        and not names.plain(key).endswith("names")
    }
    rest = {key: value for key, value in document.items() if key not in fields}
    rows = [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]
    return Container("fields", rest), rows


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], kind)


def _lists_in(document: Record, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _lists_in(value, (*path, key))
        else:
            yield (*path, key), value


def write_lines(rows: Iterable[object], target: Target) -> None:
    encode, rows = msgspec.json.Encoder().encode_lines, iter(rows)
    with target.opened() as handle:
        while batch := list(islice(rows, 1000)):
            handle.write(encode(batch).decode())


def write_document(document: object, target: Target) -> None:
    with target.opened() as handle:
        handle.write(msgspec.json.format(msgspec.json.encode(document), indent=2).decode() + "\n")


def write_records(records: Iterable[Any], container: Container, target: Target) -> None:
    if container.shape == "lines":
        write_lines(records, target)
        return
    rows = list(records)
    if container.shape == "fields":
        keys = dict.fromkeys(key for row in rows for key in row)
        write_document(
            {key: [row.get(key) for row in rows] for key in keys} | container.around, target
        )
    else:
        write_document(_with_list(container.around, container.path, rows), target)


def _with_list(around: Any, path: tuple[str, ...], rows: list[Any]) -> Any:
    return around | {path[0]: _with_list(around[path[0]], path[1:], rows)} if path else rows
