"""Tables in a terminal."""

import sys

from rich import box
from rich import table as rich_table
from rich.console import Console
from rich.text import Text

from noisebench.console import printable
from noisebench.report.table import Table, shown

_UNLIMITED_WIDTH = 10_000


def print_tables(*tables: Table) -> None:
    for number, table in enumerate(tables):
        console = Console(highlight=False)
        wide = console.options.update_width(_UNLIMITED_WIDTH)
        grid = _grid(table, padding=1)
        if console.measure(grid, options=wide).maximum > console.width:
            grid = _grid(table, padding=0)
        if not sys.stdout.isatty():  # in a file or a pipe, a wide table beats a folded word
            console.width = max(console.width, console.measure(grid, options=wide).minimum)
        if number:
            console.print()
        for line in table.title.splitlines():
            console.print(_plain(line), style="bold")
        console.print(grid)
        for note in table.notes:
            console.print(_plain(note), style="dim")


def _grid(table: Table, padding: int) -> rich_table.Table:
    grid = rich_table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, padding)
    )
    for title, is_text in zip(table.header, table.text_columns(), strict=True):
        heading = Text("\n").join(map(_plain, title.split("\n")))
        justify = "left" if is_text else "right"
        grid.add_column(heading, justify=justify, overflow="fold", no_wrap=not is_text)  # type: ignore[arg-type]
    for row in table.rows:
        grid.add_row(*(_plain(shown(cell)) for cell in row))
    return grid


def _plain(text: str) -> Text:
    return Text(printable(text).replace("\n", "\\n"))
