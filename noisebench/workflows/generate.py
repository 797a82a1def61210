"""Stream a file through noise into another file, and measure what the noise did."""

from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import NamedTuple

from noisebench import formats
from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.metrics.damage import DamageTally
from noisebench.metrics.scores import Result
from noisebench.noise import Spec, parse
from noisebench.utterance import Utterance

MAX_COPIES = 1000


class Change(NamedTuple):
    clean: Utterance
    noisy: Utterance


class Generated(Result, kw_only=True):
    noise: str
    rows: int  # written, over all copies
    changed: int
    unchanged: int  # the noise found nothing to change in them, or its rate passed them by
    slots_lost: int  # only `tts-asr` loses any
    d_cs: float | None
    d_sem: float | None
    inserted: float | None
    preview: list[Change]


def _pairs(rows: Iterator[Utterance], spec: Spec, seed: int, copies: int) -> Iterator[Change]:
    """Each row with its copies in turn. The input is read once, so it may be a pipe."""
    sources, *feeds = tee(rows, copies + 1)
    streams = [spec.stream(feed, seed, copy) for copy, feed in enumerate(feeds)]
    for clean, *noisy in zip(sources, *streams, strict=True):
        for row in noisy:
            yield Change(clean, row)


def generate(
    source: StrPath,
    noise: str,
    output: StrPath | None = None,
    *,
    seed: int = 0,
    copies: int = 1,
    to: str | None = None,
    format: str | None = None,
    columns: formats.Columns = None,
    encoding: str | None = None,
    preview: int = 0,
) -> Generated:
    """Write `copies` noisy rows for each row of `source`, and keep the first `preview` changes.

    With no `output`, it stops as soon as it has those.
    """
    spec = parse(noise)
    if not 1 <= copies <= MAX_COPIES:
        raise InputError(f"The number of copies must be from 1 to {MAX_COPIES}, not {copies}.")
    if output is not None and Path(output).exists() and Path(output).samefile(source):
        raise InputError(f"{output} is the input; writing there would lose the clean rows.")
    rows = formats.stream(source, format, columns=columns, encoding=encoding)
    tally, shown, changed, slots_lost = DamageTally(), list[Change](), 0, 0

    def measured() -> Iterator[Utterance]:
        nonlocal changed, slots_lost
        for change in _pairs(rows, spec, seed, copies):
            clean, noisy = change
            tally.add(clean, noisy)
            if noisy.tokens != clean.tokens:
                changed += 1
                if noisy.tags != clean.tags:
                    slots_lost += max(len(clean.spans()) - len(noisy.spans()), 0)
                if len(shown) < preview:
                    shown.append(change)
            yield noisy

    if output is None:
        any(len(shown) >= preview for _ in measured())
    else:
        formats.write(measured(), output, to, like=rows)
    damage = tally.result()
    return Generated(
        noise=str(spec),
        rows=damage.pairs,
        changed=changed,
        unchanged=damage.pairs - changed,
        slots_lost=slots_lost,
        d_cs=damage.d_cs,
        d_sem=damage.d_sem,
        inserted=damage.inserted,
        preview=shown,
    )
