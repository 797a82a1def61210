import csv
import gzip
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import noisebench
from noisebench.bundled import LEADERBOARDS
from noisebench.suites import bundled_names
from noisebench.workflows.boards import table_page


@pytest.fixture(scope="session")
def pristine(tmp_path_factory, runs):
    folder = tmp_path_factory.mktemp("board")
    noisebench.submit(runs / "weak", "bilstm", board=folder, reference=True)
    noisebench.submit(runs / "strong", "strong", board=folder, trained_on=["typos"])
    noisebench.submit([runs / "strong", runs / "similar"], "two seeds", board=folder)
    return folder


@pytest.fixture
def board(pristine):
    return Path(shutil.copytree(pristine, "board"))


def rows(cli, *arguments):
    code, out, err = cli("leaderboard", "demo", "--format", "json", *arguments)
    assert code == 0, err
    return {row["name"]: row for row in json.loads(out)}


def test_a_row_holds_the_means_of_its_seeds(cli, board, runs):
    found = rows(cli, "--board", board)
    f1 = {
        run.name: json.loads((run / "scores.json").read_text())["overall"]["slot_f1"]
        for run in runs.iterdir()
    }
    assert list(found)[-1] == "bilstm"
    assert found["strong"]["overall"]["slot_f1"] == f1["strong"]
    both = found["two seeds"]
    assert both["overall"]["slot_f1"] == pytest.approx((f1["strong"] + f1["similar"]) / 2)
    assert both["spread"] == pytest.approx(abs(f1["strong"] - f1["similar"]) / 2**0.5)
    assert found["strong"]["overall"]["r_nrm"] == pytest.approx(f1["strong"] - f1["weak"])
    assert [row["p_value_to_next"] >= 0.05 for row in list(found.values())[:2]] == [True, False]
    assert [row["self_reported"] for row in found.values()] == [True, True, False]


def test_marks(cli, board):
    out = cli("leaderboard", "--board", board).out
    assert "strong †*" in out and "trained on noise: typos" in out and "* self-reported" in out
    assert "≈ not significantly apart" in out
    assert (board / "demo/README.md").read_text() == table_page(board, "demo")


def test_an_entry_holds_no_text(board):
    content = gzip.decompress((board / "demo/strong/predictions.jsonl.gz").read_bytes())
    keys = {key for line in content.splitlines() for key in json.loads(line)}
    assert keys == {"run", "set", "id", "tags", "intent"}


def edit_entry(change):
    def edit(folder):
        entry = json.loads((folder / "entry.json").read_text())
        change(entry)
        (folder / "entry.json").write_text(json.dumps(entry))

    return edit


def edit_lines(change):
    def edit(folder):
        file = folder / "predictions.jsonl.gz"
        lines = gzip.decompress(file.read_bytes()).splitlines(keepends=True)
        file.write_bytes(gzip.compress(b"".join(change(lines))))

    return edit


@pytest.mark.parametrize(
    ("tamper", "cause"),
    [
        (edit_entry(lambda e: e["overall"].update(slot_f1=0.99)), "overall.slot_f1"),
        (
            edit_entry(lambda e: e["sets"]["asr"].update(ssa=e["sets"]["asr"]["ssa"] + 1e-6)),
            "asr.ssa",
        ),
        (edit_entry(lambda e: e.update(resamples="99999 " * 1000)), "resamples"),
        (edit_entry(lambda e: e.update(seeds=[0, 1, 2])), "seeds"),
        (edit_entry(lambda e: e.update(runs=e["runs"] * 2)), "missing"),
        (edit_entry(lambda e: e.update(trained_on=[])), "trained_on"),
        (edit_entry(lambda e: e.update(signature="demo|v0|0|scorer1")), "signature"),
        (edit_entry(lambda e: e.update(name="bilstm")), "bilstm"),
        (edit_entry(lambda e: e.update(format_version=2)), "Upgrade"),
        (edit_lines(lambda lines: lines[1:]), "missing"),
        (edit_lines(lambda lines: lines + lines[:1]), "repeat"),
        (
            edit_lines(lambda lines: [lines[0].replace(b'"tags":[', b'"tags":["O",'), *lines[1:]]),
            "tags for",
        ),
        (edit_lines(lambda lines: [lines[0].replace(b"{", b'{"text":"hi",'), *lines[1:]]), "text"),
        (lambda folder: (folder / "predictions.jsonl.gz").write_text("plain"), "Cannot read"),
        (lambda folder: (folder / "entry.json").unlink(), "Cannot read"),
    ],
)
def test_verify_finds_tampering(cli, board, tamper, cause):
    tamper(board / "demo/strong")
    code, out, err = cli("verify", "--board", board)
    assert (code, out) == (1, "2 of 3 entries verified.\n")
    assert "demo/strong" in err and cause in err, err


def test_verify_passes_a_sound_board_and_never_an_empty_one(cli, board):
    assert cli("verify", "--board", board).code == 0
    Path("empty").mkdir()
    assert cli("verify", "--board", "empty").code == 2


