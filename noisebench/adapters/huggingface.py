"""`hf:NAME[,intent=NAME]`: a token classifier for slots, a sequence classifier for intents."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from noisebench.adapters.base import Adapter, Options
from noisebench.adapters.settings import split_settings
from noisebench.adapters.stamps import stamp, stamp_files
from noisebench.errors import InputError, require_extra, unknown
from noisebench.prediction import Prediction
from noisebench.provenance import Provenance
from noisebench.utterance import Utterance

_TAGGER, _CLASSIFIER = "ForTokenClassification", "ForSequenceClassification"
# BIOES and BILOU as BIO.
_PREFIXES = {"B-": "B-", "S-": "B-", "U-": "B-", "I-": "I-", "E-": "I-", "L-": "I-"}


class HuggingFace(Adapter):
    def __init__(self, target: str, options: Options) -> None:
        super().__init__(f"hf:{target}", options)
        name, settings = split_settings(target)
        for key in settings.keys() - {"intent"}:
            raise unknown("hf: setting", key, ["intent"])
        require_extra("transformers", "hf", "An hf: model")
        loaded = [_Checkpoint(each, options.device) for each in (name, *settings.values())]
        self._by_head = {checkpoint.head: checkpoint for checkpoint in loaded}
        if settings and [checkpoint.head for checkpoint in loaded] != [_TAGGER, _CLASSIFIER]:
            raise InputError("Write hf:TOKEN_CLASSIFIER,intent=SEQUENCE_CLASSIFIER.")
        parameters = sum(checkpoint.network.num_parameters() for checkpoint in loaded)
        self.provenance = Provenance(model=f"hf:{target}", parameters=parameters)
        self.concurrency = 1  # A fast tokenizer cannot be shared between threads.

    def batches(self, utterances: Sequence[Utterance]) -> list[Sequence[Utterance]]:
        # Rows of like length waste little on padding.
        lengths = next(iter(self._by_head.values())).lengths(utterances)
        order = sorted(range(len(utterances)), key=lengths.__getitem__)
        return super().batches([utterances[row] for row in order])

    def predict(self, utterances: Sequence[Utterance]) -> Sequence[Prediction]:
        tagger, classifier = self._by_head.get(_TAGGER), self._by_head.get(_CLASSIFIER)
        nothing = [None] * len(utterances)
        tags = tagger.tags(utterances) if tagger else nothing
        intents = classifier.intents(utterances) if classifier else nothing
        return [Prediction(each.id, tags[row], intents[row]) for row, each in enumerate(utterances)]

    def fingerprint(self) -> dict[str, str]:
        folders = [checkpoint.folder for checkpoint in self._by_head.values()]
        return {"the model": stamp(folders), **stamp_files(folders)}


class _Checkpoint:
    def __init__(self, name: str, device: str) -> None:
        import transformers

        from noisebench.models.devices import choose_device

        if name.startswith((".", "/")) and not Path(name).is_dir():
            raise InputError(f"There is no folder {name}.")
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        # For a model on the Hub, this is the cache's folder for its commit.
        self.folder = Path(transformers.utils.cached_file(name, "config.json")).parent.absolute()
        architecture = (config.architectures or ["bare encoder"])[0]
        heads = [head for head in (_TAGGER, _CLASSIFIER) if architecture.endswith(head)]
        if not heads:  # transformers would give it a new head with random weights.
            raise InputError(f"{name} is a {architecture}, not a token or sequence classifier.")
        self.head = heads[0]
        self._labels = [str(config.id2label[index]) for index in range(config.num_labels)]
        if self._labels[0] == "LABEL_0":
            raise InputError(f"{name} has no label names; set id2label in its config.json.")
        # Byte-level tokenizers must see each of our tokens as a word that follows a space.
        spacing = {"add_prefix_space": True} if self.head == _TAGGER else {}
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, **spacing
        )
        self._tokenizer.padding_side = "right"
        positions = getattr(config, "max_position_embeddings", 512)
        self._window = min(self._tokenizer.model_max_length, positions)
        self.network = (
            getattr(transformers, f"AutoModel{self.head}")
            .from_pretrained(name, use_safetensors=True, use_kernels=False, trust_remote_code=False)
            .to(choose_device(device, for_transformer=True))
            .eval()
        )

    def lengths(self, utterances: Sequence[Utterance]) -> list[int]:
        texts = [utterance.surface for utterance in utterances]
        return list(map(len, self._tokenizer(texts, verbose=False).input_ids)) if texts else []

    def tags(self, utterances: Sequence[Utterance]) -> list[tuple[str, ...]]:
        """A token takes the label of its first sub-word. A long row is read a window at a time."""
        words = [list(utterance.tokens) for utterance in utterances]
        encoded = self._encode(words, is_split_into_words=True, return_overflowing_tokens=True)
        rows = encoded.pop("overflow_to_sample_mapping").tolist()
        names = list(map(_bio, self._labels))
        found: list[dict[int | None, str]] = [{} for _ in utterances]
        for window, (row, labels) in enumerate(zip(rows, self._best(encoded), strict=True)):
            for word, label in zip(encoded.word_ids(window), labels, strict=True):
                found[row].setdefault(word, names[label])
        return [
            tuple(tags.get(word, "O") for word in range(len(tokens)))
            for tags, tokens in zip(found, words, strict=True)
        ]

    def intents(self, utterances: Sequence[Utterance]) -> list[str]:
        encoded = self._encode([utterance.surface for utterance in utterances])
        return [self._labels[label] for label in self._best(encoded)]

    def _encode(self, inputs: Sequence[Any], **settings: bool) -> Any:
        return self._tokenizer(
            inputs,
            padding=True,
            truncation=True,
            max_length=self._window,
            return_tensors="pt",
            **settings,
        )

    def _best(self, encoded: Any) -> Any:
        import torch

        with torch.inference_mode():
            return self.network(**encoded.to(self.network.device)).logits.argmax(-1).tolist()


def _bio(label: str) -> str:
    if label == "O":
        return label
    return _PREFIXES[label[:2]] + label[2:] if label[:2] in _PREFIXES else f"I-{label}"
