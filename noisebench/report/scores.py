"""Scores, evaluations, damage and comparisons as tables that fit 80 columns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from noisebench.metrics.across import CLEAN, SetScores, Summary
from noisebench.metrics.damage import Damage
from noisebench.metrics.scores import MainScores, Scores
from noisebench.report.metric_keys import HEADINGS
from noisebench.report.table import Cell, Figure, Table, p_figure

if TYPE_CHECKING:
    from noisebench.runs.comparison import Comparison
    from noisebench.runs.evaluation import Evaluation

_WORD_GROUPS = {
    "unk": "unseen\nwords",
    "unk_slot": "in\nslots",
    "unk_neighbor": "next to\nthem",
    "rare": "rare\nwords",
    "rare_slot": "in\nslots",
    "rare_neighbor": "next to\nthem",
}
_DAMAGE_NOTE = "D_CS and D_SEM are the shares of context words and of slot words that are lost."


def score_tables(scores: Scores) -> list[Table]:
    names = {
        "slot_f1": "slot F1",
        "slot_precision": "slot precision",
        "slot_recall": "slot recall",
        "ssa": "all slots right (SSA)",
        "intent_accuracy": "intent accuracy",
        "sentence_accuracy": "sentence accuracy",
    }
    rows = [[names[key], getattr(scores, key), _interval(scores, key)] for key in names]
    tables = [Table(f"{scores.utterances:,} utterances", ["metric", "%", "95% interval"], rows)]
    if scores.slots:
        rows = [[name, s.support, s.precision, s.recall, s.f1] for name, s in scores.slots.items()]
        tables.append(Table("Slots", ["type", "gold", "precision", "recall", "F1"], rows))
    if scores.intents:
        rows = [[name, group.utterances, group.accuracy] for name, group in scores.intents.items()]
        tables.append(Table("Intents", ["intent", "utterances", "accuracy"], rows))
    if scores.words:
        rows = [[name, group.tokens, group.accuracy] for name, group in scores.words.items()]
        tables.append(Table("Unseen and rare words", ["group", "tokens", "accuracy"], rows))
    return tables


def evaluation_tables(evaluation: "Evaluation") -> list[Table]:
    rows: dict[str, SetScores | Summary] = {
        **evaluation.sets,
        "overall (noisy)": evaluation.overall,
    }

    def cells(*keys: str) -> list[list[Cell]]:
        return [[name, *(getattr(row, key, None) for key in keys)] for name, row in rows.items()]

    main = evaluation.overall.ranking_metric
    gains = ("delta_f1", "r_nrm", "rho") if main == "slot_f1" else ()
    header = ["set", "rows", HEADINGS[main], "95% interval", *(HEADINGS[key] for key in gains)]
    first = cells("utterances", main, *gains)
    for line, row in zip(first, rows.values(), strict=True):
        line.insert(3, _interval(row, main))
    title = f"{evaluation.model} on {evaluation.suite}"
    tables = [Table(title, header, first, _notes(evaluation, bool(gains)))]

    keys = ("intent_accuracy", "sentence_accuracy", "ssa", "d_cs", "d_sem", "inserted")
    header = ["set", "intent", "sentence", "SSA", "D_CS", "D_SEM", "added"]
    tables.append(Table("Whole utterances right, and damage", header, cells(*keys), [_DAMAGE_NOTE]))
    words: list[list[Cell]] = [
        [name, *(scores.words[group].accuracy for group in _WORD_GROUPS)]
        for name, scores in evaluation.sets.items()
        if scores.words
    ]
    if words:
        title = "Tag accuracy on words that training shows never, or under 10 times"
        tables.append(Table(title, ["set", *_WORD_GROUPS.values()], words))
    if curves := evaluation.sweep:
        rates = [f"{point.rate:g}" for point in next(iter(curves.values()))]
        points = [[name, *(getattr(p, main) for p in curve)] for name, curve in curves.items()]
        tables.append(Table(f"{HEADINGS[main]} against the noise rate", ["set", *rates], points))
    return tables


def _notes(evaluation: "Evaluation", has_gains: bool) -> list[str]:
    coverage, rows = evaluation.coverage, evaluation.sets[CLEAN].utterances
    notes = []
    if has_gains and evaluation.baseline:
        notes.append(f"R_NRM and ρ are against the baseline {evaluation.baseline}.")
    elif has_gains:
        notes.append("R_NRM and ρ need a baseline: evaluate with --baseline.")
    if coverage.sampled:
        notes.append("This is a sample of each set.")
    if coverage.left_out:
        notes.append(
            f"Scored on held-out rows only; the other {coverage.left_out:,} were trained on."
        )
    if coverage.overlap:
        notes.append(
            f"{coverage.overlap:,} of {rows:,} clean rows "
            "are also in its training or validation data."
        )
    if unusable := sum(scores.unusable for scores in evaluation.sets.values()):
        notes.append(f"{unusable:,} unusable replies are scored as wrong.")
    return [*notes, f"Signature: {evaluation.signature}"]


def _interval(scores: MainScores, metric: str) -> Cell:
    return scores.intervals.get(metric) if scores.intervals else None


def damage_table(title: str, sets: Mapping[str, Damage]) -> Table:
    rows: list[list[Cell]] = [[n, d.pairs, d.d_cs, d.d_sem, d.inserted] for n, d in sets.items()]
    return Table(title, ["set", "pairs", "D_CS", "D_SEM", "added"], rows, [_DAMAGE_NOTE])


def comparison_table(comparison: "Comparison") -> Table:
    def signed(gap: float | None) -> Figure | None:
        return None if gap is None else Figure(f"{100 * gap:+z.1f}")

    rows: list[list[Cell]] = [
        [
            name,
            row.rows,
            row.a,
            row.b,
            signed(row.difference),
            p_figure(row.p_value),
            signed(row.intent_difference),
            p_figure(row.intent_p_value),
        ]
        for name, row in {**comparison.sets, "overall (noisy)": comparison.overall}.items()
    ]
    in_a, in_b = comparison.rows
    notes = [
        f"On the {comparison.shared_rows:,} rows that they share; A has {in_a:,} and B {in_b:,}.",
        "p is from a two-sided paired bootstrap over source utterances.",
        *(f"Signature: {signature}" for signature in dict.fromkeys(comparison.signatures)),
    ]
    header = ["set", "rows", "F1 A", "F1 B", "B−A", "p", "intent\nB−A", "p"]
    return Table(
        f"A: {comparison.a}   B: {comparison.b}", header, rows, notes
    ).without_empty_columns()
