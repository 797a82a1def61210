"""Self-contained HTML pages: the leaderboard here, and the report in `pages.report`."""

from collections.abc import Sequence

from noisebench.report.pages.document import document
from noisebench.report.pages.grid import Grid, grid_of
from noisebench.report.table import Table

_RANKING = ("noisy", "±", "95% interval", "next row")


def leaderboard_page(tables: Sequence[Table]) -> str:
    """Each table's rows come best first, and keep that rank beside them however they are sorted."""
    return document("leaderboard", ["page.css"], ["tables.js"], grids=list(map(_ranked, tables)))


def _ranked(table: Table) -> Grid:
    """With the score that ranks moved to the front, where even a phone shows it."""
    columns = sorted(range(1, len(table.header)), key=lambda i: table.header[i] not in _RANKING)
    rows = [[row[0], rank, *(row[i] for i in columns)] for rank, row in enumerate(table.rows, 1)]
    # Once sorted, the row below is no longer the one that a model is tied with.
    header = [table.header[0], "rank", *(table.header[i] for i in columns)]
    header = ["next rank" if title == "next row" else title for title in header]
    notes = [note.replace("next row", "next rank") for note in table.notes]
    return grid_of(Table(table.title, header, rows, notes), bold=_RANKING[0])
