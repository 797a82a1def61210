"""Raw text to tokens. Tokens cover every character but whitespace, and none is rewritten."""

import re
import unicodedata
from functools import cache

# Scripts written without spaces get a token per character: any longer token would have to come
# from a dictionary or from the slots, and the slots are what a model must find.
_UNSPACED = (
    "\u0e00-\u0fff"  # Thai, Lao, Tibetan
    "\u1000-\u109f\u1780-\u17ff"  # Myanmar, Khmer
    "\u3005-\u3007\u3040-\u312f\u31f0-\u31ff\uff66-\uff9f"  # kana, Bopomofo
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)


@cache
def _pattern(ascii_only: bool) -> re.Pattern[str]:
    if ascii_only:
        letters, other = r"\w++", r"\S"
    else:
        # `\w` leaves out combining marks, which would cut Devanagari words and emoji apart.
        codes = map(chr, range(0x300, 0x1E950))
        marks = "".join(mark for mark in codes if unicodedata.category(mark)[0] == "M")
        marks = f"[{marks}\u200c\u200d\U0001f3fb-\U0001f3ff]"
        letters = rf"[^\W{_UNSPACED}](?:[^\W{_UNSPACED}]++|{marks})*+"
        other = rf"\S(?:\u200d[^\s\w]|{marks})*+"
    joiner = r"(?:[-'’./@&]|://|(?<=\d)[:,](?=\d))"
    return re.compile(rf"{letters}(?:{joiner}{letters})*+|\.{{2,}}+|{other}")


def tokenise(text: str) -> tuple[str, ...]:
    """Split off punctuation, but keep `what's`, `7:30`, `check-in` and `a@b.org` whole."""
    return tuple(_pattern(text.isascii()).findall(text))
