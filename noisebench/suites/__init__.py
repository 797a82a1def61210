"""From a manifest, or a user's own files, to train, valid, clean and noisy sets."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.suites.manifest import is_manifest, read_manifest
from noisebench.suites.origin import Origin, bundled_names
from noisebench.suites.own import manifest_for, with_noises
from noisebench.suites.suite import Suite

__all__ = ["Origin", "Suite", "bundled_names", "load_suite", "reopen"]


def load_suite(
    name: StrPath,
    *,
    noises: Sequence[str] = (),
    seed: int = 0,
    format: str | None = None,
    columns: str | Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Suite:
    """Open a bundled suite, a manifest, or your own labelled file or folder.

    `noises` makes one noisy set per spec, in place of the suite's own. Data is read on first use.
    """
    if isinstance(noises, str):
        noises = [noises]
    if isinstance(name, str) and name in bundled_names():
        if seed and not noises:
            raise InputError(f"The sets of {name} are fixed; a seed applies only with --noise.")
        return reopen(Origin(bundled=name, noises=tuple(noises), seed=seed))
    if not Path(name).exists():
        raise InputError(
            f"{name} is not a file, a folder or a bundled suite ({', '.join(bundled_names())})."
        )
    origin = Origin(
        path=str(Path(name).resolve()),
        noises=tuple(noises),
        seed=seed,
        format=format,
        columns=columns if columns is None or isinstance(columns, str) else dict(columns),
        encoding=encoding,
    )
    return reopen(origin)


def reopen(origin: Origin) -> Suite:
    """The suite that a run or an entry was made on, as its files are today."""
    path = origin.location()
    if origin.bundled or is_manifest(path):
        manifest, folder = read_manifest(path), path.parent
    else:
        manifest, folder = manifest_for(path)
    if origin.noises or len(manifest.sets) == 1:
        manifest = with_noises(manifest, origin.noises)
    # A bundled name always means the bundled sets, so that its leaderboard can be trusted.
    if manifest.name in bundled_names() and (origin.noises or not origin.bundled):
        manifest = msgspec.structs.replace(manifest, name=f"{manifest.name}-own")
    return Suite(manifest, folder, origin)
