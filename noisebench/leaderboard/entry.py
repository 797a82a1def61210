"""`entry.json`: what a model scored on a suite, and what made it. It holds no utterance text."""

from collections.abc import Iterable
from math import isnan, nan
from pathlib import Path

import msgspec

from noisebench.files import read_record
from noisebench.metrics.scores import MainScores, Totals
from noisebench.provenance import Provenance
from noisebench.suites.manifest import Name
from noisebench.suites.origin import Origin

FORMAT_VERSION = 1
ENTRY_FILE = "entry.json"
_RESAMPLE_UNITS = 100_000


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    """Scores are means over seeds. R_NRM and ρ are not stored: they follow from two entries."""

    format_version: int = FORMAT_VERSION
    name: str
    suite: Name
    signature: str
    origin: Origin  # its path is relative to the entry's folder
    baseline: str | None
    seeds: list[int | None]
    trained_on: list[str]
    runs: list[Provenance]
    overall: MainScores
    by_seed: list[MainScores]
    sets: dict[str, Totals]
    levels: dict[str, str | None]
    # The overall score on each bootstrap resample, so that two entries can be tested against each
    # other without their data.
    resamples: str


def read_entry(folder: Path) -> Entry:
    return read_record(folder / ENTRY_FILE, Entry, FORMAT_VERSION)


def packed(resamples: Iterable[float]) -> str:
    return " ".join("-" if isnan(x) else str(round(x * _RESAMPLE_UNITS)) for x in resamples)


def unpacked(resamples: str) -> list[float]:
    return [int(x) / _RESAMPLE_UNITS if x.isdecimal() else nan for x in resamples.split()]
