"""Measure how intent and slot models hold up on noisy text.

Names are imported on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from noisebench.errors import NoisebenchError as NoisebenchError
    from noisebench.formats import read as read
    from noisebench.formats import write as write
    from noisebench.noise import perturb as perturb
    from noisebench.prediction import Prediction as Prediction
    from noisebench.utterance import Utterance as Utterance

__version__ = "0.1.0"

_HOMES = {
    "NoisebenchError": "errors",
    "Prediction": "prediction",
    "Utterance": "utterance",
    "perturb": "noise",
    "read": "formats",
    "write": "formats",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'noisebench' has no attribute {name!r}")
    return getattr(import_module(f"noisebench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
