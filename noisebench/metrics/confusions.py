"""What a model answered in place of what."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import msgspec
import numpy as np

from noisebench.metrics.counts import Counts
from noisebench.prediction import Prediction
from noisebench.utterance import Span, spans_of


class Confusion(msgspec.Struct, frozen=True, gc=False):
    """A missed slot has no `predicted`, and an extra one no `gold`.

    The same slot type on both sides means that the slot starts or ends at the wrong token.
    """

    of: Literal["slot", "intent"]
    gold: str | None
    predicted: str | None


Confusions = tuple[Confusion, ...]
SlotPair = tuple[Span | None, Span | None]
# Most rows keep their tags from set to set, and from model to model.
_spans = lru_cache(maxsize=2**14)(spans_of)


def confusions(counts: Counts, predictions: Sequence[Prediction]) -> dict[int, Confusions]:
    """The confusions of every row that `counts` scores as wrong, by the row's position."""
    found: dict[int, Confusions] = {}
    for row in np.flatnonzero(counts.has_slots & ~counts.slots_right).tolist():
        found[row] = tuple(
            Confusion("slot", gold.type if gold else None, guess.type if guess else None)
            for gold, guess in wrong_slots(counts.gold[row].tags or (), predictions[row])
        )
    for row in np.flatnonzero(counts.has_intent & ~counts.intent_right).tolist():
        confusion = Confusion("intent", counts.gold[row].intent, predictions[row].intent)
        found[row] = (*found.get(row, ()), confusion)
    return found


def wrong_slots(tags: tuple[str, ...], prediction: Prediction) -> list[SlotPair]:
    """Each gold slot that was not found, with the wrong slot that overlaps it most; then the rest.

    No slot is in two pairs, so the pairs add up to the false negatives and false positives of F1.
    """
    gold, predicted = _spans(tags), _spans(prediction.tags or ())
    extra = [span for span in predicted if span not in gold]
    pairs: list[SlotPair] = []
    for span in gold:
        if span not in predicted:
            best, most = None, 0
            for guess in extra:
                if (shared := min(span.end, guess.end) - max(span.start, guess.start)) > most:
                    best, most = guess, shared
            if best:
                extra.remove(best)
            pairs.append((span, best))
    extra += [Span(slot_type, 0, 0) for slot_type in prediction.strays]
    return pairs + [(None, guess) for guess in extra]
