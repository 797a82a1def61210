"""`spacy:NAME`: a pipeline's entities are slots, and its likeliest text category is the intent."""

from collections.abc import Sequence
from typing import Any

from noisebench.adapters.base import Adapter, Options
from noisebench.adapters.stamps import stamp, stamp_files
from noisebench.errors import InputError, require_extra
from noisebench.prediction import Entity, Prediction
from noisebench.utterance import Utterance


class Spacy(Adapter):
    batch_size = 256

    def __init__(self, name: str, options: Options) -> None:
        super().__init__(f"spacy:{name}", options)
        require_extra("spacy", "spacy", "A spacy: model")
        import spacy

        if options.device not in ("auto", "cpu"):
            spacy.require_gpu()
        self._pipeline = pipeline = spacy.load(name)
        if not pipeline.pipe_names:
            raise InputError(f"The spaCy pipeline {name} has no components.")
        assigned = {
            each for pipe in pipeline.pipe_names for each in pipeline.get_pipe_meta(pipe).assigns
        }
        self._intent_only = "doc.cats" in assigned and "doc.ents" not in assigned

    def predict(self, utterances: Sequence[Utterance]) -> Sequence[Prediction]:
        docs = self._pipeline.pipe([utterance.surface for utterance in utterances])
        return [self._read(doc, each.id) for doc, each in zip(docs, utterances, strict=True)]

    def _read(self, doc: Any, utterance_id: str) -> Prediction:
        intent = max(doc.cats, key=doc.cats.get, default=None)
        entities = tuple(Entity(span.label_, span.start_char, span.end_char) for span in doc.ents)
        silent = self._intent_only and not entities
        return Prediction(utterance_id, intent=intent, entities=None if silent else entities)

    def fingerprint(self) -> dict[str, str]:
        files = stamp_files(filter(None, [self._pipeline.path]))
        return {"the model": stamp((self.provenance.model, self._pipeline.path)), **files}
