"""A noise proposes token edits; one function applies them and keeps the labels right."""

from noisebench.noise.edits import Edit, Edits
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Noise, Settings, catalogue, noise
from noisebench.noise.spec import Spec, parse, perturb
from noisebench.noise.words import places, word_noise

# For a user who names no noise: offline, and across the levels.
DEFAULT_NOISES = (
    "keyboard",
    "spelling",
    "sms",
    "case",
    "speech",
    "synonyms",
    "disfluency",
    "paraphrase",
    "simplification",
    "verbosity",
)

__all__ = [
    "DEFAULT_NOISES",
    "Edit",
    "Edits",
    "Noise",
    "Random",
    "Settings",
    "Spec",
    "catalogue",
    "noise",
    "parse",
    "perturb",
    "places",
    "word_noise",
]
