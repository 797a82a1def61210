"""Stamps that change when a model's files or settings do."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import xxhash

_HASHED_BYTES = 2**20  # a larger file is known by its size and time, which cost nothing to read
_FILES_PER_FOLDER = 1000


def stamp(settings: object) -> str:
    """A one-way stamp, as the settings may hold a credential."""
    return hashlib.sha256(ascii(settings).encode()).hexdigest()


def stamp_files(paths: Iterable[str | Path]) -> dict[str, str]:
    """A stamp for each of these that is a file, and for the files in each that is a folder."""
    stamps = {}
    for path in paths:
        with suppress(OSError, ValueError):  # Callers pass whatever might be a path.
            for file in islice(_files(Path(path).absolute()), _FILES_PER_FOLDER):
                status = file.stat()
                stamps[ascii(str(file))] = (
                    xxhash.xxh3_128_hexdigest(file.read_bytes())
                    if status.st_size <= _HASHED_BYTES
                    else f"{status.st_size}-{status.st_mtime_ns}"
                )
    return stamps


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__")))
        yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names)))
