"""How a suite was opened. Runs and entries store this, to open it again."""

from pathlib import Path

import msgspec

from noisebench.bundled import DATASETS
from noisebench.errors import InputError, unknown


class Origin(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    bundled: str | None = None
    path: str | None = None
    noises: tuple[str, ...] = ()
    seed: int = 0
    format: str | None = None
    columns: str | dict[str, str] | None = None
    encoding: str | None = None
    only: tuple[str, ...] | None = None  # ids of the rows that a model held out of a single file

    def location(self) -> Path:
        """The manifest, file or folder."""
        if self.bundled is not None:
            if self.bundled not in bundled_names():
                raise unknown("suite", self.bundled, bundled_names())
            return DATASETS / f"{self.bundled}.yaml"
        if self.path is None or not Path(self.path).exists():
            raise InputError(f"The suite's data is no longer at {self.path}.")
        return Path(self.path)


def bundled_names() -> list[str]:
    return sorted(path.stem for path in DATASETS.glob("*.yaml"))
