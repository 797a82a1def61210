"""Published sets: their rows, and the pairing of noisy rows with their clean sources."""

from collections.abc import Sequence

from msgspec.structs import replace

from noisebench.metrics.pairing import sources_of
from noisebench.suites.downloads import fetch
from noisebench.suites.manifest import Download
from noisebench.utterance import Utterance


def downloaded_rows(downloads: Sequence[Download]) -> list[Utterance]:
    """Ids are line numbers, after the domain where there is one."""
    from noisebench.formats.seq import read_files

    rows = []
    for download, files in zip(downloads, fetch(downloads), strict=True):
        left_out = download.left_out_lines()
        part = read_files(files["seq.in"], files.get("seq.out"), files.get("label"), left_out)
        if domain := download.domain:
            part = [replace(row, id=f"{domain}-{row.id}", meta={"domain": domain}) for row in part]
        rows += part
    return rows


def paired(noisy: Sequence[Utterance], clean: Sequence[Utterance]) -> list[Utterance]:
    """Give each noisy row its source's id, and its intent if it has none. Domains pair apart."""
    sources: dict[str, Utterance | None] = {}
    for domain in dict.fromkeys(map(_domain, noisy)):
        rows = [replace(row, source=None) for row in noisy if _domain(row) == domain]
        candidates = [row for row in clean if domain in (None, _domain(row))]
        sources.update(zip((row.id for row in rows), sources_of(rows, candidates), strict=True))
    return [
        replace(row, id=source.id, source=source.id, intent=row.intent or source.intent)
        if (source := sources[row.id])
        else replace(row, id=f"unpaired-{row.id}", source=None)
        for row in noisy
    ]


def _domain(row: Utterance) -> object:
    return row.meta.get("domain") if row.meta else None
