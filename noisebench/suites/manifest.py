"""A suite's manifest: where each set comes from, and the fingerprints that pin it."""

import codecs
import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from noisebench.errors import InputError
from noisebench.metrics.across import CLEAN

# Names of suites and sets become file names.
Name = Annotated[str, msgspec.Meta(pattern=r"^[^./\\\x00-\x1f][^/\\\x00-\x1f]*$", max_length=150)]
Sha256 = Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{64}$")]
SPLITS = ("train", "valid")


class Download(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A seq.in folder on GitHub, as `owner/repository/commit/path`."""

    github: str
    sha256: dict[Literal["seq.in", "seq.out", "label"], Sha256]
    domain: str | None = None
    leave_out: dict[str, str] = {}  # "29" or "31-255", to the reason

    def left_out_lines(self) -> set[int]:
        bounds = ([int(end) for end in lines.split("-")] for lines in self.leave_out)
        return {line for ends in bounds for line in range(ends[0], ends[-1] + 1)}


class Rows(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Where a set or a split comes from."""

    file: str | None = None
    downloads: tuple[Download, ...] = ()
    noise: str | None = None
    aligned: bool = False  # its rows are noisy copies of the clean rows, in their order
    level: Literal["character", "word", "sentence", "mixed"] | None = None
    fingerprint: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{16}$")] | None = None

    def __post_init__(self) -> None:
        if [bool(self.file), bool(self.downloads), bool(self.noise)].count(True) != 1:
            raise ValueError("Give exactly one of `file`, `noise` and `downloads`")


class Manifest(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Wherever `Rows` may stand, a plain string is short for its `file`."""

    name: Name = ""
    version: int = 1
    description: str = ""
    citation: str = ""
    licence: str = ""
    corpus: Name | None = None  # suites of one corpus share their training data, and so models
    baseline: str | None = None
    format: str | None = None
    columns: str | dict[str, str] | None = None
    encoding: str | None = None
    train: str | Rows | None = None
    valid: str | Rows | None = None
    sets: dict[Name, str | Rows]

    def rows(self, name: str) -> Rows | None:
        found = getattr(self, name) if name in SPLITS else self.sets.get(name)
        return Rows(file=found) if isinstance(found, str) else found


def is_manifest(path: Path) -> bool:
    """Rasa's data is YAML too; a manifest is told by its `sets`."""
    if path.suffix.lower() not in (".yaml", ".yml") or not path.is_file():
        return False
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    before = rb"[{,]\s*" if content.lstrip().startswith(b"{") else rb"(?m)^"
    return re.search(before + rb"""["']?sets["']?\s*:""", content) is not None


def read_manifest(path: Path) -> Manifest:
    from noisebench.formats.yaml_text import load_yaml

    try:
        manifest = msgspec.convert(load_yaml(path), Manifest, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}.") from None
    if CLEAN not in manifest.sets:
        raise InputError(f"{path}: `sets` needs `{CLEAN}`, the test rows without noise.")
    for name in (*SPLITS, CLEAN):
        if (rows := manifest.rows(name)) and rows.noise:
            raise InputError(f"{path}: `{name}` must be a file, not a noise.")
    if reserved := manifest.sets.keys() & SPLITS:
        raise InputError(f"{path}: `{min(reserved)}` belongs beside `sets`, not under it.")
    sets = {CLEAN: manifest.sets[CLEAN]} | manifest.sets
    return msgspec.structs.replace(manifest, name=manifest.name or path.stem, sets=sets)
