"""Run any model over one file of utterances."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from noisebench import formats
from noisebench.adapters import open_model
from noisebench.adapters.stamps import stamp
from noisebench.bundled import cache_folder
from noisebench.console import say
from noisebench.errors import InputError
from noisebench.files import StrPath
from noisebench.formats.registry import by_extension, named
from noisebench.prediction import Prediction
from noisebench.runs.collect import Collected, collect
from noisebench.runs.sampling import spread
from noisebench.utterance import Utterance


def predict(
    model: object,
    source: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    to: str | None = None,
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
    if to is not None:
        to = named(to).name
    if target.is_dir() and to != "seq":
        raise InputError(f"{output} is a folder; give a file name to write to.")
    if target.resolve() == Path(source).resolve():
        raise InputError(f"{output} is the input; write the predictions to another file.")
    rows = formats.read(source, format, columns=columns, encoding=encoding)
    rows = spread(rows, sample)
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
    _write(rows, collected.predictions[str(source)], target, to)
    journal.unlink(missing_ok=True)
    return collected


def _write(
    rows: Sequence[Utterance], predictions: Sequence[Prediction], target: Path, to: str | None
) -> None:
    """Prediction lines, or in another format the utterances with the predicted labels."""
    chosen = named(to) if to else by_extension(target)
    if chosen is None or chosen.name == "jsonl" or (not to and chosen.name in ("json", "text")):
        formats.write_predictions(predictions, target)
        return
    labelled = (
        replace(row, tags=found.tags, intent=found.intent)
        for row, found in zip(rows, predictions, strict=True)
    )
    formats.write(labelled, target, chosen.name)
    if strays := sum(len(found.strays) for found in predictions):
        say(f"Left out {strays:,} predicted slots that fit no token; only .jsonl holds those.")


def _training_rows(suite: StrPath) -> Sequence[Utterance]:
    from noisebench.suites import load_suite

    return load_suite(suite).training_split()[0]
