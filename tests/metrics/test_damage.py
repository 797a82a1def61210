import json
import random

import pytest

import noisebench
from noisebench import Utterance


def row(number, text, tags, source=None):
    return Utterance(str(number), tuple(text.split()), tuple(tags.split()), source=source)


def test_tokens_are_case_sensitive_multisets():
    clean = [row(1, "to to oslo New york", "O O B-a B-b I-b")]
    noisy = [row(9, "well oslo to oslo new york", "O O O B-a B-b I-b", source="1")]
    found = noisebench.damage(clean, noisy).to_dict()
    assert found == {"d_cs": 1 / 2, "d_sem": 1 / 3, "inserted": 1 / 6, "pairs": 1}


@pytest.mark.parametrize("dropped", [0, 15, 200])
def test_rows_without_a_source_pair_by_alignment(cli, tmp_path, dropped):
    clean = noisebench.load_suite("demo").sets["clean"]
    noisy = noisebench.perturb(clean, "op1")
    for index in sorted(random.Random(0).sample(range(len(noisy)), dropped), reverse=True):
        del noisy[index]
    noisebench.write(clean, tmp_path / "clean", "seq")
    noisebench.write(noisy, tmp_path / "noisy", "seq")
    aligned = json.loads(cli("damage", tmp_path / "clean", tmp_path / "noisy", "--json").out)
    assert aligned == pytest.approx(noisebench.damage(clean, noisy).to_dict(), abs=0.01)
    assert aligned["pairs"] == len(noisy)


def test_damage_needs_two_files_or_a_suite(cli):
    assert cli("damage").code == 2
    assert json.loads(cli("damage", "--suite", "demo", "--json").out)["sets"]["op3"]["pairs"] == 300
