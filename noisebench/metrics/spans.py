"""The tags of a whole set as two flat arrays, and the slots that they hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from operator import ne

import numpy as np
from numpy.typing import NDArray

from noisebench.utterance import is_tag

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Tags = Sequence[str]


class Unscorable(Exception):
    """Some row has a malformed tag or a wrong length; a slower pass will name it."""


@dataclass(frozen=True)
class Slots:
    """One entry a slot: its row and the number of its type."""

    rows: Ints
    types: Ints


@dataclass(frozen=True)
class TagArrays:
    type_names: list[str]  # the first is "", for O
    lengths: Ints
    in_slot: Flags  # per token, by gold
    tag_right: Flags  # per token
    gold: Slots
    predicted: Slots
    correct: Slots


def tag_arrays(
    gold: Sequence[Tags], predicted: Sequence[Tags], lengths: Sequence[int]
) -> TagArrays:
    """Find every slot by the rule of `utterance.spans_of`, for all rows at once."""
    if not list(map(len, gold)) == list(map(len, predicted)) == lengths:
        raise Unscorable
    sizes = np.array(lengths, np.intp)
    codes: defaultdict[str, int] = defaultdict(count().__next__)
    gold_codes = _encode(gold, codes)
    # Most rows of most models equal their gold, and comparing is far quicker than encoding.
    differs = list(map(ne, gold, predicted))
    predicted_codes = gold_codes.copy()
    changed = np.repeat(np.array(differs, np.bool_), sizes)
    predicted_codes[changed] = _encode(list(compress(predicted, differs)), codes)
    if not all(map(is_tag, codes)):
        raise Unscorable

    type_names = sorted({"", *(tag[2:] for tag in codes)})
    numbers = {name: number for number, name in enumerate(type_names)}
    type_of = np.array([numbers[tag[2:]] for tag in codes], np.int32)
    is_b = np.array([tag[0] == "B" for tag in codes], np.bool_)
    row_of = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    new_row = np.diff(row_of, prepend=np.int32(-1)) != 0

    def slots(tags: NDArray[np.int32]) -> tuple[Ints, Ints, NDArray[np.int32]]:
        """The first token and end of each slot, and the type of each token."""
        types = type_of.take(tags)
        boundary = new_row | is_b.take(tags)
        boundary[1:] |= types[1:] != types[:-1]
        edges = np.append(np.flatnonzero(boundary), len(tags))
        runs = np.flatnonzero(types.take(edges[:-1]))
        return edges.take(runs), edges.take(runs + 1), types

    def described(starts: Ints, types: NDArray[np.int32]) -> Slots:
        return Slots(row_of.take(starts).astype(np.intp), types.take(starts).astype(np.intp))

    gold_starts, gold_ends, gold_types = slots(gold_codes)
    starts, ends, types = slots(predicted_codes)
    end_from = np.zeros(len(types), np.int32)
    end_from[starts] = ends
    exact = end_from.take(gold_starts) == gold_ends
    exact &= types.take(gold_starts) == gold_types.take(gold_starts)
    return TagArrays(
        type_names,
        sizes,
        in_slot=gold_types != 0,
        tag_right=gold_codes == predicted_codes,
        gold=described(gold_starts, gold_types),
        predicted=described(starts, types),
        correct=described(gold_starts.compress(exact), gold_types),
    )


def _encode(rows: Sequence[Tags], codes: defaultdict[str, int]) -> NDArray[np.int32]:
    try:
        return np.fromiter(map(codes.__getitem__, chain.from_iterable(rows)), np.int32)
    except TypeError:
        raise Unscorable from None
