"""A leaderboard as a table, in each output format."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from noisebench.errors import unknown
from noisebench.leaderboard.standings import Leaderboard, Standing
from noisebench.metrics.across import CLEAN, LEVELS
from noisebench.metrics.significance import SIGNIFICANT_BELOW
from noisebench.report.markup import as_csv, as_latex, as_markdown
from noisebench.report.metric_keys import HEADINGS
from noisebench.report.table import Cell, Table, p_figure

FORMATS = ("table", "markdown", "csv", "json", "latex", "html")
_TIE_NOTE = (
    f"≈ not significantly apart from the next row (paired bootstrap, p ≥ {SIGNIFICANT_BELOW})."
)


class Column(NamedTuple):
    heading: str
    cell: Callable[[Standing], Cell]


def render(boards: Sequence[Leaderboard], format: str, metrics: Sequence[str] = ()) -> str:
    """Any format but `table`, which is for `terminal.print_tables`."""
    if format == "json":
        rows = [row for board in boards for row in board.rows]
        return msgspec.json.format(msgspec.json.encode(rows), indent=2).decode() + "\n"
    if format == "latex":
        return "\n".join(as_latex(marked_table(board, metrics, each_set=True)) for board in boards)
    if format == "markdown":
        return "\n".join(as_markdown(full_table(board, metrics)) for board in boards)
    if format == "csv":
        return as_csv([_sheet(board, metrics) for board in boards])
    if format == "html":
        from noisebench.report.pages import leaderboard_page

        return leaderboard_page([full_table(board, metrics) for board in boards])
    raise unknown("format", format, FORMATS)


def marked_table(board: Leaderboard, metrics: Sequence[str] = (), each_set: bool = False) -> Table:
    """The narrow form, for a terminal or a paper: marks after a name stand in for columns."""
    noises = sorted({noise for row in board.rows for noise in row.trained_on})
    marks: dict[str, tuple[Callable[[Standing], object], str]] = {
        "†": (lambda row: row.trained_on, f"† trained on noise: {', '.join(noises)}."),
        "*": (lambda row: row.self_reported, "* self-reported: its origin is not checked."),
        "≈": (_is_tied, _TIE_NOTE.replace("≥", "of at least")),
    }

    def name(row: Standing) -> str:
        return f"{row.name} {''.join(mark for mark in marks if marks[mark][0](row))}".rstrip()

    legend = [note for applies, note in marks.values() if any(map(applies, board.rows))]
    return _table(board, [Column("model", name), *_scores(board, metrics, each_set)], legend)


def full_table(board: Leaderboard, metrics: Sequence[str] = ()) -> Table:
    columns = [
        Column("model", lambda row: row.name),
        *_scores(board, metrics, each_set=True),
        Column("next row", lambda row: "≈" if _is_tied(row) else ""),
        *_ABOUT,
    ]
    return _table(board, columns, [_TIE_NOTE] if any(map(_is_tied, board.rows)) else [])


_ABOUT = [
    Column("trained on", lambda row: ", ".join(row.trained_on)),
    Column("origin", lambda row: "self-reported" if row.self_reported else "reference"),
]


def _sheet(board: Leaderboard, metrics: Sequence[str]) -> Table:
    columns = [
        Column("name", lambda row: row.name),
        *_scores(board, metrics, each_set=True),
        Column("p to next", lambda row: p_figure(row.p_value_to_next)),
        *_ABOUT,
        Column("suite", lambda row: row.suite),
        Column("signature", lambda row: row.signature),
    ]
    return _table(board, columns, [])


def _table(board: Leaderboard, columns: Sequence[Column], legend: Sequence[str]) -> Table:
    first = board.rows[0]
    rows = [[column.cell(row) for column in columns] for row in board.rows]
    table = Table(board.suite, [column.heading for column in columns], rows).without_empty_columns()
    ranked_by = "slot F1" if first.overall.slot_f1 is not None else "intent accuracy"
    notes = [f"Percentages, ranked by mean {ranked_by} on the noisy sets."]
    if any(heading.endswith(("ρ", "R_NRM")) for heading in table.header):
        notes.append(f"ρ is the share of {first.baseline}'s loss that a model wins back.")
    if "±" in table.header:
        notes.append("± is the standard deviation over seeds; the interval is over utterances.")
    return table._replace(notes=[*notes, *legend, f"Signature: {first.signature}"])


def _is_tied(row: Standing) -> bool:
    return row.p_value_to_next is not None and row.p_value_to_next >= SIGNIFICANT_BELOW


def _scores(board: Leaderboard, metrics: Sequence[str], each_set: bool) -> list[Column]:
    first = board.rows[0]
    if metrics:
        return [column for key in metrics for column in _chosen(key, first)]
    main = first.overall.ranking_metric
    names = first.sets if each_set else [CLEAN]
    extras = ["delta_f1", "rho"] if each_set else ["rho"]
    extras += ["intent_accuracy"] if main == "slot_f1" else []
    return [
        Column("seeds", lambda row: len(row.seeds)),
        *(_of_set(name, main, name) for name in names),
        _overall(main)._replace(heading="noisy"),
        Column("±", lambda row: row.spread),
        Column("95% interval", lambda row: (row.overall.intervals or {}).get(main)),
        *map(_overall, extras),
    ]


def _chosen(key: str, first: Standing) -> list[Column]:
    """`rho` or `overall.rho`, `sets.rho` for every set, `sets.NAME.rho`, `levels.LEVEL.rho`."""
    place, _, metric = key.rpartition(".")
    if metric not in HEADINGS:
        raise unknown("metric", metric, HEADINGS)
    heading = HEADINGS[metric]
    places = {"overall": [_overall(metric)]} if hasattr(first.overall, metric) else {}
    for level in LEVELS if places else ():
        places[f"levels.{level}"] = [_of_level(level, metric, f"{level} {heading}")]
    if hasattr(first.sets[CLEAN], metric):
        each = {name: _of_set(name, metric, f"{name} {heading}") for name in first.sets}
        places |= {f"sets.{name}": [column] for name, column in each.items()}
        places["sets"] = list(each.values())
    for candidate in (place or "overall", f"sets.{place}"):
        if candidate in places:
            return places[candidate]
    raise unknown("metric", key, (f"{known}.{metric}" for known in places))


def _overall(metric: str) -> Column:
    return Column(HEADINGS[metric], lambda row: getattr(row.overall, metric))


def _of_set(name: str, metric: str, heading: str) -> Column:
    return Column(heading, lambda row: getattr(row.sets[name], metric))


def _of_level(level: str, metric: str, heading: str) -> Column:
    return Column(heading, lambda row: getattr(row.levels.get(level), metric, None))
