"""Where the data that ships with noisebench lives, and where downloads are kept."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds both folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent
DATASETS = _ROOT / "datasets"
LEADERBOARDS = _ROOT / "leaderboards"


def cache_folder() -> Path:
    """`NOISEBENCH_CACHE`, or else `noisebench` in the user's cache folder."""
    if chosen := os.environ.get("NOISEBENCH_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "noisebench"
