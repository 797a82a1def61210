"""Text around the utterance that has nothing to do with it."""

from collections.abc import Iterator
from itertools import chain, islice

from noisebench.errors import InputError
from noisebench.noise.edits import MAX_TOKENS, Edit, Edits, opened
from noisebench.noise.phrases import listed, put_after, put_before
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, corpus_noise, noise
from noisebench.utterance import Utterance

_LONG_ROW = 10
# None of these holds a time, place, number or negation, which a model would be right to tag.
_OPENERS = listed("""
    while we are at it | as a matter of fact | to be honest | between you and me
    come to think of it | for what it is worth | as I was saying | in any case | frankly speaking
    on the other hand | from what I gather | to tell the truth | incidentally | as it happens
    generally speaking | truth be told | with that in mind | in other words | all joking aside
    as everybody knows | oddly enough | on reflection | to put it simply | having said that
    as luck would have it | in all fairness | needless to say | speaking of which | anyhow
    all things considered
""")
_SAYINGS = listed("""
    actions speak louder than words | practice makes perfect | haste makes waste
    variety is the spice of life | birds of a feather flock together | laughter is a fine medicine
    many hands make light work | the pen is mightier than the sword | still waters run deep
    beauty is in the eye of the beholder | fortune favours the bold | knowledge is power
    where there is a will there is a way | too many cooks spoil the broth | you reap what you sow
    absence makes the heart grow fonder | curiosity killed the cat | let sleeping dogs lie
    necessity is the mother of invention | a friend in need is a friend indeed
    slow and steady wins the race | a penny saved is a penny earned | patience is a virtue
    great minds think alike | strike while the iron is glowing | appearances can be deceiving
    all things come to those who wait | blood is thicker than water | old habits die hard
    a little learning is a dangerous thing
""")


@noise("append-irr", level="sentence", english=True)
def append_irrelevant(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Puts an irrelevant phrase before the row, and a proverb after a row of ten or more tokens."""
    if not (row.tokens and random.chance(settings.rate)):
        return []
    edits = put_before(f"{random.choice(_OPENERS)} ,", row)
    if len(row.tokens) >= _LONG_ROW:
        edits += put_after(f"{random.choice(_SAYINGS)} .", row)
    return edits


def with_next_two(
    rows: Iterator[tuple[Utterance, Random]],
) -> Iterator[tuple[Utterance, Random, list[Utterance]]]:
    """Each row with the two that follow it; after the last row comes the first."""
    first = list(islice(rows, 3))
    if len(first) < 3:
        for (row, random), (other, _) in zip(first, first[::-1], strict=True):
            yield row, random, [other] * (len(first) - 1)
        return
    (row, random), (second, its_random) = first[:2]
    for third, next_random in chain(first[2:], rows, first[:2]):
        yield row, random, [second, third]
        row, random, second, its_random = second, its_random, third, next_random


@corpus_noise("concat-sent", level="sentence")
def concatenate(
    rows: Iterator[tuple[Utterance, Random]], settings: Settings
) -> Iterator[tuple[Utterance, Edits]]:
    """Appends the next two rows, with their slots; the last rows take the first. The intent stays
    that of the first row.
    """
    for row, random, following in with_next_two(rows):
        end = len(row.tokens)
        if end > MAX_TOKENS:  # each step of a chain trebles it
            raise InputError(f"Row {row.id} has grown past {MAX_TOKENS:,} tokens for concat-sent.")
        tokens: list[str] = []
        tags: list[str] = []
        for other in following if settings.rate == 1 or random.chance(settings.rate) else ():
            if other.tags is not None or row.tags is None:  # untagged slots are not context
                tokens += other.tokens
                tags += opened(other)
        yield row, [Edit(end, end, tokens, tags)]
