"""Which of a CoNLL file's columns hold what, told from its first sentences."""

import re
from collections import Counter
from dataclasses import dataclass, field

from noisebench.errors import InputError
from noisebench.formats.records import names
from noisebench.formats.records.cells import mostly
from noisebench.formats.schemes import looks_like_tag
from noisebench.formats.source import Source

DOCSTART = "-DOCSTART-"
FIELD = re.compile(r"#\s*+(?P<key>[^\s=:]++)(?:\s*+=\s?|:\s)(?P<value>.*)")


@dataclass
class Columns:
    """Positions count from 0. `comments` are the keys of `# key = value` lines, in order."""

    width: int = 2
    tokens: int = 0
    tags: int | None = 1
    intent: int | None = None
    first_index: int | None = None  # where the first column numbers the tokens
    separator: str = "\t"
    header: str | None = None
    docstart: str = DOCSTART
    comments: dict[str, str] = field(default_factory=dict)  # key to the line's start, as written
    seen_tags: set[str] = field(default_factory=set)

    @property
    def others(self) -> list[int]:
        taken = (self.tokens, self.tags, self.intent, None if self.first_index is None else 0)
        return [column for column in range(self.width) if column not in taken]

    def split(self, line: str) -> list[str]:
        cells = line.split()
        if len(cells) != self.width and "\t" in line:
            return [cell.strip() for cell in line.strip().split("\t")]
        return cells

    def is_comment(self, line: str) -> bool:
        """A `#` is a token where its line has a tag in the right place."""
        if not line.startswith("#"):
            return False
        if self.first_index is not None or ("\t" not in line and FIELD.match(line)):
            return True
        cells = self.split(line)
        if len(cells) != self.width or self.tags is None:
            return len(cells) != self.width
        return not (
            "\t" in line or looks_like_tag(cells[self.tags]) or cells[self.tags] in self.seen_tags
        )


def find_columns(source: Source) -> Columns:
    lines = source.head(5000)
    columns = Columns(separator="\t" if mostly("\t" in line for line in _data(lines)) else " ")
    first = next((line for line in lines if line.strip()), "")
    cells = [names.plain(cell) for cell in first.split()]
    if {"token", "word"} & set(cells) and any(map(names.is_label_name, cells)):
        columns.header = first
        lines.remove(first)
    data = _data(lines) or [
        line for line in lines if line.startswith("#") and not FIELD.match(line)
    ]
    split = (line.strip().split("\t" if columns.separator == "\t" else None) for line in data)
    columns.width = Counter(map(len, split)).most_common(1)[0][0] if data else 1
    sentences = _sentences(lines, set(data), columns)
    if columns.width > 2:
        columns.first_index = next((n for n in (1, 0) if _counts_from(n, sentences)), None)
    _assign(columns, sentences, source)
    return columns


def has_tag_column(lines: list[str]) -> bool:
    """Whether these lines look like CoNLL: the same few columns, one of them tags."""
    rows = [line.strip().split("\t" if "\t" in line else None) for line in _data(lines)]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    rows_alike = [row for row in rows if len(row) == width]
    if width < 2 or 2 * len(rows_alike) < len(rows):
        return False
    first, last = ([row[side] for row in rows_alike] for side in (0, -1))
    if mostly(" " in cell for cell in last):
        return False
    # With bare types, only the O tags show; a first word may be O by chance.
    return 4 * sum(map(looks_like_tag, last)) >= len(last) or (
        width == 2 and all(map(looks_like_tag, first))
    )


def _data(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip() and not line.startswith(("#", DOCSTART))]


def _sentences(lines: list[str], data: set[str], columns: Columns) -> list[list[list[str]]]:
    sentences: list[list[list[str]]] = [[]]
    for line in lines:
        if not line.strip():
            sentences.append([])
        elif line in data and len(cells := columns.split(line)) == columns.width:
            sentences[-1].append(cells)
    return [sentence for sentence in sentences if sentence]


def _counts_from(first: int, sentences: list[list[list[str]]]) -> bool:
    return mostly(row[0] == str(n) for rows in sentences for n, row in enumerate(rows, first))


def _assign(columns: Columns, sentences: list[list[list[str]]], source: Source) -> None:
    given: dict[str, int | None] = {
        role: _position(role, columns.width, source)
        for role in ("tokens", "tags", "intent")
        if role in source.roles
    }
    cells = [[row[n] for rows in sentences for row in rows] for n in range(columns.width)]
    free = [
        n for n in range(columns.first_index is not None, columns.width) if n not in given.values()
    ]
    tag_like = [n for n in free if mostly(map(looks_like_tag, cells[n]))]
    if "tokens" in given and given["tokens"] is not None:
        columns.tokens = given["tokens"]
    elif free:
        # The MIT corpora put the tag first.
        columns.tokens = free.pop(1 if len(free) > 1 and tag_like == free[:1] else 0)
    tag_like = [n for n in tag_like if n in free]
    bare = [n for n in free if "O" in cells[n]]
    columns.tags = given.get("tags", max(tag_like or bare or free, default=None))
    rivals = [
        n + 1
        for n in tag_like[:-1]
        if "B-NP" in cells[tag_like[-1]] or not {"B-NP", "I-NP"} & set(cells[n])
    ]
    if rivals and "tags" not in given:
        source.notes.add(
            f"the tags are read from column {tag_like[-1] + 1}; --columns tags={rivals[-1]} "
            "reads the other column of tags"
        )
    # xSID repeats the intent beside every token.
    is_xsid = columns.first_index is not None and free == [2, 3] and columns.tags == 3
    constant = all(len({row[2] for row in rows}) == 1 for rows in sentences) if is_xsid else False
    columns.intent = given.get("intent", 2 if constant else None)
    columns.seen_tags = set() if columns.tags is None else set(cells[columns.tags])


def _position(role: str, width: int, source: Source) -> int | None:
    given = source.roles[role]
    if given and given not in map(str, range(1, width + 1)):
        raise InputError(
            f"{source.path} has the columns 1 to {width}; --columns {role}={given} is none of them."
        )
    return int(given) - 1 if given else None
