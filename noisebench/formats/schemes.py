"""Tag schemes. Utterances hold BIO; a file's own scheme is translated on the way in and out."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum
from itertools import chain

from noisebench.utterance import spans_of, tags_of

Tags = tuple[str, ...]

# What was meant to have a prefix, or to be `O`, and so is no bare type: B_city, X-city, b-city, 0.
_NOT_BARE = re.compile(r"[A-Zbi](?:[-_]|$)|o$|-?\d+$|\s*$")


class Scheme(Enum):
    BIO = "BIO"
    IOB1 = "IOB1"
    BIOES = "BIOES"
    BILOU = "BILOU"
    BARE = "bare types"

    def allows(self, tag: str) -> bool:
        if tag == "O":
            return True
        if self is Scheme.BARE:
            return not _NOT_BARE.match(tag)
        return len(tag) > 2 and tag[1] == "-" and tag[0] in _PREFIXES[self] and tag == tag.strip()

    def describe(self) -> str:
        if self is Scheme.BARE:
            return "this file's tags are O or a bare slot type"
        *others, last = (f"{prefix}-<type>" for prefix in _PREFIXES[self])
        return f"a tag is O, {', '.join(others)} or {last}"

    def to_bio(self, tags: Tags) -> Tags:
        if self is Scheme.BIO:
            return tags
        if self is Scheme.BARE:
            tags = tuple(tag if tag == "O" else f"I-{tag}" for tag in tags)
        elif self is not Scheme.IOB1:
            tags = tuple(
                tag
                if tag == "O"
                else ("B" if tag[0] in "BSU" or before[0] in "ESLU" else "I") + tag[1:]
                for before, tag in zip(("O", *tags), tags, strict=False)
            )
        return tags_of(spans_of(tags), len(tags))

    def from_bio(self, tags: Tags) -> Tags:
        if self is Scheme.BIO:
            return tags
        written = ["O"] * len(tags)
        for slot_type, start, end in spans_of(tags):
            inside = slot_type if self is Scheme.BARE else f"I-{slot_type}"
            written[start:end] = [inside] * (end - start)
            if self is Scheme.IOB1:
                if start and tags[start - 1][2:] == slot_type:
                    written[start] = f"B-{slot_type}"
            elif self is not Scheme.BARE:
                last, single = _PREFIXES[self][2], _PREFIXES[self][3]
                written[end - 1] = f"{last}-{slot_type}"
                written[start] = f"{'B' if end - start > 1 else single}-{slot_type}"
        return tuple(written)


_PREFIXES = {Scheme.BIO: "BI", Scheme.IOB1: "BI", Scheme.BIOES: "BIES", Scheme.BILOU: "BILU"}


def find_scheme(rows: Iterable[Sequence[str] | None]) -> Scheme | None:
    """The scheme that these rows' tags show, or None while they hold no slot."""
    tagged = [tags for tags in rows if tags]
    seen = set(chain.from_iterable(tagged)) - {"O"}
    if not seen:
        return None
    prefixes = {tag[0] for tag in seen if tag[1:2] == "-"}
    if not prefixes & set("BIESLU") and any(map(Scheme.BARE.allows, seen)):
        return Scheme.BARE
    for scheme in (Scheme.BIOES, Scheme.BILOU):
        # One stray E- among BIO rows is a mistake to report, not a scheme.
        if prefixes & set(_PREFIXES[scheme][2:]) and _mostly_closed(tagged, _PREFIXES[scheme][2:]):
            return scheme
    opens_with_b = any(
        tag[:2] == "B-" and before[2:] != tag[2:]
        for tags in tagged
        for before, tag in zip(("O", *tags), tags, strict=False)
    )
    return Scheme.IOB1 if "I" in prefixes and not opens_with_b else Scheme.BIO


def _mostly_closed(rows: Sequence[Sequence[str]], closing: str) -> bool:
    """Whether most slots end in one of the `closing` prefixes."""
    ends = [
        tag[:1] in closing
        for tags in rows
        for tag, after in zip(tags, (*tags[1:], "O"), strict=True)
        if tag != "O" and after[2:] != tag[2:]
    ]
    return 2 * sum(ends) > len(ends)


def looks_like_tag(cell: str) -> bool:
    return cell == "O" or (cell[1:2] == "-" and cell[0] in "BIESLU")
