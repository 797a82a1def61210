"""Pure functions from gold and predictions to counts, and from counts to scores."""

from collections.abc import Iterable
from typing import Any

from noisebench.metrics.scores import Scores
from noisebench.metrics.training import TrainingFacts
from noisebench.utterance import Utterance

# Part of every signature. Raise it whenever the same predictions would get another score.
SCORER_VERSION = 1


def score(
    gold: Iterable[Any],
    predicted: Iterable[Any],
    *,
    train: Iterable[Utterance] | None = None,
    intervals: bool = False,
) -> Scores:
    """Score one set.

    Each side holds utterances or predictions, their JSON as dicts, or plain lists of tags. Rows
    pair by id where both sides have ids, and otherwise by position. `train` adds the groups of
    rare and unseen words; `intervals` adds 95% bootstrap intervals.
    """
    # These import numpy, which printing a leaderboard does without.
    from noisebench.metrics.bootstrap import Resampler, intervals_of, source_keys
    from noisebench.metrics.counts import count
    from noisebench.metrics.matching import match

    utterances, predictions = match(gold, predicted)
    counts = count(utterances, predictions)
    scores = counts.scores(None if train is None else TrainingFacts.of(train))
    if intervals:
        keys = source_keys(utterances)
        scores.intervals = intervals_of(Resampler(keys).resample(keys, counts))
    return scores
