"""Text with its slots marked inside it, and perhaps the plain text beside it."""

from bisect import bisect_left
from dataclasses import dataclass

from noisebench.formats import markup
from noisebench.formats.messages import quote
from noisebench.formats.records.cells import as_text
from noisebench.formats.records.layout import Record, Words
from noisebench.formats.source import Source
from noisebench.formats.spans import Range, tokens_and_tags
from noisebench.formats.target import Target
from noisebench.utterance import Utterance


@dataclass
class Inline:
    """Without a `style`, the first row that has markup sets it."""

    marked: str
    text: str | None = None
    style: markup.Style | None = None
    meta_key = markup.ANNOTATIONS

    @property
    def keys(self) -> tuple[str | None, ...]:
        return self.marked, self.text

    def read(self, record: Record, meta: Record, source: Source) -> Words:
        plain = as_text(record.get(self.text)) if self.text else ""
        marked = as_text(record.get(self.marked))
        if not marked.strip():
            return (*tokens_and_tags(plain, []), plain)
        own_style = markup.style_of([marked])
        self.style = self.style or own_style
        text, ranges, annotations, several = markup.parse(
            marked, own_style or self.style or markup.Style.RASA
        )
        if annotations:
            meta[self.meta_key] = annotations
        if several:
            source.note(markup.SEVERAL_TYPES)
        if plain and plain != text:
            if _letters(plain) == _letters(text):
                text, ranges = plain, _moved(ranges, text, plain)
            else:
                source.note(
                    f"where {quote(self.text)} has other words, {quote(self.marked)} is read"
                )
        return (*tokens_and_tags(text, ranges), text)

    def write(self, utterance: Utterance, target: Target) -> Record:
        target.note_if_unlabelled(utterance)
        marked = markup.render(utterance, self.style or markup.Style.RASA, target)
        return ({self.text: utterance.surface} if self.text else {}) | {self.marked: marked}


class Slurp(Inline):
    """SLURP repeats its markup as lists of tokens and entities, which are written anew."""

    @property
    def keys(self) -> tuple[str | None, ...]:
        return *super().keys, "tokens", "entities"

    def write(self, utterance: Utterance, target: Target) -> Record:
        return super().write(utterance, target) | {
            "tokens": [{"surface": word, "id": n} for n, word in enumerate(utterance.tokens)],
            "entities": [
                {"span": list(range(start, end)), "type": slot_type}
                for slot_type, start, end in utterance.spans()
            ],
        }


def _letters(text: str) -> list[str]:
    return [letter.lower() for letter in text if not letter.isspace()]


def _moved(ranges: list[Range], old: str, new: str) -> list[Range]:
    """The same slots in a text that differs in case and spacing alone."""
    before, after = ([n for n, c in enumerate(text) if not c.isspace()] for text in (old, new))
    letters = [
        (bisect_left(before, start), bisect_left(before, end), name) for start, end, name in ranges
    ]
    return [
        Range(after[a], after[b - 1] + 1, name) if a < b else Range(0, 0, name)
        for a, b, name in letters
    ]
