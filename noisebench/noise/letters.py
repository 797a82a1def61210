"""Slips of one character, in the alphabet of the word that they fall in."""

import string
from functools import lru_cache

# This edition of Unicode's tables is in every Python, so the bytes never follow an upgrade.
from unicodedata import ucd_3_2_0 as unicode

_EVERYDAY = {
    "LATIN": string.ascii_lowercase,
    "CYRILLIC": "абвгдежзийклмнопрстуфхцчшщыьэюя",
    "GREEK": "αβγδεζηθικλμνξοπρστυφχψω",
}
ADD, REPLACE, DELETE, SWAP = range(4)


def _kind(character: str) -> tuple[str, str]:
    return unicode.name(character, "").partition(" ")[0], unicode.category(character)


@lru_cache(maxsize=1 << 14)
def others_like(character: str) -> str:
    """The other letters of this one's script and case; digits for a digit, a to z for a symbol."""
    script, category = _kind(character)
    if script in _EVERYDAY:
        alphabet = _EVERYDAY[script].upper() if category == "Lu" else _EVERYDAY[script]
    elif category[0] in "LM" or category == "Nd":
        first = ord(character) // 128 * 128
        block = map(chr, range(first, first + 128))
        alphabet = "".join(other for other in block if _kind(other) == (script, category))
    else:
        alphabet = ""
    return alphabet.replace(character, "") or string.ascii_lowercase


def alphabet_neighbours(character: str) -> str:
    """For a script that no table covers: the letters that stand nearest in its alphabet."""
    nearest = sorted(others_like(character), key=lambda other: abs(ord(other) - ord(character)))
    return "".join(nearest[:4])


def slip(word: str, place: int, kind: int, draw: int) -> str:
    """Add a character beside `word[place]`, replace it, delete it, or swap it with the next.

    The word always changes and never vanishes: a slip that cannot be made becomes a replacement.
    `draw` is a random number of 21 bits or more, which chooses any new character.
    """
    if kind == DELETE and len(word) > 1:
        return word[:place] + word[place + 1 :]
    if kind == SWAP and word[place + 1 : place + 2] not in ("", word[place]):
        return word[:place] + word[place + 1] + word[place] + word[place + 2 :]
    others = others_like(word[place])
    new = others[draw % len(others)]
    if kind == ADD:
        place += draw >> 20 & 1  # before or after
        return f"{word[:place]}{new}{word[place:]}"
    return f"{word[:place]}{new}{word[place + 1 :]}"
