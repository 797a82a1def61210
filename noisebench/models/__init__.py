"""Reference models and their trainer. Names are imported on first use, since torch is slow to."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from noisebench.models.trained import TrainedModel as TrainedModel
    from noisebench.models.trained import load_model as load_model
    from noisebench.models.training import train as train

MARKER = "model.json"  # the file by which a model folder is known

_HOMES = {"TrainedModel": "trained", "load_model": "trained", "train": "training"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
