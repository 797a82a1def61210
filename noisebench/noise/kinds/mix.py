"""A little of everything, for training."""

from functools import cache

from noisebench.noise.edits import apply_edits
from noisebench.noise.randomness import Random
from noisebench.noise.registry import ROW_NOISES, Settings, compound_noise
from noisebench.noise.spec import Step, parse
from noisebench.utterance import Utterance

# The share of rows that get each, at a severity of 1. Rules that need correct words come first.
# op1 to op3, ent-typos and append-irr stay out, so that they can judge what a model has learnt.
SHARES = {
    "paraphrase": 0.2,
    "simplification": 0.15,
    "verbosity": 0.1,
    "contractions": 0.1,
    "times": 0.35,
    "synonyms": 0.25,
    "subword": 0.1,
    "delete-word": 0.12,
    "delete-word:rate=0.4": 0.05,
    "insert-word": 0.06,
    "disfluency": 0.06,
    "chatter": 0.4,
    "sms": 0.15,
    "speech": 0.15,
    "asr": 0.12,
    "clipping": 0.08,
    "spacing": 0.1,
    "punctuation": 0.08,
    "typos": 0.15,
    "typos:rate=0.5,target=slots": 0.2,
    "keyboard": 0.08,
    "spelling": 0.12,
    "charaug:rate=0.05": 0.25,
    "ocr": 0.01,
    "accents": 0.01,
    "case": 0.06,
}


@cache
def _steps() -> list[tuple[Step, float]]:
    return [(parse(spec).steps[0], share) for spec, share in SHARES.items()]


@compound_noise("mix", level="mixed", english=True)
def mix(row: Utterance, random: Random, settings: Settings) -> Utterance:
    """A few noises of every level, drawn anew for each row. `robust` trains on it."""
    row = apply_edits(row, {})
    if random.chance(settings.rate):
        severity = random.choice((0.3, 1, 1, 1.5))
        for step, share in _steps():
            if random.chance(share * severity):
                row = apply_edits(row, ROW_NOISES[step.noise.name](row, random, step.settings))
    return row
