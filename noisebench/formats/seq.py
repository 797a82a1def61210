"""A folder of `seq.in` (tokens), `seq.out` (tags) and `label` (intents), an utterance a line."""

from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.formats.checks import checked
from noisebench.formats.source import Row, Source
from noisebench.utterance import Utterance

FILES = ("seq.in", "seq.out", "label")


def read(source: Source) -> Iterator[Row]:
    folder = source.path if source.path.is_dir() else source.path.parent
    tokens, tags, intents = (folder / name for name in FILES)
    source.path = tags if tags.exists() else tokens  # where nearly every problem lies
    return _rows(
        source, tokens, tags if tags.exists() else None, intents if intents.exists() else None
    )


def read_files(
    tokens_path: StrPath,
    tags_path: StrPath | None,
    intents_path: StrPath | None = None,
    skip_lines: Collection[int] = (),
) -> list[Utterance]:
    """Read the files under any names, without the lines `skip_lines`. Ids are line numbers."""
    source = Source(tags_path or tokens_path)
    tags, intents = (Path(path) if path else None for path in (tags_path, intents_path))
    rows = _rows(source, Path(tokens_path), tags, intents)
    skipped = set(skip_lines)
    return list(checked((row for row in rows if row[0] not in skipped), source))


def _rows(source: Source, tokens: Path, tags: Path | None, intents: Path | None) -> Iterator[Row]:
    files = (tokens, tags, intents)
    columns = zip_longest(*(source.lines(file) if file else () for file in files))
    for number, lines in enumerate(columns, 1):
        words, labels, intent = lines
        if not (words and words.strip()) and not "".join(filter(None, lines)).strip():
            continue
        if words is None or (tags and labels is None) or (intents and intent is None):
            short = next(f for f, line in zip(files, lines, strict=True) if f and line is None)
            longer = next(f for f, line in zip(files, lines, strict=True) if line)
            raise InputError(f"{short} ends after line {number - 1}, but {longer} goes on")
        yield (
            number,
            Utterance(
                str(number),
                tuple(words.split()),
                None if labels is None else tuple(labels.split()),
                (intent.strip() or None) if intent else None,
            ),
        )


def write(utterances: Iterable[Utterance], folder: Path, like: Source | None) -> None:
    rows = list(utterances)
    (folder / "seq.in").write_text("".join(" ".join(u.tokens) + "\n" for u in rows), "utf-8")
    if any(u.tags for u in rows):
        (folder / "seq.out").write_text(
            "".join(" ".join(u.tags or ()) + "\n" for u in rows), "utf-8"
        )
    if any(u.intent for u in rows):
        (folder / "label").write_text("".join((u.intent or "") + "\n" for u in rows), "utf-8")
