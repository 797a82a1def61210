"""The manifest that a user's own file or folder stands for, and the split of a single file."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
import xxhash

from noisebench.errors import InputError
from noisebench.metrics.across import CLEAN
from noisebench.suites.manifest import Manifest, Rows
from noisebench.utterance import Utterance

TEST_SHARE, VALID_SHARE = 0.2, 0.1
_ROLE_WORDS = {
    "train": {"train", "training"},
    "valid": {"valid", "validation", "validate", "val", "dev", "devel", "development", "testa"},
    "test": {"test", "testing", "testb", CLEAN},
}


def manifest_for(path: Path) -> tuple[Manifest, Path]:
    """A manifest with only clean rows, and the folder that its file names are relative to."""
    name = (path.name if path.is_dir() else path.stem).lstrip(".") or "data"
    if path.is_file() or (path / "seq.in").exists():
        return Manifest(name=name, sets={CLEAN: path.name}), path.parent
    train, valid, test = (_file_for(role, path) for role in _ROLE_WORDS)
    if test is None:
        raise InputError(
            f"{path} has no test file. A suite's folder holds files named train, valid and test "
            "(such as test.csv); for a single file, give that file's path."
        )
    return Manifest(name=name, train=train, valid=valid, sets={CLEAN: test}), path


def _file_for(role: str, folder: Path) -> str | None:
    from noisebench.formats import is_data_file

    found = [
        path
        for path in sorted(folder.iterdir())
        if _ROLE_WORDS[role].intersection(re.findall("[a-z]+", path.name.lower()))
        and not path.name.startswith((".", "~$"))
        and ((path / "seq.in").exists() if path.is_dir() else is_data_file(path))
    ]
    found = [path for path in found if path.stem.lower() in _ROLE_WORDS[role]] or found
    if len(found) > 1:
        raise InputError(
            f"{folder} has several {role} files: {', '.join(path.name for path in found)}. "
            "Name the one that you mean in a manifest."
        )
    return found[0].name if found else None


def with_noises(manifest: Manifest, specs: Sequence[str]) -> Manifest:
    """The same data with one noisy set per spec, or the default range if there is none."""
    from noisebench.noise import DEFAULT_NOISES

    noisy = {re.sub(r"[/\\]", "_", spec): Rows(noise=spec) for spec in specs or DEFAULT_NOISES}
    return msgspec.structs.replace(manifest, sets={CLEAN: manifest.sets[CLEAN], **noisy})


def split_off(rows: Sequence[Utterance], share: float, salt: int) -> tuple[list[Utterance], ...]:
    """The rows kept and those held out, by a hash of their words.

    So equal rows stay together, and a row stays on its side when the file grows or is sorted.
    """
    places = [
        xxhash.xxh3_64_intdigest(" ".join(row.tokens).casefold().encode(), salt) for row in rows
    ]
    if len(set(places)) < 2:
        raise InputError("There are too few different utterances to train on and hold some out.")
    limit = min(max(int(share * 2**64), min(places)), max(places) - 1)  # neither side is empty
    return (
        [row for row, place in zip(rows, places, strict=True) if place > limit],
        [row for row, place in zip(rows, places, strict=True) if place <= limit],
    )
