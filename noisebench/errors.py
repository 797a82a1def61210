"""The errors that users see. The command line prints each as one message and exits with 2."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class NoisebenchError(Exception):
    """Something that the user can put right; the message says what and where."""


class InputError(NoisebenchError, ValueError):
    """A file, argument or value cannot be used."""


class ModelError(NoisebenchError):
    """A model failed, hung or gave an answer that cannot be scored."""


class SetupError(NoisebenchError):
    """A download, optional package or outside program is missing or damaged."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    names = sorted(known)
    nearest = get_close_matches(name, names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(names) or 'none'}.")


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Say which extra to install, unless its top-level `module` can be imported."""
    if find_spec(module) is None:
        raise SetupError(
            f"{purpose} needs the {extra!r} extra. "
            f"In a clone of noisebench, run: pip install '.[{extra}]'"
        )
