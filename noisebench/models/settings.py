"""The sizes of each backbone, and the two schedules: the papers' settings, and a fast one."""

from collections.abc import Sequence

import msgspec

from noisebench.errors import InputError, unknown
from noisebench.models.architecture import Architecture
from noisebench.models.recipes import PRETRAINED_ENCODERS, ROBUST, Recipe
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
    resting_share: float = 0  # of the epochs: the first, in which a paired transformer rests

    @property
    def resting_epochs(self) -> int:
        return min(round(self.resting_share * self.epochs), self.epochs - 1)

    def factor(self, epochs_done: float) -> float:
        """What the learning rates are multiplied by. They start afresh when a transformer wakes."""
        if not self.decays:
            return 1.0
        rest = self.resting_epochs
        start, end = (0, rest) if epochs_done < rest else (rest, self.epochs)
        done = (epochs_done - start) / (end - start)
        return min(done / 0.05, (1 - done) / 0.95)


def architecture_for(backbone: str, training_rows: int) -> Architecture:
    if backbone in ROBUST:
        return Architecture(
            encoder="bilstm",
            pretrained=backbone in PRETRAINED_ENCODERS,
            feature_size=64,
            hidden_size=192,
            dropout=0.3,
        )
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
    if recipe.backbone in ROBUST:
        if name == "paper":
            raise InputError(f"{recipe.backbone} is from no paper, and has only the fast schedule.")
        return _robust(recipe.backbone, rows)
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


def _robust(backbone: str, rows: Sequence[Utterance]) -> Schedule:
    tokens, plain = max(sum(len(row.tokens) for row in rows), 1), _fast("bilstm", rows)
    epochs = max(_between(5, 2_400_000 / tokens, 25), plain.epochs)
    alone = msgspec.structs.replace(plain, epochs=epochs, learning_rate=5e-3)
    if backbone not in PRETRAINED_ENCODERS:
        return alone
    # Learning to read through noise takes many epochs, which are cheap without the transformer.
    resting, joint = round(0.6 * epochs), _between(2, 450_000 / tokens, 6)
    return msgspec.structs.replace(
        alone,
        epochs=resting + joint,
        resting_share=resting / (resting + joint),
        batch_size=min(plain.batch_size, 32),
        learning_rate=3e-3,
        pretrained_rate=1.5e-4,
    )


def _between(least: int, value: float, most: int) -> int:
    return min(max(least, round(value)), most)
