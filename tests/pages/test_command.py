import html
import json
import re
import shutil
import subprocess
import sys

import pytest

import noisebench


def words(path):
    """The text of a page, without its styles and scripts."""
    page = re.sub(r"(?s)<(script|style).*?</\1>|<wbr>", "", path.read_text("utf-8"))
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def models(path):
    options = re.findall(r'<option value="([^"]*)">', path.read_text("utf-8"))
    return list(dict.fromkeys(map(html.unescape, options)))


def examples(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1])


@pytest.fixture
def page(tmp_path):
    return tmp_path / "report.html"


def test_the_command_writes_one_file_and_says_so(cli, runs, trips, page):
    outcome = cli("report", *runs, "-o", page)
    assert (outcome.code, outcome.out) == (0, "")
    assert str(page) in outcome.err
    assert list(page.parent.iterdir()) == [page]
    text = words(page)
    assert trips.signature in text
    assert "sturdy : R_NRM and ρ are against the baseline brittle." in text
    assert "Rows with no clean source are scored but not listed: 1 of chatter." in text
    assert "with --sweep" in text


def test_the_same_runs_give_the_same_bytes(runs, page):
    assert (
        noisebench.write_report(runs, page).read_bytes()
        == noisebench.write_report(runs, page.with_name("again")).read_bytes()
    )


def test_runs_with_one_folder_name_are_told_apart(runs, tmp_path, page):
    old, new = (shutil.copytree(runs[0], tmp_path / parent / "run") for parent in ("old", "new"))
    noisebench.write_report([old, new, runs[1], old, f"mine={runs[0]}"], page)
    assert models(page) == ["old/run", "new/run", "sturdy", "mine"]
    assert str(tmp_path) not in page.read_text("utf-8")


def test_seeds_are_averaged_and_entries_follow_folders(cli, runs, tmp_path, page):
    noisebench.submit(runs, "sturdy", board=tmp_path / "board")
    named = (f"pair={run}" for run in runs)
    outcome = cli(
        "report", "entry:sturdy", runs[1], *named, "--board", tmp_path / "board", "-o", page
    )
    assert outcome.code == 0, outcome.err
    assert models(page)[1:] == ["pair", "entry:sturdy"]
    # On typos one seed has an F1 of 4/8 and the other of 6/8.
    for name in ("pair", "entry:sturdy"):
        assert f"{name} mean of 2 seeds 88.9 62.5 −26.4" in words(page)
    assert "the first of 2 seeds" in words(page)


def test_unlike_rows_are_refused(cli, runs, trips, lookup, make_suite, row, tmp_path, page):
    noisebench.evaluate(lookup(), trips, sample=2, output=tmp_path / "sample")
    other = make_suite({"clean": [row(1, "hi")], "typos": [row(1, "ih", source="1")]})
    noisebench.evaluate(lookup(), other, output=tmp_path / "other")
    page.write_text("earlier")
    for name, rows in (("sample", 2), ("other", 1)):
        outcome = cli("report", runs[0], tmp_path / name, "-o", page)
        assert outcome.code == 2
        assert f"{name} answers {rows} clean rows" in outcome.err
    assert page.read_text() == "earlier"
    assert "a sample of 2 clean utterances" in words(
        noisebench.write_report(tmp_path / "sample", page)
    )


def test_bad_arguments_get_one_message(cli, runs, tmp_path, page):
    assert "nowhere is not a run" in cli("report", "nowhere", "-o", page).err
    assert "is a folder" in cli("report", runs[0], "-o", tmp_path).err
    with pytest.raises(noisebench.NoisebenchError, match="at least one run"):
        noisebench.write_report([], page)


def test_intent_only_and_slot_only_models(trips, lookup, tmp_path, page):
    for name in ("slots", "intents"):
        model = lookup(slots=name == "slots", intents=name == "intents")
        noisebench.evaluate(model, trips, output=tmp_path / name)
    text = words(noisebench.write_report(tmp_path / "intents", page))
    assert "Intent accuracy falls from 100.0 to 50.0" in text
    assert "F1" not in text
    assert [each[1] for each in examples(page)[0]] == ["3", "4"]
    text = words(noisebench.write_report(tmp_path / "slots", page))
    assert "Slot F1 falls from 88.9 to 50.0" in text
    assert "Intent accuracy" not in text
    text = words(noisebench.write_report([tmp_path / "intents", tmp_path / "slots"], page))
    assert "This run has no slots to score." in text
    assert "This run has no intents to score." in text


def test_a_model_that_nothing_breaks(make_suite, row, lookup, tmp_path, page):
    meta = {"domain": "trains"}
    sets = {"clean": [row(1, "hi", meta=meta)], "typos": [row(1, "ih", source="1", meta=meta)]}
    noisebench.evaluate(lookup(), make_suite(sets), output=tmp_path / "run")
    text = words(noisebench.write_report(tmp_path / "run", page))
    assert "No noise lowers the scores of run" in text
    assert "trains 100.0 of 1" in text


def test_a_large_run_is_capped_and_keeps_its_rare_mistakes(
    make_suite, row, lookup, tmp_path, page, monkeypatch
):
    monkeypatch.setattr("noisebench.report.pages.findings.EXAMPLE_BYTES", 5_000)
    monkeypatch.setattr("noisebench.report.pages.report._MAX_CELLS", 40)
    slots = ["city"] * 499 + ["day"]
    clean = [row(n, {"city": "oslo/B-city", "day": "monday/B-day"}[s]) for n, s in enumerate(slots)]
    noisy = [row(n, f"lost/B-{slot}", source=str(n)) for n, slot in enumerate(slots)]
    noisy[0]["tokens"] = ["long" * 2_000]
    clean += [row(f"more-{n}", "hi", f"intent-{n}") for n in range(29)]
    noisebench.evaluate(
        lookup(), make_suite({"clean": clean, "typos": noisy}), output=tmp_path / "r"
    )
    text, [listed] = words(noisebench.write_report(tmp_path / "r", page)), examples(page)
    assert 4_000 < len(json.dumps(listed, separators=(",", ":"))) < 5_100
    assert f"it lists {len(listed)} of 500 for typos" in text
    assert f"See {len(listed)} of the 500 utterances it broke" in text
    assert "499" in [each[1] for each in listed]
    assert "Capped at the first 20 of 30 rows." in text


def test_the_leaderboard_page_imports_nothing_heavy():
    check = "import sys, noisebench.report.pages; print({'numpy', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
