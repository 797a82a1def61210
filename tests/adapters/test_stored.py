import subprocess
import sys
from pathlib import Path

import pytest

from noisebench import formats
from noisebench.adapters import open_model
from noisebench.errors import InputError
from noisebench.runs.collect import collect

FIRST = '{"id": "t0", "tags": ["O", "O", "B-city"]}'
SECOND = '{"id": "t1", "entities": [{"type": "city", "value": "town1"}]}'


def read(lines, sets, **options):
    Path("answers").mkdir(exist_ok=True)
    Path("answers/clean.jsonl").write_text("\n".join(lines))
    with open_model("file:answers") as adapter:
        return collect(adapter, sets, **options)


def test_rows_are_matched_by_id_and_aligned(trips):
    predictions, timing = read([SECOND, "", FIRST], {"clean": trips(2)})
    assert [(p.id, p.tags) for p in predictions["clean"]] == [(r.id, r.tags) for r in trips(2)]
    assert timing is None


def test_a_sample_leaves_the_other_rows_alone(trips):
    collected = read([FIRST, SECOND], {"clean": trips(1)}, sampled=True)
    assert [each.id for each in collected.predictions["clean"]] == ["t0"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "empty"),
        ([FIRST], "no prediction for the id 't1'"),
        ([FIRST, SECOND, "", FIRST], "line 4.*'t0'"),
        ([FIRST, SECOND, '{"id": 9, "intent": "x"}'], "line 3.*'9'.*no utterance"),
        ([FIRST, "", '{"id": "t1", "tags": ["O"]}'], "line 3.*1 tags for 3 tokens"),
        ([FIRST, '{"id": "t1", "tags": ["O", "O", "X"]}'], "line 2.*malformed tag"),
        ([FIRST, '{"id": "t1", "tags": '], "line 2"),
    ],
)
def test_a_bad_file_is_named_with_its_line(trips, lines, message):
    with pytest.raises(InputError, match=rf"clean\.jsonl.*{message}"):
        read(lines, {"clean": trips(2)})


def test_a_missing_set_is_named(trips):
    with pytest.raises(InputError, match=r"typos\.jsonl"):
        read([FIRST], {"clean": trips(1), "typos": trips(1)})


def test_unlabelled_rows_are_not_taken_for_predictions(trips):
    lines = ['{"id": "t0", "tokens": ["fly", "to", "Town0"]}']
    with pytest.raises(InputError, match=r"clean\.jsonl.*no tags, entities or intents"):
        read(lines, {"clean": trips(1)})


def test_no_heavy_library_is_imported(trips):
    formats.write(trips(), "in.jsonl")
    program = (
        "import sys; from noisebench.workflows.predict import predict\n"
        "predict('file:in.jsonl', 'in.jsonl', 'out.jsonl')\n"
        "assert not {'torch', 'httpx', 'pandas', 'numpy', 'yaml'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
