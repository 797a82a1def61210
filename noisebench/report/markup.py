"""Tables as Markdown, CSV and LaTeX. Whatever a user named stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from noisebench.console import printable
from noisebench.report.table import Cell, Table, shown

_MARKDOWN_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "–": "--",
        "Δ": r"$\Delta$",
        "ρ": r"$\rho$",
        "±": r"$\pm$",
        "≈": r"$\approx$",
        "†": r"\dag{}",
    }
)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def _markdown(text: str) -> str:
    # An underscore inside a word emphasises nothing; a colon or dot could make a link.
    special = r"[\\`*\[\]|~$<>&]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\."
    return re.sub(special, lambda m: _MARKDOWN_ENTITIES.get(m[0], f"\\{m[0]}"), _one_line(text))


def as_markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    rule = line("---" if is_text else "--:" for is_text in table.text_columns())
    rows = "".join(line(_markdown(shown(cell)) for cell in row) for row in table.rows)
    notes = "".join(f"- {_markdown(note)}\n" for note in table.notes)
    header = line(map(_markdown, table.header))
    return f"## {_markdown(table.title)}\n\n{header}{rule}{rows}\n{notes}".rstrip() + "\n"


def as_latex(table: Table) -> str:
    """A booktabs table, with its notes as the caption."""

    def escaped(text: str) -> str:
        return _one_line(text).translate(_LATEX)

    def cell(value: Cell) -> str:
        text = escaped(shown(value))
        return text.replace("-", "$-$") if isinstance(value, float) else text

    def line(cells: Iterable[Cell]) -> str:
        return " & ".join(map(cell, cells)) + r" \\"

    alignment = "".join("l" if is_text else "r" for is_text in table.text_columns())
    lines = [
        r"% Needs \usepackage{booktabs,adjustbox}",
        r"\begin{table*}",
        r"\centering",
        r"\begin{adjustbox}{max width=\linewidth}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line(table.header),
        r"\midrule",
        *map(line, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        rf"\caption{{{escaped(' '.join([f'{table.title}.', *table.notes]))}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def as_csv(tables: Sequence[Table]) -> str:
    """One sheet with every table's columns. An interval takes two; an undefined value is blank."""
    rows: list[dict[str, str]] = []
    for table in tables:
        intervals = {
            i for row in table.rows for i, cell in enumerate(row) if isinstance(cell, tuple)
        }
        for row in table.rows:
            rows.append({})
            for index, (title, cell) in enumerate(zip(table.header, row, strict=True)):
                named: dict[str, Cell] = {title: cell}
                if index in intervals:
                    low, high = cell if isinstance(cell, tuple) else (None, None)
                    named = {f"{title} low": low, f"{title} high": high}
                rows[-1] |= {_inert(name): _csv_cell(value) for name, value in named.items()}
    output = io.StringIO()
    columns = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.DictWriter(output, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return output.getvalue()


def _csv_cell(cell: Cell) -> str:
    return "" if cell is None else _inert(cell) if type(cell) is str else shown(cell)


def _inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    line = _one_line(text)
    return f"'{line}" if line.lstrip().startswith(("=", "+", "-", "@")) else line
