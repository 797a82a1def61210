"""The formats, and how a file's name and shape choose one."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from noisebench.errors import unknown
from noisebench.files import StrPath


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    description: str

    @property
    def module(self) -> ModuleType:
        return import_module(f"noisebench.formats.{self.name}")


FORMATS = {
    "jsonl": Format("jsonl", (".jsonl",), "noisebench's JSON Lines"),
    "seq": Format("seq", (), "A folder of seq.in, seq.out and label"),
}


def named(name: str) -> Format:
    if name not in FORMATS:
        raise unknown("format", name, FORMATS)
    return FORMATS[name]


def detect(path: StrPath) -> str:
    return "seq" if Path(path).is_dir() else "jsonl"


def is_data_file(path: StrPath) -> bool:
    """Whether some format has this extension."""
    return any(Path(path).suffix.lower() in format.extensions for format in FORMATS.values())
