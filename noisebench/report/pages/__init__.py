"""Self-contained HTML pages: the leaderboard here, and the report in `pages.report`."""

from collections.abc import Sequence

from noisebench.report.pages.document import document
from noisebench.report.pages.grid import grid_of
from noisebench.report.table import Table


def leaderboard_page(tables: Sequence[Table]) -> str:
    """Each table's rows come best first, and keep that rank beside them however they are sorted."""
    ranked = [
        table._replace(
            header=[table.header[0], "rank", *table.header[1:]],
            rows=[[name, rank, *rest] for rank, (name, *rest) in enumerate(table.rows, 1)],
        )
        for table in tables
    ]
    return document("leaderboard", ["page.css"], ["tables.js"], grids=list(map(grid_of, ranked)))
