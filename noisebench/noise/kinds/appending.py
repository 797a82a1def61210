"""Text around the utterance that has nothing to do with it."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from noisebench.noise.edits import Edit, Edits
from noisebench.noise.phrases import listed, put_after, put_before
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, corpus_noise, noise
from noisebench.utterance import Utterance, tags_of

_LONG_ROW = 10
# None of these holds a time, place, number or negation, which a model would be right to tag.
_OPENERS = listed("""
    by the way | as a matter of fact | to be honest | between you and me | all things considered
    come to think of it | for what it is worth | as I was saying | in any case | frankly speaking
    on the other hand | as far as I can tell | to tell the truth | incidentally | as it happens
    generally speaking | if you ask me | with that in mind | in other words | be that as it may
    as everybody knows | oddly enough | on reflection | to put it simply | having said that
    as luck would have it | in my opinion | for the record | speaking of which | anyhow
""")
_SAYINGS = listed("""
    actions speak louder than words | practice makes perfect | haste makes waste
    every cloud has a silver lining | birds of a feather flock together | look before you leap
    many hands make light work | the pen is mightier than the sword | still waters run deep
    beauty is in the eye of the beholder | fortune favours the bold | knowledge is power
    where there is a will there is a way | too many cooks spoil the broth | you reap what you sow
    absence makes the heart grow fonder | curiosity killed the cat | let sleeping dogs lie
    necessity is the mother of invention | a friend in need is a friend indeed
    slow and steady wins the race | a penny saved is a penny earned | patience is a virtue
    great minds think alike | strike while the iron is glowing | appearances can be deceiving
    good things come to those who wait | blood is thicker than water | old habits die hard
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


def _appended(row: Utterance, others: list[Utterance]) -> list[Edit]:
    end = len(row.tokens)
    return [
        Edit(end, end, other.tokens, tags_of(other.spans(), len(other.tokens)))
        for other in others
        if row.tags is None or other.tags is not None  # unknown slots must not pass for context
    ]


@corpus_noise("concat-sent", level="sentence")
def concatenate(
    rows: Iterator[tuple[Utterance, Random]], settings: Settings
) -> Iterator[tuple[Utterance, Edits]]:
    """Appends the next two rows, with their slots; the last rows take the first. The intent stays
    that of the first row.
    """
    waiting = deque(islice(rows, 3))
    reach = len(waiting) - 1
    spare = deque(waiting)
    while waiting:
        row, random = waiting.popleft()
        others = [other for other, _ in [*waiting, *spare][:reach]]
        yield row, _appended(row, others) if random.chance(settings.rate) else []
        waiting.extend(islice(rows, 1))
