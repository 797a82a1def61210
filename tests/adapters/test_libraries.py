"""spaCy, transformers and our own trainer, with tiny models built here."""

from pathlib import Path

import pytest

from noisebench.adapters import open_model
from noisebench.errors import InputError, ModelError
from noisebench.utterance import Utterance

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "to", "os", "##lo", "new", "york"]
TAGGER = {"O": [], "S-city": ["os"], "B-wrong": ["##lo"], "B-city": ["new"], "E-city": ["york"]}


def save_bert(folder, head, pieces_of_label):
    """A BERT without layers, set by hand to give each label to the pieces listed for it."""
    import torch
    import transformers

    size = len(PIECES)
    config = transformers.BertConfig(
        vocab_size=size,
        hidden_size=size,
        num_hidden_layers=0,
        num_attention_heads=1,
        max_position_embeddings=8,
        id2label=dict(enumerate(pieces_of_label)),
    )
    model = getattr(transformers, f"Bert{head}")(config)
    with torch.no_grad():
        embeddings = model.base_model.embeddings
        embeddings.word_embeddings.weight.copy_(100 * torch.eye(size))
        if hasattr(model, "classifier"):
            chosen = [[piece in pieces for piece in PIECES] for pieces in pieces_of_label.values()]
            model.classifier.weight.copy_(torch.tensor(chosen))
            model.classifier.bias.copy_(torch.tensor([bool(p) for p in pieces_of_label.values()]))
            model.classifier.bias.logical_not_()
    model.save_pretrained(folder)
    vocabulary = {piece: index for index, piece in enumerate(PIECES)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return model


def test_a_token_takes_the_label_of_its_first_sub_word(ask):
    save_bert("slots", "ForTokenClassification", TAGGER)
    short, invisible, long = ask("hf:slots", ["to Oslo", "\u200b New York", "to Oslo " * 9])
    assert (short.tags, short.intent) == (("O", "B-city"), None)
    assert invisible.tags == ("O", "B-city", "I-city")
    assert long.tags == ("O", "B-city") * 9  # 27 pieces, in windows of 6


def test_an_intent_classifier_works_alone_or_beside_a_tagger(ask):
    save_bert("slots", "ForTokenClassification", TAGGER)
    save_bert("intents", "ForSequenceClassification", {"other": ["to"], "flight": []})
    (alone,), (both,) = ask("hf:intents", ["Oslo " * 9]), ask("hf:slots,intent=intents", ["Oslo"])
    assert (alone.tags, alone.intent) == (None, "flight")
    assert (both.tags, both.intent) == (("B-city",), "flight")
    with pytest.raises(InputError, match="hf:TOKEN_CLASSIFIER"):
        ask("hf:intents,intent=slots", ["Oslo"])


def test_new_weights_in_the_same_folder_start_afresh(ask, capsys):
    for _ in range(2):  # The position embeddings are random, and too small to change an answer.
        save_bert("slots", "ForTokenClassification", TAGGER)
        ask("hf:slots", ["to Oslo"], Path("journal"))
    assert "model.safetensors' changed" in capsys.readouterr().err


def test_checkpoints_that_cannot_be_scored_or_trusted_are_refused(ask):
    import torch

    save_bert("encoder", "Model", TAGGER)
    save_bert("nameless", "ForTokenClassification", {"LABEL_0": [], "LABEL_1": []})
    model = save_bert("pickled", "ForTokenClassification", TAGGER)
    Path("pickled/model.safetensors").unlink()
    torch.save(model.state_dict(), "pickled/pytorch_model.bin")
    for name, message in [("encoder", "not a token"), ("nameless", "id2label")]:
        with pytest.raises(InputError, match=message):
            ask(f"hf:{name}", ["Oslo"])
    with pytest.raises(ModelError, match="safetensors"):
        ask("hf:pickled", ["Oslo"])


@pytest.mark.parametrize("parts", [{"slots"}, {"intent"}, {"slots", "intent"}], ids=str)
def test_a_spacy_pipeline(ask, parts):
    import spacy
    from spacy.training import Example

    pipeline = spacy.blank("en")
    if "intent" in parts:
        model = {"@architectures": "spacy.TextCatBOW.v3", "length": 64, "ngram_size": 1}
        model |= {"exclusive_classes": True, "no_output_layer": False}
        pipeline.add_pipe("textcat", config={"model": model})
        examples = [
            Example.from_dict(pipeline.make_doc(text), {"cats": {"rain": wet, "fly": 1 - wet}})
            for text, wet in [("rain", 1), ("fly", 0)]
        ]
        pipeline.initialize(lambda: examples)
        for _ in range(5):
            pipeline.update(examples)
    if "slots" in parts:
        pipeline.add_pipe("entity_ruler").add_patterns([{"label": "city", "pattern": "San Juan"}])
    pipeline.to_disk("pipeline")
    # spaCy splits the possessive from the name; our tokens do not.
    found = ask("spacy:pipeline", ["San Juan's rain", "fly"])
    tags = [("B-city", "I-city", "O"), ("O",)] if "slots" in parts else [None, None]
    assert [each.tags for each in found] == tags
    assert [each.intent for each in found] == (["rain", "fly"] if "intent" in parts else [None] * 2)


def test_a_trained_model_and_its_folder_answer_alike(ask, trips):
    from noisebench import formats
    from noisebench.models import train

    formats.write(trips(40), "trips.jsonl")
    model = train("bilstm", "trips.jsonl", "model", epochs=1, device="cpu")
    rows = [*trips(3), Utterance("new", ("sail", "away"))]
    assert ask(model, rows) == ask(Path("model"), rows) == ask("model", rows) == model.predict(rows)
    with open_model("model") as adapter:
        assert (adapter.seen_rows, adapter.provenance) == (model.seen_rows, model.provenance)
