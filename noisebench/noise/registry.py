"""What a noise is, how one is added, and how one is found by name."""

import os
import re
import runpy
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Literal, Required, TypedDict, Unpack, get_args

import msgspec

from noisebench.errors import InputError, NoisebenchError, SetupError, unknown
from noisebench.noise.edits import Edit, Edits, apply_edits
from noisebench.noise.randomness import Random
from noisebench.utterance import Utterance, is_tag

Level = Literal["character", "word", "sentence", "mixed"]
Target = Literal["slots", "context", "both"]


class Settings(msgspec.Struct, frozen=True):
    """What a spec chose, or else the noise's defaults."""

    rate: float
    target: Target
    options: Mapping[str, str]


Propose = Callable[[Utterance, Random, Settings], Edits]
# For a noise that needs a row's neighbours, or works in batches. It yields every row, in order.
ProposeAll = Callable[
    [Iterator[tuple[Utterance, Random]], Settings], Iterator[tuple[Utterance, Edits]]
]
# For a noise that runs others, one after another.
Compound = Callable[[Utterance, Random, Settings], Utterance]


class Traits(TypedDict, total=False):
    """The keywords of the decorators; `Noise` says what they mean."""

    level: Required[Level]
    rate: float
    rate_of: str
    target: Target | None
    options: Mapping[str, str]
    argument: str
    keeps_length: bool
    english: bool
    needs: str
    example: str


class Noise(msgspec.Struct, frozen=True, kw_only=True):
    """A catalogue entry."""

    name: str
    level: Level
    description: str
    rate: float = 1.0  # the default
    rate_of: str = "rows"  # what the rate is a share of
    target: Target | None = None  # the default, or None if the noise takes no target
    options: Mapping[str, str] = {}  # further keys of its spec, and their defaults
    argument: str = ""  # the option that a spec may give without its key
    keeps_length: bool = False
    english: bool = False
    needs: str = ""  # what must be installed first; the others work offline
    example: str = ""  # what it made of the catalogue's row, if it does not work offline


_BUILT_IN = "noisebench.noise.kinds"
_noises: dict[str, Noise] = {}
ROW_NOISES: dict[str, Propose] = {}
CORPUS_NOISES: dict[str, ProposeAll] = {}
COMPOUND_NOISES: dict[str, Compound] = {}


def _register(name: str, function: Callable[..., object], traits: Traits) -> None:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name):
        raise InputError(f"A noise's name is lower-case letters, digits, - and _, not {name!r}.")
    if traits["level"] not in get_args(Level):
        raise unknown("level", traits["level"], get_args(Level))
    if not function.__module__.startswith(_BUILT_IN) and name in import_module(_BUILT_IN).NAMES:
        raise InputError(f"The name {name!r} belongs to a built-in noise; choose another.")
    description = " ".join((function.__doc__ or "").split("\n\n")[0].split())
    _noises[name] = Noise(name=name, description=description, **traits)


def noise(name: str, **traits: Unpack[Traits]) -> Callable[[Propose], Propose]:
    """Add a noise: `function(row, random, settings)` returns the edits for one row.

    The first paragraph of its docstring describes it in the catalogue.
    """

    def add(function: Propose) -> Propose:
        _register(name, function, traits)
        built_in = function.__module__.startswith(_BUILT_IN)
        ROW_NOISES[name] = function if built_in else _checked(_noises[name], function)
        return function

    return add


def corpus_noise(name: str, **traits: Unpack[Traits]) -> Callable[[ProposeAll], ProposeAll]:
    def add(function: ProposeAll) -> ProposeAll:
        _register(name, function, traits)
        CORPUS_NOISES[name] = function
        return function

    return add


def compound_noise(name: str, **traits: Unpack[Traits]) -> Callable[[Compound], Compound]:
    def add(function: Compound) -> Compound:
        _register(name, function, traits)
        COMPOUND_NOISES[name] = function
        return function

    return add


def _checked(entry: Noise, function: Propose) -> Propose:
    """A user's noise, stopped with one message if it fails or would spoil a row."""

    def propose(row: Utterance, random: Random, settings: Settings) -> Edits:
        try:
            edits = function(row, random, settings) or {}
            edits = edits if isinstance(edits, dict) else [Edit(*edit) for edit in edits]
            _check_edits(row, edits)
            if len(apply_edits(row, edits).tokens) != len(row.tokens) and entry.keeps_length:
                raise InputError("It promises to keep the number of tokens, and changed it.")
        except Exception as error:
            cause = error if isinstance(error, NoisebenchError) else repr(error)
            raise InputError(f"The noise {entry.name!r} failed on row {row.id}: {cause}") from error
        return edits

    return propose


def _check_edits(row: Utterance, edits: Edits) -> None:
    if isinstance(edits, dict):
        edits = [Edit(index, index + 1, [token]) for index, token in edits.items()]
    reached = 0
    for start, end, tokens, tags in sorted(edits, key=lambda edit: edit[:2]):
        if not reached <= start <= end <= len(row.tokens):
            raise InputError(f"Tokens {start} to {end} are outside the row, or are edited twice.")
        if isinstance(tokens, str) or any(token.split() != [token] for token in tokens):
            raise InputError(f"{tokens!r} must be a list of tokens, none empty or with a space.")
        if tags is not None and (len(tags) != len(tokens) or not all(map(is_tag, tags))):
            raise InputError(f"{tags!r} must be one BIO tag for each of {tokens!r}.")
        reached = end


def registered_names() -> frozenset[str]:
    return frozenset(_noises)


@cache
def _load_users_noises(files: str) -> None:
    from importlib.metadata import entry_points

    try:
        for point in entry_points(group="noisebench.noises"):
            origin = f"the entry point {point.value}"
            point.load()
        for origin in filter(None, files.split(os.pathsep)):
            runpy.run_path(origin)
    except Exception as error:
        raise SetupError(f"Cannot load the noises of {origin}: {error}") from error


def catalogue() -> list[Noise]:
    """Every noise: ours, those of installed packages and those in `NOISEBENCH_NOISES`."""
    import_module(_BUILT_IN)
    _load_users_noises(os.environ.get("NOISEBENCH_NOISES", ""))
    return list(_noises.values())


def find(name: str) -> Noise:
    import_module(_BUILT_IN)
    if name not in _noises and name not in (entry.name for entry in catalogue()):
        raise unknown("noise", name, _noises)
    return _noises[name]
