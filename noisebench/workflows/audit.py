"""Audit a file, a folder or a suite."""

from pathlib import Path

from noisebench import formats
from noisebench.files import StrPath
from noisebench.metrics.across import CLEAN
from noisebench.metrics.audit import TRAIN, Audit, audit_sets
from noisebench.suites import load_suite


def audit(
    source: StrPath,
    *,
    format: str | None = None,
    columns: formats.Columns = None,
    encoding: str | None = None,
) -> Audit:
    """Find broken rows and tags, duplicates, conflicts, leaks, unseen labels and missed slots.

    Generated sets are left out, since their labels are those of the clean set.
    """
    suite = load_suite(source, format=format, columns=columns, encoding=encoding)
    names = (TRAIN, "valid", *suite.manifest.sets)
    parts = {name: part for name in names if (part := suite.manifest.rows(name)) and not part.noise}
    with formats.tolerating() as problems:
        clean = {TRAIN: suite.train, "valid": suite.valid, CLEAN: suite.clean}
        noisy = {name: suite.sets[name] for name in parts if name not in clean}
    unreadable = {
        name: [str(found) for found in dict.fromkeys(problems) if _is_in(found.file, part.file)]
        for name, part in parts.items()
        if part.file
    }
    clean = {name: rows for name, rows in clean.items() if name in parts}
    return audit_sets(suite.name, clean, noisy, unreadable)


def _is_in(file: str, part: str) -> bool:
    """Whether this is the file that a manifest calls `part`, or lies in the folder so called."""
    named = Path(part).parts
    return any(path.parts[-len(named) :] == named for path in (Path(file), Path(file).parent))
