"""Specs such as `typos:rate=0.5,target=slots+append-irr`, and running them over rows."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast, get_args

from msgspec.structs import replace

from noisebench.errors import InputError, unknown
from noisebench.noise.edits import MAX_TOKENS, apply_edits
from noisebench.noise.randomness import random_for, salt_of
from noisebench.noise.registry import (
    COMPOUND_NOISES,
    CORPUS_NOISES,
    ROW_NOISES,
    Level,
    Noise,
    Settings,
    Target,
    find,
)
from noisebench.utterance import Utterance

# A chain may lengthen a row at every step.
MAX_CHAIN = 12


class Step(NamedTuple):
    noise: Noise
    settings: Settings

    def __str__(self) -> str:
        noise, settings = self
        parts = [settings.options[noise.argument]] if noise.argument else []
        if settings.rate != noise.rate:
            parts.append(f"rate={settings.rate!r}".removesuffix(".0"))
        if noise.target and settings.target != noise.target:
            parts.append(f"target={settings.target}")
        parts += [
            f"{key}={value}"
            for key, value in settings.options.items()
            if key != noise.argument and value != noise.options[key]
        ]
        return f"{noise.name}:{','.join(parts)}" if parts else noise.name

    def run(self, rows: Iterable[Utterance], seed: int, copy: int) -> Iterator[Utterance]:
        name, settings = self.noise.name, self.settings
        salt = salt_of(name, seed, copy)
        if settings.rate == 0:
            return (apply_edits(row, {}) for row in rows)
        if name in CORPUS_NOISES:
            proposed = CORPUS_NOISES[name](((row, random_for(row, salt)) for row in rows), settings)
            return (apply_edits(row, edits) for row, edits in proposed)
        if name in COMPOUND_NOISES:
            return (COMPOUND_NOISES[name](row, random_for(row, salt), settings) for row in rows)
        propose = ROW_NOISES[name]
        return (apply_edits(row, propose(row, random_for(row, salt), settings)) for row in rows)


class Spec(NamedTuple):
    """A chain of noises with their settings. `str()` gives its shortest spelling."""

    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return "+".join(map(str, self.steps))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(step.noise.name for step in self.steps)

    @property
    def level(self) -> Level:
        levels = {step.noise.level for step in self.steps}
        return levels.pop() if len(levels) == 1 else "mixed"

    @property
    def keeps_length(self) -> bool:
        return all(step.noise.keeps_length for step in self.steps)

    def with_rate(self, rate: float) -> str:
        """This spec, with every noise at `rate`."""
        rate = _rate(str(rate), str(self))
        return "+".join(str(Step(noise, replace(old, rate=rate))) for noise, old in self.steps)

    def stream(
        self, utterances: Iterable[Utterance], seed: int = 0, copy: int = 0
    ) -> Iterator[Utterance]:
        """One noisy row for each row, made as it is asked for."""
        rows = _numbered(utterances, copy)
        for step in self.steps:
            rows = step.run(rows, seed, copy)
        return rows


def _numbered(rows: Iterable[Utterance], copy: int) -> Iterator[Utterance]:
    """The rows, under the ids of this copy."""
    for row in rows:
        if not isinstance(row, Utterance):
            raise InputError(f"Noise takes Utterance objects, as `read` gives; not {row!r:.60}.")
        size = len(row.tokens)
        if size > MAX_TOKENS:
            raise InputError(f"Row {row.id} has {size:,} tokens; noise takes up to {MAX_TOKENS:,}.")
        if row.tags is not None and len(row.tags) != size:
            raise InputError(f"Row {row.id} has {size} tokens but {len(row.tags)} tags.")
        if not copy:
            yield row
        elif row.source is None:
            yield replace(row, id=f"{row.id}~{copy}", source=row.id)
        else:  # a noisy file may hold "7~1" already
            yield replace(row, id=f"{row.id}~{copy}.{row.digest() % 16**6:06x}")


def _rate(value: str, spec: str) -> float:
    try:
        if 0 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise InputError(f"In {spec!r}, the rate must be a number from 0 to 1, not {value!r}.")


def _parse_step(text: str) -> Step:
    name, _, listed = text.partition(":")
    noise = find(name.strip())
    defaults = {"rate": str(noise.rate), **noise.options}
    if noise.target:
        defaults["target"] = noise.target
    chosen: dict[str, str] = {}
    for part in listed.split(",") if listed else ():
        key, equals, value = map(str.strip, part.partition("="))
        if not equals and noise.argument:
            key, value = noise.argument, key
        if not value or key in chosen:
            raise InputError(f"In {text!r}, give each setting once, as key=value: rate=0.2.")
        if key not in defaults:
            raise unknown(f"{noise.name} setting", key, defaults)
        chosen[key] = value
    options = defaults | chosen
    if noise.argument and not options[noise.argument]:
        raise InputError(f"Name the {noise.argument}, as in {noise.name}:NAME.")
    rate, target = _rate(options.pop("rate"), text), options.pop("target", "both")
    if target not in get_args(Target):
        raise unknown("target", target, get_args(Target))
    return Step(noise, Settings(rate, cast(Target, target), options))


def parse(spec: str) -> Spec:
    """Read `name`, `name:key=value,…`, or several of them joined by `+`."""
    parts = spec.split("+")
    if len(parts) > MAX_CHAIN:
        raise InputError(f"A chain holds at most {MAX_CHAIN} noises, not {len(parts)}.")
    return Spec(tuple(map(_parse_step, parts)))


def perturb(
    utterances: Iterable[Utterance], spec: str, seed: int = 0, copy: int = 0
) -> list[Utterance]:
    """One noisy row for each utterance, with its labels kept right.

    Another `seed` or `copy` gives other noise; copies after 0 add a suffix to each id.
    """
    return list(parse(spec).stream(utterances, seed, copy))
