"""What `robust` trains on: rows put together anew from the corpus, and then made noisy."""

from collections import defaultdict
from collections.abc import Sequence

from noisebench import noise
from noisebench.models.recipes import ROBUST_NOISE
from noisebench.noise.edits import Edit, apply_edits
from noisebench.noise.randomness import Random, random_for, salt_of
from noisebench.utterance import Utterance

_SWAPPED_SHARE = 0.3  # of slots
_BORROWING_SHARE = 0.1  # of rows, which get a row without slots before or after them
_NOISY_SHARE = 0.9


class Remixer:
    def __init__(self, rows: Sequence[Utterance], seed: int) -> None:
        self.rows, self.seed = rows, seed
        self._spans = [row.spans() for row in rows]
        values: dict[tuple[str | None, str], dict[tuple[str, ...], None]] = defaultdict(dict)
        for row, spans in zip(rows, self._spans, strict=True):
            for kind, start, end in spans:
                values[row.intent, kind][row.tokens[start:end]] = None
        # Each distinct value once, so that rare ones are seen more often than in the corpus.
        self._values = {key: list(found) for key, found in values.items()}
        self._plain = [row.tokens for row in rows if row.tags and set(row.tags) == {"O"}]

    def epoch(self, number: int) -> list[Utterance]:
        salt = salt_of("remix", self.seed, number)
        rows = [self._recombined(n, random_for(row, salt + n)) for n, row in enumerate(self.rows)]
        return noise.perturb(rows, f"{ROBUST_NOISE}:rate={_NOISY_SHARE}", self.seed, copy=number)

    def _recombined(self, number: int, random: Random) -> Utterance:
        row = self.rows[number]
        edits = [
            Edit(start, end, random.choice(self._values[row.intent, kind]))
            for kind, start, end in self._spans[number]
            if random.chance(_SWAPPED_SHARE)
        ]
        if self._plain and random.chance(_BORROWING_SHARE):
            place = random.choice((0, len(row.tokens)))
            edits.append(Edit(place, place, random.choice(self._plain)))
        return apply_edits(row, edits) if edits else row
