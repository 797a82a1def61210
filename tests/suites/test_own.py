import pytest

import noisebench
from noisebench import NoisebenchError, load_suite
from noisebench.noise import DEFAULT_NOISES

ROWS = load_suite("demo").train


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def texts(rows):
    return {row.tokens for row in rows}


def test_a_file_is_a_test_set_with_the_default_noises():
    noisebench.write(ROWS[:50], "mine.jsonl")
    suite = load_suite("mine.jsonl")
    assert list(suite.sets) == ["clean", *DEFAULT_NOISES]
    assert (suite.sets["clean"], suite.train) == (ROWS[:50], [])
    assert {"character", "word", "sentence"} <= set(suite.levels.values())


def test_a_row_keeps_its_side_of_the_split_when_the_file_grows():
    noisebench.write(ROWS[:500], "small.jsonl")
    noisebench.write(ROWS[::-1], "large.jsonl")
    small, large = (load_suite(f"{name}.jsonl").training_split() for name in ("small", "large"))
    for before, after in zip(small, large, strict=True):
        assert texts(before) == texts(after) & texts(ROWS[:500])
    assert not texts(large[0]) & texts(large[1])
    assert len(large[0]) + len(large[1]) == pytest.approx(800, abs=40)


def test_a_folder_of_splits(tmp_path):
    for name, rows in {"Train": ROWS[:50], "en.dev": ROWS[50:60], "my_test": ROWS[60:80]}.items():
        noisebench.write(rows, f"data/{name}.jsonl")
    suite = load_suite("data", noises=["op1", "typos:rate=0.5"])
    assert suite.training_split() == (ROWS[:50], ROWS[50:60])
    assert list(suite.sets) == ["clean", "op1", "typos:rate=0.5"]
    noisebench.write(ROWS[:5], "data/old_test.jsonl")
    with pytest.raises(NoisebenchError, match=r"several test files: my_test\.jsonl, old_test"):
        load_suite("data")


def test_a_bundled_name_wins_over_a_folder():
    noisebench.write(ROWS[:5], "demo/test.jsonl")
    assert len(load_suite("demo").clean) == 300
    assert (len(load_suite("./demo").clean), load_suite("./demo").name) == (5, "demo-own")


def test_a_manifest_joins_hand_collected_sets(tmp_path):
    noisebench.write(ROWS[:30], "test.jsonl")
    noisebench.write(ROWS[40:50], "chat.jsonl")
    noisebench.write(noisebench.perturb(ROWS[5:30], "typos"), "retyped", "seq")
    (tmp_path / "bot.yaml").write_text(
        "sets:\n  clean: test.jsonl\n  chat: chat.jsonl\n"
        "  retyped: {file: retyped, aligned: true, level: character}\n"
    )
    suite = load_suite("bot.yaml")
    assert suite.name == "bot"
    assert [row.source for row in suite.sets["retyped"]] == [row.id for row in ROWS[5:30]]
    assert suite.sets["chat"] == ROWS[40:50]
    assert (suite.damage()["chat"].pairs, suite.damage()["chat"].d_sem) == (0, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sets: {chat: a.jsonl}", "needs `clean`"),
        ("sets: {clean: a.jsonl}\ntrian: a.jsonl", "unknown field `trian`"),
        ("sets: {clean: a.jsonl, x: {noise: op1, file: a.jsonl}}", "exactly one"),
        ("sets: {clean: a.jsonl, ../x: {noise: op1}}", "sets"),
        ("sets: {clean: [", "YAML"),
    ],
)
def test_a_bad_manifest_names_its_fault(tmp_path, cli, text, cause):
    (tmp_path / "bot.yaml").write_text(text)
    code, _, err = cli("build", "bot.yaml", "-o", "out")
    assert code == 2 and "bot.yaml" in err and cause in err, err
