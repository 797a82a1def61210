"""Output that appears whole or not at all, and the versioned JSON records that we store."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import msgspec

from noisebench.errors import InputError

StrPath = str | os.PathLike[str]
Record = TypeVar("Record")


@contextmanager
def _beside(target: Path) -> Iterator[Path]:
    """A scratch folder on the target's file system, so that a rename is atomic."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".noisebench-", dir=target.parent) as scratch:
        yield Path(scratch)


@contextmanager
def whole_file(path: StrPath) -> Iterator[Path]:
    """Yield a path to write; it becomes `path` when the block ends without an error."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{path} is a folder; give a file name to write to.")
    if target.exists() and not target.is_file():  # a pipe or a device cannot be renamed over
        yield target
        return
    target = target.resolve()
    with _beside(target) as scratch:
        yield scratch / target.name
        if target.exists():
            shutil.copymode(target, scratch / target.name)
        (scratch / target.name).replace(target)


def check_replaceable(path: StrPath, marker: str) -> None:
    """Refuse a folder that is neither empty nor an earlier output, known by its `marker` file."""
    target = Path(path)
    if target.is_file():
        raise InputError(f"{path} is a file; give a folder to write to.")
    if target.is_dir() and any(target.iterdir()) and not (target / marker).exists():
        raise InputError(f"{path} already holds other files; choose a new or empty folder.")


@contextmanager
def whole_folder(path: StrPath) -> Iterator[Path]:
    """Yield a folder to fill; its contents move to `path` when the block ends without an error.

    They replace what has the same name there. Anything else in `path` stays.
    """
    target = Path(path).resolve()
    if target.is_file():
        raise InputError(f"{path} is a file; give a folder to write to.")
    with _beside(target / "new" if target.exists() else target) as scratch:
        fresh, stale = scratch / "fresh", scratch / "stale"
        fresh.mkdir()
        yield fresh
        if not target.exists():
            fresh.rename(target)
            return
        stale.mkdir()
        for item in list(fresh.iterdir()):
            if (target / item.name).is_dir():
                (target / item.name).rename(stale / item.name)
            item.replace(target / item.name)


def write_record(path: Path, record: object) -> None:
    with whole_file(path) as scratch:
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n")


class _Versioned(msgspec.Struct):
    format_version: int


def read_record(path: Path, kind: type[Record], format_version: int) -> Record:
    """Read a JSON record whose `format_version` must be one that this release knows."""
    try:
        content = path.read_bytes()
        found = msgspec.json.decode(content, type=_Versioned).format_version
        if found != format_version:
            raise InputError(
                f"{path} has format version {found}, and this release reads version "
                f"{format_version}. Upgrade noisebench."
            )
        return msgspec.json.decode(content, type=kind)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}.") from error
