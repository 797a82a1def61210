"""Slips of the fingers, and the mistakes of poor spellers."""

import re
import unicodedata
from functools import lru_cache

from noisebench.noise.edits import Edits
from noisebench.noise.english import STOP_WORDS, one_of, word_list
from noisebench.noise.letters import SWAP, alphabet_neighbours, slip
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, noise
from noisebench.noise.words import change_some, word_noise
from noisebench.utterance import Utterance


@lru_cache(maxsize=1 << 15)
def _letters(word: str) -> tuple[int, ...]:
    """Where a word's letters and their marks are; nowhere in a stop word."""
    if word.lower() in STOP_WORDS or not any(map(str.isalpha, word)):
        return ()
    return tuple(at for at, one in enumerate(word) if unicodedata.category(one)[0] in "LM")


@word_noise("typos", level="character", counted=True, rate=0.3)
def typo(word: str, random: Random) -> str | None:
    """Adds, replaces, deletes or swaps a letter, but no word's first or last. Spares stop words."""
    inner = _letters(word)[1:-1]
    if not inner:
        return None
    place, kind = random.choice(inner), random.below(4)
    if kind == SWAP and place + 1 not in inner:
        return slip(word, place - 1, SWAP, random) if place - 1 in inner else typo(word, random)
    return slip(word, place, kind, random)


def _typo_if_long(word: str, random: Random) -> str | None:
    return typo(word, random) if len(_letters(word)) >= 4 else None


@noise("ent-typos", level="character", rate_of="slots", keeps_length=True)
def ent_typos(row: Utterance, random: Random, settings: Settings) -> Edits:
    """A typo in one word of every slot that has a non-stop word of four or more letters."""
    edits: dict[int, str] = {}
    for _, start, end in row.spans():
        if random.chance(settings.rate):
            edits |= change_some(row, list(range(start, end)), 1, _typo_if_long, random)
    return edits


_KEYBOARDS = (
    ("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    ("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"),
    (" ςερτυθιοπ", "ασδφγηξκλ", "ζχψωβνμ"),
    ("  קראטוןםפ", "שדגכעיחלךף", "זסבהנמצתץ"),
    ("ضصثقفغعهخحجد", "شسيبلاتنمكط", "ئءؤر ىةوزظ"),
)
# Each row of keys stands half a key to the right of the one above.
_TOUCHING = ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, -1), (1, 0))


def _neighbours(rows: tuple[str, ...]) -> dict[str, str]:
    keys = {(y, x): key for y, row in enumerate(rows) for x, key in enumerate(row) if key != " "}
    return {
        key: "".join(keys.get((y + down, x + right), "") for down, right in _TOUCHING)
        for (y, x), key in keys.items()
    }


_NEIGHBOURS = {key: near for rows in _KEYBOARDS for key, near in _neighbours(rows).items()}


@lru_cache(maxsize=1 << 14)
def _keys_near(letter: str) -> str:
    near = _NEIGHBOURS.get(unicodedata.normalize("NFD", letter.lower())[0])
    if near is None:
        return alphabet_neighbours(letter)
    return near.upper() if letter.isupper() else near


@word_noise("keyboard", level="character", counted=True, rate=0.2)
def neighbouring_key(word: str, random: Random) -> str | None:
    """Hits a neighbouring key, on a QWERTY, Russian, Greek, Hebrew or Arabic keyboard; in other
    scripts, a neighbouring letter. Spares stop words.
    """
    letters = _letters(word)
    if not letters:
        return None
    draw = random.below(1 << 30)
    place = letters[(draw >> 12) % len(letters)]
    near = _keys_near(word[place])
    return f"{word[:place]}{near[draw % len(near)]}{word[place + 1 :]}"


_MISSPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Doubled letters
        (r"([b-df-hj-np-tv-z])\1", r"\1"),
        (r"(?<=[aeiou])([cdflmnprst])(?=[aeiou].)", r"\1\1"),
        (r"(?<=[^aeiou][aeiu])l$", "ll"),
        # Pairs of vowels
        ("ie(?=.)", "ei"),
        ("ei", "ie"),
        ("ea(?=[^r])", "ee"),
        ("ee(?=.)", "ea"),
        ("ai([dlmnt])$", r"a\1e"),
        ("(?<=[^aeiou])a([klmnt])e$", r"ai\1"),
        ("oa([dlmnt])$", r"o\1e"),
        ("(?<=..)au", "a"),
        ("ou(?=[nt])", "ow"),
        ("(?<=..)ou(?=r|s$)", "o"),
        ("(?<=[^aeiou])y(?=[^aeiou])", "i"),
        # Spelling by sound
        ("ph", "f"),
        ("ck", "k"),
        ("(?<![sc])c(?=[eiy])", "s"),
        ("(?<!c)c(?=[aour]|$)", "k"),
        ("(?<=.[aeiou])s(?=e[ds]?$)", "z"),
        ("(?<=[aeiou])x", "cks"),
        ("qu", "kw"),
        ("d?g(?=e$)", "j"),
        ("ight(s?)$", r"ite\1"),
        ("tion", "shun"),
        ("tion", "sion"),
        ("sion", "tion"),
        ("ture", "cher"),
        ("tch", "ch"),
        # Silent letters
        ("^k(?=n)|^w(?=r)|(?<=^w)h|(?<=m)b$|(?<=s)c(?=[eih])|(?<=g)u(?=[aei])", ""),
        ("(?<=[a-z]{3}[^aeiou])e(?=$|ly$|ment)", ""),
        ("(?<=[^aeiou][aeiou][cgkmstvz])ing$", "eing"),
        # Unstressed vowels
        ("(?<=...)a(?=n[ct]e?s?$|r[ys]?$|ls?$)", "e"),
        ("(?<=...)e(?=n[ct]e?s?$|ry$)", "a"),
        ("(?<=...)er(?=s?$)", "ur"),
        ("(?<=...)o(?=[rn]s?$)", "e"),
        ("(?<=..[^aeiou])[ai](?=[^aeiou][aeiou].)", "e"),
        ("(?<=..[^aeiou])e(?=[^aeiou][aeiou].)", "a"),
        ("(?<=^[dr])e(?=[^aeiou]...)", "i"),
        ("able$", "ible"),
        ("ible$", "able"),
        ("(?<=..[^aeiou])le$", "el"),
        ("(?<=..[^aeiou])el$", "le"),
        ("(?<=..[^aeiou])y$", "ey"),
        ("(?<=..)ies$", "ys"),
        ("(?<=..)est$", "ist"),
    )
]


@lru_cache(maxsize=1 << 15)
def _misspellings(word: str) -> list[str]:
    if len(word) < 3 or word in STOP_WORDS or word not in word_list("english"):
        return []
    return sorted(
        {
            word[: match.start()] + match.expand(replacement) + word[match.end() :]
            for pattern, replacement in _MISSPELLINGS
            for match in pattern.finditer(word)
        }
    )


@word_noise("spelling", level="character", counted=True, rate=0.3, english=True)
def misspell(word: str, random: Random) -> str | None:
    """Spells as poor spellers do: doubled letters, ie for ei, by sound. Spares stop words."""
    return one_of(_misspellings(word.lower()), word, random)
