"""Speaking with Piper and listening with Whisper."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from noisebench.console import progress
from noisebench.errors import InputError, SetupError, require_extra
from noisebench.noise.pretrained import load_pretrained
from noisebench.noise.stored import batches

_WHISPER_RATE = 16_000
_WORDS_A_CLIP = 50  # Whisper hears thirty seconds at a time


@cache
def _voice(name: str) -> Any:
    require_extra("piper", "speech", "tts-asr")
    require_extra("transformers", "speech", "tts-asr")
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    if Path(name).is_file():
        return PiperVoice.load(name)
    parts = re.fullmatch(r"(([a-z]+)_[A-Z]+)-(\w+)-(\w+)", name)
    if not parts:
        raise InputError(
            f"A voice is an .onnx file or a name like en_US-john-medium, not {name!r}."
        )
    file = f"{parts[2]}/{parts[1]}/{parts[3]}/{parts[4]}/{name}.onnx"
    try:
        paths = [hf_hub_download("rhasspy/piper-voices", file + end) for end in ("", ".json")]
    except OSError as error:
        raise SetupError(f"Cannot get the voice {name}: {str(error).splitlines()[0]}") from error
    return PiperVoice.load(*paths)


@cache
def _whisper(name: str) -> tuple[Any, Any]:
    return load_pretrained(name, "WhisperForConditionalGeneration", "WhisperProcessor")


def _speak(voice: Any, text: str, slowness: float) -> Any:
    import numpy
    from piper import SynthesisConfig

    # Piper's own randomness cannot be seeded, so it is turned off.
    config = SynthesisConfig(length_scale=slowness, noise_scale=0.0, noise_w_scale=0.0)
    parts = [part.audio_float_array for part in voice.synthesize(text, config)]
    silence = numpy.zeros(voice.config.sample_rate // 4)
    audio = numpy.concatenate([silence, *parts, silence])
    length = len(audio) * _WHISPER_RATE // voice.config.sample_rate
    return numpy.fft.irfft(numpy.fft.rfft(audio), length) * length / len(audio)


def _listen(model: Any, processor: Any, audio: Any, most_tokens: int) -> str:
    features = processor(
        audio, sampling_rate=_WHISPER_RATE, return_tensors="pt", return_attention_mask=True
    )
    language = {"language": "en"} if model.generation_config.is_multilingual else {}
    ids = model.generate(**features, **language, max_length=most_tokens, do_sample=False)
    return str(processor.decode(ids[0], skip_special_tokens=True))


def transcripts(voice_name: str, model_name: str, scripts: list[str]) -> Iterator[tuple[str, str]]:
    """What Whisper hears of each script, which is how slowly to speak and then the words."""
    voice = _voice(voice_name)
    model, processor = _whisper(model_name)
    with progress("Speaking and listening", len(scripts)) as advance:
        for script in scripts:
            slowness, *words = script.split()
            heard = []
            for clip in batches(words, _WORDS_A_CLIP):
                audio = _speak(voice, " ".join(clip), float(slowness))
                # The limit stops Whisper when it falls into a loop.
                heard.append(_listen(model, processor, audio, 20 + 4 * len(clip)))
            yield script, " ".join(heard)
            advance(1)
