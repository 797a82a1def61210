"""`openai:MODEL`: any server that speaks OpenAI's chat completions."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from noisebench.adapters.base import Options
from noisebench.adapters.client import Remote
from noisebench.adapters.messages import shaped
from noisebench.adapters.prompt import Prompt
from noisebench.adapters.settings import split_settings
from noisebench.adapters.stamps import stamp
from noisebench.errors import InputError, SetupError
from noisebench.prediction import Prediction
from noisebench.utterance import Utterance

DEFAULT_BASE_URL = "https://api.openai.com/v1"
DEFAULT_SHOTS = 16


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    model: str | None = None


class Chat(Remote):
    repeatability = 0.9  # Even at temperature 0, a server's batching changes some answers.

    def __init__(self, target: str, options: Options) -> None:
        model, settings = split_settings(target)
        base_url = os.environ.get("OPENAI_BASE_URL")
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not base_url and not key:
            raise SetupError(
                "openai: needs OPENAI_API_KEY, or OPENAI_BASE_URL for another server, "
                "such as http://localhost:8080/v1."
            )
        shots = settings.pop("shots", str(DEFAULT_SHOTS))
        if not shots.isdecimal():
            raise InputError(f"shots={shots} is not a number of examples.")
        if options.examples is None:
            raise InputError("openai: takes its labels from training data; give --train SUITE.")
        self._prompt = Prompt(options.examples(), int(shots))
        super().__init__(f"openai:{target}", base_url or DEFAULT_BASE_URL, options)
        self.batch_size = 1
        self.secrets |= {key}
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        schema = {"name": "labels", "strict": True, "schema": self._prompt.schema()}
        fields = {
            "model": model,
            "temperature": 0,
            "max_completion_tokens": 1024,
            "response_format": {"type": "json_schema", "json_schema": schema},
            **{name: _json_or_text(value) for name, value in settings.items()},
        }
        self._fields = {name: value for name, value in fields.items() if value is not None}

    def predict(self, utterances: Sequence[Utterance]) -> Sequence[Prediction]:
        return list(map(self._complete, utterances))

    def _complete(self, utterance: Utterance) -> Prediction:
        messages = [*self._prompt.opening, {"role": "user", "content": utterance.surface}]
        reply = self.request(
            "POST",
            self.below("chat/completions"),
            headers=self._headers,
            json={**self._fields, "messages": messages},
        )
        completion = shaped(reply, _Completion, "a chat completion")
        self.version = completion.model
        return self._prompt.read(completion.choices[0].message.content or "", utterance.id)

    def fingerprint(self) -> dict[str, str]:
        return {
            "the model": stamp((str(self.url), self._fields)),
            "the prompt": stamp(self._prompt.opening),
        }


def _json_or_text(value: str) -> Any:
    try:
        return msgspec.json.decode(value)
    except msgspec.DecodeError:
        return value
