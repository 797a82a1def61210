import itertools

import pytest
import torch

from noisebench import Utterance, write

CITIES = ["oslo", "lima", "new york", "cape town", "kyoto", "buenos aires"]
DAYS = ["monday", "friday", "next week", "tomorrow"]
FRAMES = [
    ("travel", "book a trip to CITY for DAY"),
    ("travel", "DAY i fly to CITY"),
    ("weather", "will it rain in CITY DAY"),
    ("weather", "forecast for DAY around CITY please"),
    ("hotel", "a room in CITY from DAY on"),
]


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def rows():
    made = []
    for city, day, (intent, frame) in itertools.product(CITIES, DAYS, FRAMES):
        tokens, tags = [], []
        for word in frame.split():
            value = {"CITY": city, "DAY": day}.get(word, "").split()
            tokens += value or [word]
            tags += [f"{'I' if n else 'B'}-{word.lower()}" for n in range(len(value))] or ["O"]
        made.append(Utterance(str(len(made) + 1), tuple(tokens), tuple(tags), intent))
    return made


@pytest.fixture(scope="session")
def suite_of(tmp_path_factory):
    """Write rows as a suite's folder, with every seventh for validation and test."""

    def make(rows):
        folder = tmp_path_factory.mktemp("corpus")
        write([row for n, row in enumerate(rows) if n % 7], folder / "train.jsonl")
        write(rows[::7], folder / "valid.jsonl")
        write(rows[::7], folder / "test.jsonl")
        return folder

    return make


@pytest.fixture(scope="session")
def corpus(suite_of, rows):
    return suite_of(rows)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory, rows):
    """A real BERT with random weights, which reads 24 pieces at most."""
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("encoders") / "tiny-bert"
    folder.mkdir()
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = sorted({token for row in rows for token in row.tokens if 1 < len(token) < 7})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]
    pieces += [f"##{letter}" for letter in letters]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=26,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return folder
