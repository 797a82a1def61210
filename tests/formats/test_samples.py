"""Published files. The counts come from searching their text, not from our readers."""

import re

import pytest

from noisebench import formats
from noisebench.errors import InputError

pytestmark = pytest.mark.real_data


@pytest.mark.parametrize(
    ("name", "format", "utterances", "slot_mark", "intents"),
    [
        ("conlleval/output.txt", "conll", 40, None, 0),
        ("jointslu/atis-2.dev.w-intent.iob", "iob", 500, r" B-", 16),
        ("rasa/nlu.yml", "rasa", 2146, r"\]\(", 20),
        ("slurp/devel.jsonl", "slurp", 2033, r'"span"', 71),
        ("snips-json/validate_BookRestaurant.json", "snips", 100, r'"entity"', 1),
        ("xsid/de.valid.conll", "xsid", 300, r"\tB-\S+\n", 15),
        ("xsid/en.valid.conll", "xsid", 300, r"\tB-\S+\n", 15),
        ("xsid/ja.valid.conll", "xsid", 150, r"\tB-\S+\n", 9),
    ],
)
def test_samples(samples, rewritten, name, format, utterances, slot_mark, intents):
    path = samples / name
    rows = formats.read(path)
    assert (formats.detect(path), len(rows)) == (format, utterances)
    assert len({row.intent for row in rows} - {None}) == intents
    if slot_mark:
        opened = sum(tag.startswith("B-") for row in rows for tag in row.tags)
        assert opened == len(re.findall(slot_mark, path.read_text()))
    assert formats.read(rewritten(path)) == rows


def test_the_broken_sample_is_refused_and_the_way_out_works(samples, file):
    path = samples / "snips-json/train_PlayMusic_full.json"
    with pytest.raises(InputError, match=r"line 9091 \(byte 150732\).*Correct the text"):
        formats.read(path)
    rows = formats.read(file("mended.json", path.read_bytes().decode(errors="ignore")))
    assert (len(rows), sum(len(row.spans()) for row in rows)) == (2000, 4389)
