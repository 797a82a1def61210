"""Tables in a terminal. rich's own take longer to lay out than a leaderboard takes to rank."""

import sys
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from noisebench.console import printable
from noisebench.report.table import Table, shown

_NARROWEST = 8  # a column of text is not squeezed below this


def print_tables(*tables: Table) -> None:
    console = Console(highlight=False)
    for number, table in enumerate(tables):
        if number:
            console.print()
        for line in table.title.splitlines():
            console.print(Text(_plain(line)), style="bold")
        head, body = _grid(table, console)
        console.out(head, style="bold")
        console.out(body)
        for note in table.notes:
            console.print(Text(_plain(note)), style="dim")


def _grid(table: Table, console: Console) -> tuple[str, str]:
    """The headings, and the rule with the rows under it."""
    is_text = table.text_columns()
    headings = [list(map(_plain, title.split("\n"))) for title in table.header]
    rows = [[_plain(shown(cell)) for cell in row] for row in table.rows]
    columns = [[*lines, *(row[n] for row in rows)] for n, lines in enumerate(headings)]
    widths, gap = _fit(columns, is_text, console.width)

    def wrapped(cell: str, width: int) -> list[str]:
        if cell_len(cell) <= width:
            return [cell]
        return [line.plain.rstrip() for line in Text(cell).wrap(console, width, overflow="fold")]

    def lines(cells: Sequence[Sequence[str]]) -> Iterator[str]:
        for parts in zip_longest(*cells, fillvalue=""):
            spaces = (" " * (w - cell_len(part)) for part, w in zip(parts, widths, strict=True))
            sides = zip(parts, spaces, is_text, strict=True)
            yield gap.join(p + s if left else s + p for p, s, left in sides).rstrip()

    # Headings stand on the rule, so they are laid out from their last lines up.
    upwards = [
        [line for part in parts for line in wrapped(part, width)][::-1]
        for parts, width in zip(headings, widths, strict=True)
    ]
    body = [line for row in rows for line in lines(list(map(wrapped, row, widths)))]
    rule = "─" * (sum(widths) + len(gap) * (len(widths) - 1))
    return "\n".join([*lines(upwards)][::-1]), "\n".join([rule, *body])


def _fit(columns: Sequence[list[str]], is_text: Sequence[bool], room: int) -> tuple[list[int], str]:
    """Each column's width, and the gap between two. Figures are never squeezed."""
    widths = [max(map(cell_len, column)) for column in columns]
    if sum(widths) + 2 * (len(widths) - 1) <= room:
        return widths, "  "
    least = [
        min(width, _least(column)) if text else width
        for column, width, text in zip(columns, widths, is_text, strict=True)
    ]
    widths = [max(floor, min(width, room)) for floor, width in zip(least, widths, strict=True)]
    for _ in range(sum(widths) + len(widths) - 1 - room):
        if loose := [n for n, width in enumerate(widths) if width > least[n]]:
            widths[max(loose, key=widths.__getitem__)] -= 1
    return widths, " "


def _least(column: Sequence[str]) -> int:
    if sys.stdout.isatty():
        return _NARROWEST
    # In a file or a pipe, a wide table beats a folded word.
    return max([_NARROWEST, *(cell_len(word) for cell in column for word in cell.split())])


def _plain(text: str) -> str:
    return printable(text).replace("\n", "\\n")
