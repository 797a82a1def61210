"""Score a file of predictions against a file of gold."""

from functools import partial
from pathlib import Path

from noisebench import formats
from noisebench.errors import InputError
from noisebench.metrics import score
from noisebench.metrics.scores import Scores


def score_files(
    gold: Path,
    predictions: Path | None,
    *,
    train: Path | None = None,
    format: str | None = None,
    columns: str | None = None,
    encoding: str | None = None,
) -> Scores:
    """Without `predictions`, `gold` holds both in its last two columns, as for conlleval."""
    read = partial(formats.read, format=format, columns=columns, encoding=encoding)
    if predictions is None:
        expected, found = formats.read_conlleval(gold, encoding=encoding)
    else:
        expected = read(gold)
        if predictions.suffix == gold.suffix:  # a file like the gold one is read like it
            found = formats.read_predictions(
                predictions, format, columns=columns, encoding=encoding
            )
        else:
            found = formats.read_predictions(predictions)
    training = read(train) if train else None
    try:
        return score(expected, found, train=training, intervals=True)
    except InputError as error:
        raise InputError(f"{predictions or gold}: {error}") from None
