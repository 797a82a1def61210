"""The tags of a whole set as two flat arrays, and the slots that they hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import compress, count
from operator import iadd, itemgetter, ne

import numpy as np
from numpy.typing import NDArray

from noisebench.utterance import is_tag

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Tags = Sequence[str]
_ROWS_IN_CACHE = 256


class Unscorable(Exception):
    """Some row has a malformed tag or a wrong length; a slower pass will name it."""


@dataclass(frozen=True)
class Slots:
    """One entry a slot: its row and the number of its type."""

    rows: NDArray[np.integer]
    types: NDArray[np.integer]


@dataclass(frozen=True)
class TagArrays:
    type_names: list[str]  # the first is "", for O
    lengths: Ints
    in_slot: Flags  # per token, by gold
    tag_right: Flags  # per token
    gold: Slots
    predicted: Slots
    correct: Slots


def tag_arrays(gold: Sequence[Tags], predicted: Sequence[Tags], lengths: list[int]) -> TagArrays:
    """Find every slot by the rule of `utterance.spans_of`, for all rows at once."""
    sizes = np.array(lengths, np.intp)
    codes, gold_codes, predicted_codes = _encode(gold, predicted, lengths, sizes)
    type_names = sorted({"", *(tag[2:] for tag in codes)})
    numbers = {name: number for number, name in enumerate(type_names)}
    # Narrow arrays keep the work in the processor's cache.
    type_of = np.array([numbers[tag[2:]] for tag in codes], np.min_scalar_type(len(numbers)))
    is_b = np.array([tag[0] == "B" for tag in codes], np.bool_)
    row_of = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    new_row = np.ones(len(row_of), np.bool_)
    new_row[1:] = row_of[1:] != row_of[:-1]

    def layout(tags: NDArray[np.int32]) -> tuple[NDArray[np.integer], Flags]:
        """Each token's slot type, and whether it starts a slot or a run of O."""
        types, boundary = type_of[tags], new_row | is_b[tags]
        boundary[1:] |= types[1:] != types[:-1]
        return types, boundary

    def slots(starts: Ints, types: NDArray[np.integer]) -> Slots:
        return Slots(row_of.take(starts), types.take(starts))

    gold_types, gold_boundary = layout(gold_codes)
    types, boundary = layout(predicted_codes)
    in_slot = gold_types != 0
    # A gold slot is found unless one of its tokens differs in type, in starting or in ending.
    moved = gold_boundary != boundary
    flawed = moved | (gold_types != types)
    flawed[:-1] |= moved[1:]
    starts = np.flatnonzero(gold_boundary & in_slot)
    found = np.ones(len(starts), np.bool_)
    found[np.searchsorted(starts, np.flatnonzero(flawed & in_slot), side="right") - 1] = False
    return TagArrays(
        type_names,
        sizes,
        in_slot,
        tag_right=gold_codes == predicted_codes,
        gold=slots(starts, gold_types),
        predicted=slots(np.flatnonzero(boundary & (types != 0)), types),
        correct=slots(starts.compress(found), gold_types),
    )


def _encode(
    gold: Sequence[Tags], predicted: Sequence[Tags], lengths: list[int], sizes: Ints
) -> tuple[list[str], NDArray[np.int32], NDArray[np.int32]]:
    """The distinct tags, and each side as indexes into them."""
    # A character a tag: joining strings is Python's quickest way to build an array.
    letters: defaultdict[str, str] = defaultdict(map(chr, count()).__next__)

    def spelled(rows: Iterable[Tags]) -> str:
        tags: list[str] = reduce(iadd, rows, [])
        return "".join(itemgetter(*tags)(letters)) if tags else ""

    def array(parts: list[str]) -> NDArray[np.int32]:
        return np.frombuffer("".join(parts).encode("utf-32-le", "surrogatepass"), "<i4")

    gold_parts, changed_parts, differs = [], [], bytearray()
    for start in range(0, len(gold), _ROWS_IN_CACHE):
        chunk = slice(start, start + _ROWS_IN_CACHE)
        expected, found = gold[chunk], predicted[chunk]
        if not list(map(len, expected)) == list(map(len, found)) == lengths[chunk]:
            raise Unscorable
        # Most rows of most models equal their gold, and comparing is far quicker than encoding.
        unequal = bytes(map(ne, expected, found))
        differs += unequal
        try:
            gold_parts.append(spelled(expected))
            changed_parts.append(spelled(compress(found, unequal)))
        except TypeError:
            raise Unscorable from None
    if not all(map(is_tag, letters)):
        raise Unscorable
    gold_codes = array(gold_parts)
    predicted_codes = gold_codes.copy()
    predicted_codes[np.repeat(np.frombuffer(differs, np.bool_), sizes)] = array(changed_parts)
    return list(letters), gold_codes, predicted_codes