def test_submit_refuses(cli, board, runs):
    def refusal(*arguments):
        code, _, err = cli("submit", *arguments, "--board", board)
        assert code == 2
        return err

    assert "--replace" in refusal(runs / "weak", "--name", "strong")
    assert "each run once" in refusal(runs / "weak", runs / "weak", "--name", "twice")
    assert "cannot name" in refusal(runs / "weak", "--name", "../up")
    assert "not a run" in refusal("nowhere", "--name", "x")
    shutil.copytree(runs / "weak", "edited")
    gold = Path("edited/gold/op3.jsonl")
    gold.write_text(gold.read_text().replace("B-city", "O"))
    assert "not the suite's" in refusal("edited", "--name", "x")
    assert len(rows(cli, "--board", board)) == 3


def test_a_private_board_holds_one_signature_and_moves_with_its_data(cli, lookup_model):
    noisebench.write(noisebench.load_suite("demo").clean[:40], "team/test.jsonl")
    for name in ("op1", "op2"):
        noisebench.evaluate(lookup_model(99), "team/test.jsonl", noises=[name], output=name)
    assert cli("submit", "op1", "--name", "a", "--board", "team/board").code == 0
    assert "one signature" in cli("submit", "op2", "--name", "b", "--board", "team/board").err
    Path("team").rename("moved")
    assert cli("verify", "--board", "moved/board").code == 0


def test_a_local_entry_joins_the_bundled_ones(cli, runs):
    assert cli("submit", runs / "weak", "--name", "mine").code == 0
    assert Path("leaderboards/demo/mine/entry.json").exists()
    assert {"mine", "bilstm"} <= rows(cli).keys()


def test_a_papers_table(cli, runs):
    added = ["--add", f"Ours={runs / 'strong'}", "--add", f"Ours={runs / 'similar'}"]
    found = rows(cli, *added, "--rows", "bilstm")
    assert {name: len(row["seeds"]) for name, row in found.items()} == {"bilstm": 3, "Ours": 2}
    metrics = ["--metrics", "sets.clean.slot_f1,op3.rho,slot_f1,levels.word.ssa"]
    out = cli("leaderboard", *added, "--rows", "bilstm", *metrics, "--format", "latex").out
    assert r"model & clean F1 & op3 $\rho$ & F1 & word SSA \\" in out
    for bad in (["--metrics", "f2"], ["--metrics", "op9.rho"], ["--rows", "x"], ["--format", "x"]):
        assert cli("leaderboard", "demo", *bad).code == 2


def test_folders_of_one_name_are_not_taken_for_seeds(cli, runs):
    shutil.copytree(runs / "weak", "old/run")
    shutil.copytree(runs / "strong", "new/run")
    found = rows(cli, "--add", "old/run", "--add", "new/run", "--rows", "bilstm")
    assert found.keys() == {"bilstm", "old/run", "new/run"}


def test_names_stay_text(cli, runs):
    name = r"=1+1 <script> [bold] a|b \input{x} 5%"
    assert cli("submit", runs / "weak", "--name", name, "--board", "board").code == 0

    def shown(format):
        return cli("leaderboard", "--board", "board", "--format", format).out

    assert all(word in shown("table") for word in name.split())
    assert json.loads(shown("json"))[0]["name"] == name
    assert next(csv.DictReader(io.StringIO(shown("csv"))))["name"] == f"'{name}"
    assert r"=1+1 &lt;script&gt; \[bold\] a\|b \\input{x} 5%" in shown("markdown")
    assert r"\textless{}script\textgreater{} {[}bold{]} a\textbar{}b" in shown("latex")
    assert r"\textbackslash{}input\{x\} 5\%" in shown("latex")
    assert "&lt;script&gt; [bold]" in shown("html")
    assert cli("verify", "--board", "board").code == 0


def test_slot_names_cannot_steer_the_terminal(cli):
    rows = [noisebench.Utterance("1", ("a",), ("B-[red]\x1b[2J",))]
    noisebench.write(rows, "gold.jsonl")
    assert r"[red]\x1b[2J" in cli("score", "gold.jsonl", "gold.jsonl").out


@pytest.mark.parametrize(
    "suite",
    [pytest.param(n, marks=[pytest.mark.real_data] * (n != "demo")) for n in bundled_names()],
)
def test_the_bundled_entries_verify(cli, suite):
    code, _, err = cli("verify", suite)
    assert code == 0, err


@pytest.mark.parametrize("suite", bundled_names())
def test_the_bundled_tables(cli, suite):
    assert (LEADERBOARDS / suite / "README.md").read_text() == table_page(LEADERBOARDS, suite)
    seeds = {row.name: row.seeds for row in noisebench.leaderboards(suite)[0].rows}
    assert seeds["bilstm"] == seeds["bilstm+charaug+tokencut"] == [0, 1, 2]
    assert max(map(len, cli("leaderboard", suite).out.splitlines())) <= 80


@pytest.mark.parametrize("arguments", ["--help", "leaderboard"])
def test_quick_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "noisebench", arguments]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "numpy", "pandas", "httpx", "pooch", "matplotlib"}
