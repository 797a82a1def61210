"""Find the clean row behind each noisy one."""

from collections.abc import Sequence

from noisebench.errors import InputError
from noisebench.utterance import Utterance

# How far a row may stray from its source's line, beyond the difference in the files' lengths.
DRIFT = 24
MAX_COMPARISONS = 60_000_000


def sources_of(noisy: Sequence[Utterance], clean: Sequence[Utterance]) -> list[Utterance | None]:
    """By `source` if any row has one, and else by an alignment that keeps the order."""
    if any(row.source is not None for row in noisy):
        by_id = {row.id: row for row in clean}
        found = [None if row.source is None else by_id.get(row.source) for row in noisy]
        if not any(found):
            raise InputError("No noisy row's `source` is the id of a clean row.")
        return found
    return _align(noisy, clean) if noisy else []


def _align(noisy: Sequence[Utterance], clean: Sequence[Utterance]) -> list[Utterance | None]:
    """The one-to-one pairing, in order, with the greatest total text similarity."""
    import numpy as np
    from rapidfuzz import fuzz, process

    before = DRIFT + max(0, len(noisy) - len(clean))
    after = DRIFT + max(0, len(clean) - len(noisy))
    if len(noisy) * min(len(clean), before + after) > MAX_COMPARISONS:
        raise InputError(
            f"{len(noisy):,} noisy and {len(clean):,} clean rows are too many to pair by their "
            "text. Give each noisy row a `source`: the id of its clean row."
        )
    clean_texts = [" ".join(row.tokens).casefold() for row in clean]
    # best[j]: the best total of the noisy rows so far, using the first j clean rows.
    best, reached, steps = np.zeros(len(clean) + 1), 0, []
    for index, row in enumerate(noisy):
        low, high = max(0, index - before), min(len(clean), index + after + 1)
        best[reached : high + 1], reached = best[reached], high
        text = " ".join(row.tokens).casefold()
        similarity = process.cdist([text], clean_texts[low:high], scorer=fuzz.token_set_ratio)[0]
        paired, unpaired = best[low:high] + similarity, best[low + 1 : high + 1].copy()
        totals = np.maximum.accumulate(np.maximum(paired, unpaired))
        best[low + 1 : high + 1] = totals
        steps.append((low, (totals == paired) & (totals > unpaired), totals == unpaired))

    sources: list[Utterance | None] = [None] * len(noisy)
    end = len(clean)
    for index in reversed(range(len(noisy))):
        low, takes, passes = steps[index]
        end = min(end, low + len(takes))
        while end > low and not (takes[end - low - 1] or passes[end - low - 1]):
            end -= 1
        if end > low and takes[end - low - 1]:
            end -= 1
            sources[index] = clean[end]
    return sources
