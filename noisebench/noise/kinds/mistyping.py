"""Slips of the fingers, and the mistakes of poor spellers."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from noisebench.noise.edits import Edits, continues
from noisebench.noise.english import STOP_WORDS, one_of, word_list
from noisebench.noise.letters import SWAP, alphabet_neighbours, slip
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, noise
from noisebench.noise.words import word_noise
from noisebench.utterance import Utterance


@lru_cache(maxsize=1 << 15)
def _letters(word: str) -> Sequence[int]:
    """Where a word's letters and their marks are; nowhere in a stop word."""
    if word.isalpha():
        return () if word.lower() in STOP_WORDS else range(len(word))
    if not any(map(str.isalpha, word)):
        return ()
    return [at for at, one in enumerate(word) if unicodedata.category(one)[0] in "LM"]


@word_noise("typos", level="character", counted=True, rate=0.3)
def typo(word: str, random: Random) -> str | None:
    """Adds, replaces, deletes or swaps a letter, but no word's first or last. Spares stop words."""
    letters = _letters(word)
    inner = len(letters) - 2
    if inner < 1:
        return None
    draw = random.spare()
    if draw & 3 == SWAP and inner > 1:
        return slip(word, letters[1 + (draw >> 14) % (inner - 1)], SWAP, draw >> 2)
    return slip(word, letters[1 + (draw >> 14) % inner], (draw & 3) % SWAP, draw >> 2)


@noise("ent-typos", level="character", rate_of="slots", keeps_length=True)
def ent_typos(row: Utterance, random: Random, settings: Settings) -> Edits:
    """A typo in one word of every slot that has a non-stop word of four or more letters."""
    edits, tokens, tags, rate = {}, row.tokens, row.tags or (), settings.rate
    slots: list[list[int]] = []  # the long words of each; faster than `row.spans()`
    for index, tag in enumerate(tags):
        if tag != "O":
            if tag[0] == "B" or not continues(tags, index):
                slots.append([])
            if len(tokens[index]) > 3 and len(_letters(tokens[index])) > 3:
                slots[-1].append(index)
    for long in slots:
        if long and (rate == 1 or random.chance(rate)):
            index = random.choice(long)
            edits[index] = typo(tokens[index], random) or tokens[index]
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
    draw = random.spare()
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
