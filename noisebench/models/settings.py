"""The sizes of each backbone, and the two schedules: the papers' settings, and a fast one."""

from collections.abc import Sequence

import msgspec

from noisebench.errors import unknown
from noisebench.models.architecture import Architecture
from noisebench.models.recipes import PRETRAINED_ENCODERS, Recipe
from noisebench.utterance import Utterance

SCHEDULES = ("fast", "paper")
_LARGE_CORPUS = 10_000  # rows; BJAT gives SNIPS twice the sizes of ATIS, by the amount of data


class Schedule(msgspec.Struct, frozen=True, kw_only=True):
    epochs: int
    batch_size: int
    learning_rate: float
    pretrained_rate: float = 5e-5  # for a transformer's own weights
    decays: bool = False  # a short warm-up, then a straight line to zero
    epsilon: float  # the size of the attack, unless the recipe gives one
    beta: float = 1e-8

    def factor(self, done: float) -> float:
        """What the learning rates are multiplied by, when this share of the steps is done."""
        return min(done / 0.05, (1 - done) / 0.95) if self.decays else 1.0


def architecture_for(backbone: str, training_rows: int) -> Architecture:
    if backbone in ("bilstm", "bert-bilstm"):
        return Architecture(encoder="bilstm", pretrained=backbone in PRETRAINED_ENCODERS)
    if backbone in PRETRAINED_ENCODERS:
        return Architecture(encoder="linear", pretrained=True, dropout=0.1)
    size, character_size = (128, 50) if training_rows >= _LARGE_CORPUS else (64, 30)
    return Architecture(
        encoder="attention" if backbone == "ac" else "pooling",
        word_size=size,
        character_size=character_size,
        character_filters=size,
        hidden_size=size,
        normalised=True,
    )


def distinct(rows: Sequence[Utterance]) -> list[Utterance]:
    """The rows without repeats, which the fast schedule skips."""
    return list({(row.tokens, row.tags, row.intent): row for row in rows}.values())


def schedule_for(name: str, recipe: Recipe, rows: Sequence[Utterance]) -> Schedule:
    if name not in SCHEDULES:
        raise unknown("schedule", name, SCHEDULES)
    return _paper(recipe.backbone) if name == "paper" else _fast(recipe.backbone, rows)


def _paper(backbone: str) -> Schedule:
    if backbone in ("bilstm", "bert-bilstm"):
        return Schedule(epochs=12, batch_size=64, learning_rate=1e-3, epsilon=0.3)
    if backbone in ("ac", "mc"):
        return Schedule(epochs=80, batch_size=16, learning_rate=1e-3, epsilon=0.08)
    return Schedule(epochs=30, batch_size=128, learning_rate=5e-5, epsilon=0.008)


def _fast(backbone: str, rows: Sequence[Utterance]) -> Schedule:
    tokens = sum(len(row.tokens) for row in rows)
    batch_size = 8 if len(rows) < 500 else 16 if len(rows) < 2000 else 32
    if backbone in PRETRAINED_ENCODERS:
        epochs = _between(2, 200_000 / max(tokens, 1), 20)
        return Schedule(
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=2e-3,
            pretrained_rate=1e-4,
            decays=True,
            epsilon=_paper(backbone).epsilon,
        )
    if len(rows) >= _LARGE_CORPUS:
        batch_size = 64
    # A large corpus gets a budget of tokens, and a tiny one enough steps to learn at all.
    epochs = _between(4, 1_200_000 / max(tokens, 1), 12)
    epochs = _between(epochs, 300 * batch_size / len(rows), 40)
    epsilon = _paper(backbone).epsilon
    return Schedule(
        epochs=epochs, batch_size=batch_size, learning_rate=1e-2, decays=True, epsilon=epsilon
    )


def _between(least: int, value: float, most: int) -> int:
    return min(max(least, round(value)), most)
