import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml
from msgspec.structs import replace

from noisebench import formats
from noisebench.formats.spans import ranges_of
from noisebench.noise import perturb
from noisebench.utterance import Utterance

NLU = r"""version: "3.1"
nlu:
- intent: no
  examples: |
    - No,  thanks 😀
    # - never
- intent: book
  metadata:
    team: rail
  examples: |
    - from [Oslo]{"entity": "city", "role": "from", "group": "1"} to [NYC](city:New York)!
    - a [sleeper][{"entity": "seat"}, {"entity": "train"}] [today](date)
- intent: faq/prices
  examples:
  - text: |
      how much is [Rome](city)?
    metadata:
      mood: curious
- synonym: New York
  examples: |
    - big apple
- regex: code
  examples: |
    - [0-9]{5}
- lookup: city
  examples: |
    - Bergen
responses:
  utter_faq/prices:
  - text: It depends.
"""


def test_examples(file, shown):
    assert shown(file("nlu.yml", NLU)) == [
        "no: No,  thanks 😀",
        "book: from [Oslo](city) to [NYC](city)!",
        "book: a [sleeper](seat) [today](date)",
        "faq/prices: how much is [Rome](city)?",
    ]


def test_all_but_the_words_goes_back(file, rewritten):
    copy = rewritten(
        file("nlu.yml", NLU),
        lambda row: replace(
            row,
            tokens=tuple(token.replace("Oslo", "Olso") for token in row.tokens),
            text=row.text.replace("Oslo", "Olso"),
        ),
    )
    expected = NLU.replace("Oslo", "Olso").replace("    # - never\n", "")
    assert copy.read_text() == expected.replace("intent: no", "intent: 'no'")


def test_roles_and_values_survive_our_json_lines(file, cli, tmp_path):
    there = cli("convert", file("nlu.yml", NLU), "-o", tmp_path / "a.jsonl")
    assert "left out of it: `responses`; lookup tables; regexes; synonyms" in there.err
    assert cli("convert", tmp_path / "a.jsonl", "-o", tmp_path / "b.yml").code == 0
    assert formats.read(tmp_path / "b.yml") == formats.read(tmp_path / "nlu.yml")


def test_a_role_never_moves_to_another_slot(file, rewritten, capsys):
    def first_slot_unheard(row):
        return replace(row, tags=("O", "O", *row.tags[2:]))

    examples = yaml.safe_load(rewritten(file("nlu.yml", NLU), first_slot_unheard).read_text())[
        "nlu"
    ][1]["examples"]
    assert examples.startswith("- from Oslo to [NYC](city)!")
    assert "roles, groups and values are left out" in capsys.readouterr().err


def test_brackets_cannot_pass_for_markup(tmp_path, shown, capsys):
    rows = [
        Utterance("1", ("a[b", "Oslo"), ("O", "B-city"), "go"),
        Utterance("2", ("[x](y)",), ("O",), "go"),
        Utterance("3", ("[sic]", "Oslo"), ("O", "B-a:b"), "go"),
    ]
    formats.write(rows, tmp_path / "a.yml")
    assert shown(tmp_path / "a.yml") == [
        "go: a(b [Oslo](city)",
        "go: (x)(y)",
        "go: [sic] [Oslo](a:b)",
    ]
    assert "(utterance 1 and 1 more)" in capsys.readouterr().err


LOAD_WITH_RASA = """
import json, sys
from rasa.shared.nlu.training_data.loading import load_data
for path in sys.argv[1:]:
    data = load_data(path)
    examples = data.training_examples
    rows = [[m.get("text"), m.get_full_intent(), m.get("entities", [])] for m in examples]
    print(json.dumps([rows, data.regex_features, data.lookup_tables, data.responses]))
"""


@pytest.mark.external
def test_rasa_reads_our_noisy_files(file, cli, samples, tmp_path):
    default = Path(__file__).parents[2] / ".envs/rasa/bin/python"
    python = os.environ.get("NOISEBENCH_RASA_PYTHON", default)
    noise = "append-irr+keyboard+spacing"
    for clean in file("nlu.yml", NLU), samples / "rasa/nlu.yml":
        noisy = tmp_path / "noisy.yml"
        assert cli("generate", clean, "--noise", noise, "-o", noisy).code == 0
        loaded = subprocess.run(
            [python, "-c", LOAD_WITH_RASA, clean, noisy], capture_output=True, check=True
        )
        (before, *rest_before), (after, *rest_after) = map(json.loads, loaded.stdout.splitlines())
        assert rest_before == rest_after
        ours = perturb(formats.read(clean), noise)
        for row, (old_text, _, old), (text, intent, new) in zip(ours, before, after, strict=True):
            assert (text, intent) == (row.text, row.intent)
            assert list({(e["start"], e["end"]): 0 for e in new}) == [
                found[:2] for found in ranges_of(row)
            ]
            for was, now in zip(old, new, strict=True):
                keys = ["entity", "role", "group"]
                if was["value"] != old_text[was["start"] : was["end"]]:
                    keys.append("value")
                assert [now.get(key) for key in keys] == [was.get(key) for key in keys]
