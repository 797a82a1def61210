"""What a speech recogniser might write, by rules alone."""

from noisebench.noise.edits import Edit, Edits
from noisebench.noise.english import (
    STOP_WORDS,
    is_clitic,
    is_negation,
    look_up,
    looks_english,
    word_list,
)
from noisebench.noise.numerals import MONTHS, spoken
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, noise
from noisebench.noise.words import is_word, next_in_stretch, scan
from noisebench.utterance import Utterance

# Of the words that allow it.
_NAME_SHARE = 0.4
_SOUND_ALIKE_SHARE = 0.25
_SHORT_MONTHS = {month[:3]: month for month in MONTHS} | {"sept": "september"}
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}


def _split_name(word: str) -> list[str] | None:
    """Two words that sound like the name."""
    common, english = word_list("common"), word_list("english")
    for cut in range(3, min(len(word), 30) - 2):
        halves = [word[:cut], word[cut:]]
        if all(half in (common if len(half) < 5 else english) for half in halves):
            return None if any(map(is_negation, halves)) or halves[1] == "ing" else halves
    return None


def _is_one_name(word: str, following: str) -> bool:
    """Whether a recogniser might write the two as one word."""
    pair, common = {word, following}, word_list("common")
    if not (word + following).isalpha() or len(following) < 3 or pair & STOP_WORDS:
        return False
    is_short_name = 1 < len(word) < 5 and following not in common and following not in MONTHS
    return word + following in word_list("english") or (is_short_name and word not in _SHORT_MONTHS)


def _misheard(word: str, in_slot: bool, random: Random) -> str:
    """A slot keeps its very sound, and no number or negation comes or goes."""

    def is_free(one: str) -> bool:
        return not is_negation(one) and one not in word_list("slot-like")

    alike = look_up("homophones", word)
    if not (alike or in_slot or len(word) < 4 or word in STOP_WORDS):
        alike = look_up("near-homophones", word)
    alike = list(filter(is_free, alike))
    return random.choice(alike) if alike and is_free(word) else word


@noise("speech", level="word", rate_of="words", target="both", english=True)
def speech(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Noise-SF's Speech: numbers and times spelled out, no punctuation or capitals, some names
    split or joined, and some sound-alikes.
    """
    words = ["", *(token.lower() for token in row.tokens), "", ""]

    def rule(index: int) -> Edit | None:
        before, word, after, beyond = words[index : index + 4]
        partner = next_in_stretch(row, index).lower()
        in_slot = row.tags is not None and row.tags[index] != "O"
        if not random.chance(settings.rate):
            return None
        if word in _CURRENCIES and partner[:1].isdigit():
            return Edit(index, index + 2, [*spoken(partner, "$"), _CURRENCIES[word]])
        if word in _CURRENCIES:
            return Edit(index, index + 1, [_CURRENCIES[word]])
        if word in _SHORT_MONTHS and in_slot and (partner[:1].isdigit() or partner == "the"):
            return Edit(index, index + 1, [_SHORT_MONTHS[word]])
        said = spoken(word, before, after + beyond if beyond == "m" else after)
        if said == [word] and not is_clitic(after):
            if in_slot and random.chance(_NAME_SHARE):
                if partner and _is_one_name(word, partner):
                    return Edit(index, index + 2, [word + partner])
                if word not in word_list("common"):
                    said = _split_name(word) or said
            elif random.chance(_SOUND_ALIKE_SHARE):
                said = [_misheard(word, in_slot, random)]
        said = [one for one in said if is_word(one)]
        return Edit(index, index + 1, said) if said != [row.tokens[index]] else None

    return scan(row, settings.target, rule) if looks_english(row) else []
