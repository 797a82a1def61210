import re

import pytest

from noisebench import Utterance
from noisebench.formats.tokenise import tokenise
from noisebench.utterance import Span, tags_of


@pytest.fixture(scope="session")
def row():
    """Make a row from text such as `fly to [new york](city)`."""

    def make(marked, id="1", **fields):
        tokens, spans, text = [], [], ""
        for plain, value, kind in re.findall(r"([^\[]*)(?:\[(.*?)\](?:\((\w+)\))?)?", marked):
            tokens += tokenise(plain)
            if value:
                spans.append(Span(kind or "x", len(tokens), len(tokens) + len(tokenise(value))))
            tokens += tokenise(value)
            text += plain + value
        return Utterance(id, tuple(tokens), tags_of(spans, len(tokens)), text=text, **fields)

    return make


@pytest.fixture(scope="session")
def marked():
    """A row's text with its slots in brackets."""

    def show(row):
        text, offsets = row.surface, row.offsets()
        for span in reversed(row.spans()):
            start, end = offsets[span.start][0], offsets[span.end - 1][1]
            text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
        return text

    return show
