"""Hash-checked downloads, from GitHub or a mirror, kept in the cache."""

import hashlib
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from noisebench.bundled import cache_folder
from noisebench.console import progress
from noisebench.errors import SetupError
from noisebench.suites.manifest import Download

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 30


def fetch(downloads: Sequence[Download]) -> list[dict[str, Path]]:
    """For each download, its files by name."""
    missing = [
        (f"{download.github}/{name}", sha256)
        for download in downloads
        for name, sha256 in download.sha256.items()
        if not _is_cached(sha256)
    ]
    if missing:
        with progress("Downloading", len(missing)) as advance:
            for path, sha256 in missing:
                _retrieve(path, sha256)
                advance(1)
    return [{name: _cached(sha256) for name, sha256 in one.sha256.items()} for one in downloads]


def _cached(sha256: str) -> Path:
    return cache_folder() / "downloads" / sha256


def _is_cached(sha256: str) -> bool:
    path = _cached(sha256)
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256


def _retrieve(path: str, sha256: str) -> None:
    import pooch

    base = os.environ.get("NOISEBENCH_MIRROR", "").removeprefix("file://").rstrip("/") or GITHUB
    address, target = f"{base}/{path}", _cached(sha256)
    shown = re.sub("(?<=://)[^/]*@", "", address)  # a mirror's address may hold a password
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS) if "://" in base else _copy
    target.parent.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel("ERROR")
    try:
        pooch.retrieve(address, sha256, target.name, target.parent, downloader=downloader)
    except OSError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP status {status}" if status else error.strerror or "no connection"
        raise SetupError(
            f"Cannot fetch {shown} ({cause}). This suite's data is downloaded on first use. "
            "Without a network, set NOISEBENCH_MIRROR to a folder or URL that holds the files as "
            f"<owner>/<repo>/<commit>/<path>, the way that {GITHUB} does."
        ) from None
    except ValueError:
        raise SetupError(
            f"{shown} is corrupt: its SHA-256 hash is not {sha256}. It was not kept. "
            "Try again, or replace the file in your mirror."
        ) from None


def _copy(source: str, target: str, _: object) -> None:
    shutil.copyfile(Path(source).expanduser(), target)
