"""Run any model over one file of utterances."""

from collections.abc import Sequence
from pathlib import Path

from noisebench import formats
from noisebench.adapters import open_model
from noisebench.adapters.stamps import stamp
from noisebench.bundled import cache_folder
from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.runs.collect import Collected, collect
from noisebench.utterance import Utterance


def predict(
    model: object,
    source: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    columns: str | None = None,
    encoding: str | None = None,
    sample: int | None = None,
    train: StrPath | None = None,
    timeout: float | None = None,
    device: str = "auto",
    batch_size: int | None = None,
    concurrency: int | None = None,
) -> Collected:
    """Write the model's predictions for `source` to `output`. A killed call resumes if repeated."""
    target = Path(output)
    if target.is_dir():
        raise InputError(f"{output} is a folder; give a file name to write to.")
    if target.resolve() == Path(source).resolve():
        raise InputError(f"{output} is the input; write the predictions to another file.")
    if sample is not None and sample < 1:
        raise InputError("--sample must be 1 or more.")
    rows = formats.read(source, format, columns=columns, encoding=encoding)
    if sample is not None and sample < len(rows):
        rows = [rows[step * len(rows) // sample] for step in range(sample)]
    journal = cache_folder() / "journals" / f"{stamp(target.resolve())}.jsonl"
    with open_model(
        model,
        timeout=timeout,
        device=device,
        examples=None if train is None else lambda: _training_rows(train),
        batch_size=batch_size,
        concurrency=concurrency,
    ) as adapter:
        collected = collect(
            adapter, {str(source): rows}, journal=journal, sampled=sample is not None
        )
    formats.write_predictions(collected.predictions[str(source)], target)
    journal.unlink(missing_ok=True)
    return collected


def _training_rows(suite: StrPath) -> Sequence[Utterance]:
    from noisebench.suites import load_suite

    return load_suite(suite).training_split()[0]
