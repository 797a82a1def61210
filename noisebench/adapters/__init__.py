"""One module for each way of calling a model, behind the `Adapter` protocol."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from noisebench.adapters.base import Adapter, Options, describe
from noisebench.adapters.credentials import hide, redact, split_secrets
from noisebench.adapters.python import Function
from noisebench.adapters.stdout import stdout_to_stderr
from noisebench.adapters.stored import Stored
from noisebench.adapters.trained import Trained
from noisebench.errors import InputError, ModelError, NoisebenchError
from noisebench.utterance import Utterance

__all__ = ["Adapter", "Options", "open_model", "redact"]

ENTRY_POINTS = "noisebench.adapters"
# Imported on use: most bring a heavy library with them.
_SCHEMES = {
    "api": "api:Api",
    "cmd": "command:Command",
    "hf": "huggingface:HuggingFace",
    "http": "service:Service",
    "https": "service:Service",
    "openai": "chat:Chat",
    "py": "python:Imported",
    "rasa": "rasa:Rasa",
    "spacy": "spacy:Spacy",
}


@contextmanager
def open_model(
    model: object,
    *,
    timeout: float | None = None,
    device: str = "auto",
    examples: Callable[[], Sequence[Utterance]] | None = None,
    batch_size: int | None = None,
    concurrency: int | None = None,
) -> Iterator[Adapter]:
    """Open a MODEL string, a path, a trained model or a callable. An `Adapter` passes through.

    `examples` returns the training utterances, and is called only if the model needs a prompt.
    """
    if isinstance(model, Adapter):
        yield model
        return
    options = Options(timeout, device, examples, batch_size, concurrency)
    with closing(_open(model, options)) as adapter:
        yield adapter


def _open(model: Any, options: Options) -> Adapter:
    if isinstance(model, os.PathLike):
        return _open_path(Path(model), options)
    if isinstance(model, str):
        return _open_named(model, options)
    if hasattr(model, "seen_rows") and hasattr(model, "fingerprint"):
        return Trained(model, options)
    if callable(model):
        return Function(model, options)
    raise InputError(f"A model is a string, a path or a callable, not {type(model).__name__}.")


def _open_named(model: str, options: Options) -> Adapter:
    scheme, colon, target = model.partition(":")
    if scheme == "file" and target:
        return Stored(target, options)
    opener = _opener(scheme) if colon else None
    if opener is None:
        return _open_path(Path(model), options)
    if not target.strip():
        raise InputError(f"Nothing follows {model!r}; docs/adapters.md says what should.")
    name, secrets = split_secrets(model)
    try:
        with stdout_to_stderr():
            return opener(model if scheme in ("http", "https") else target, options)
    except NoisebenchError:
        raise
    except (Exception, SystemExit) as error:
        raise ModelError(hide(f"Cannot load {name}: {describe(error)}", secrets)) from None


def _opener(scheme: str) -> Callable[[str, Options], Adapter] | None:
    """What opens this scheme; it imports its module only when called."""
    if scheme in _SCHEMES:
        module, name = _SCHEMES[scheme].split(":")
        return lambda *given: getattr(import_module(f"{__name__}.{module}"), name)(*given)
    from importlib.metadata import entry_points

    plugin = next(iter(entry_points(group=ENTRY_POINTS, name=scheme)), None)
    return plugin and (lambda *given: plugin.load()(*given))


def _open_path(path: Path, options: Options) -> Adapter:
    if path.suffix in (".yaml", ".yml") and not path.is_dir():
        return _open_named(f"api:{path}", options)
    if not os.path.isfile(path / "model.json"):  # noqa: PTH113 (Path.is_file raises on long names)
        from importlib.metadata import entry_points

        schemes = sorted({"file", *_SCHEMES, *entry_points(group=ENTRY_POINTS).names})
        raise InputError(
            f"{redact(str(path))!r} is not a model. Give a folder that `noisebench train` wrote "
            f"(it holds model.json), an API file (.yaml), or start with one of: "
            f"{', '.join(f'{scheme}:' for scheme in schemes)}"
        )
    from noisebench.models import load_model

    return Trained(load_model(path, options.device), options)
