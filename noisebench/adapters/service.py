"""An `http(s)://` address that takes `{"utterances": […]}` and gives `{"predictions": […]}`."""

from collections.abc import Sequence

from noisebench.adapters.base import Options
from noisebench.adapters.client import Remote
from noisebench.adapters.messages import brief, question, read_answers
from noisebench.adapters.stamps import stamp
from noisebench.errors import ModelError
from noisebench.prediction import Prediction
from noisebench.utterance import Utterance


class Service(Remote):
    def __init__(self, url: str, options: Options) -> None:
        super().__init__(url, url, options)

    def predict(self, utterances: Sequence[Utterance]) -> Sequence[Prediction]:
        reply = self.request("POST", self.url, json={"utterances": list(map(question, utterances))})
        if not isinstance(reply, dict) or "predictions" not in reply:
            raise ModelError(f'the reply has no "predictions": {brief(reply)}')
        if "model" in reply:
            self.version = str(reply["model"])
        return read_answers(reply["predictions"], utterances)

    def fingerprint(self) -> dict[str, str]:
        return {"the model": stamp(str(self.url))}
