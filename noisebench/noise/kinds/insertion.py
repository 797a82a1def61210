"""Words put in between others, never within a slot."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from noisebench.errors import InputError
from noisebench.noise.edits import Edit, Edits
from noisebench.noise.english import is_clitic, is_negation, word_list
from noisebench.noise.masked_lm import GAP, fitting_words
from noisebench.noise.phrases import in_style, listed, put_before
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, corpus_noise, noise
from noisebench.noise.stored import batches, remembered
from noisebench.noise.words import COUNTED, open_gaps, quota, sample
from noisebench.utterance import Utterance

_STRAY_WORDS = listed("""
    just | really | actually | maybe | please | also | basically | probably | perhaps | simply
    kindly | honestly | possibly | ideally | like | then | so | even | still | literally
""")


def _insert(words: str, gap: int, row: Utterance) -> list[Edit]:
    return [Edit(gap, gap, in_style(words, row))] if gap else put_before(words, row)


@noise("insert-word", level="word", rate=0.15, rate_of=COUNTED, english=True)
def insert_word(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Puts in stray words that change no meaning, such as "just" and "really"."""
    gaps = sample(open_gaps(row), quota(row, settings.rate), random)
    return [edit for gap in gaps for edit in _insert(random.choice(_STRAY_WORDS), gap, row)]


_FILLERS = listed("um | uh | er | erm | hmm | uh | um | you know | I mean | like | well")


def _stumble(row: Utterance, gap: int, random: Random) -> str:
    """Repeats and restarts echo only plain context, which no model should take for a slot."""

    def is_plain(index: int) -> bool:
        word = row.tokens[index].lower()
        in_context = not row.tags or row.tags[index] == "O"
        ordinary = word not in word_list("slot-like") and not is_negation(word)
        return in_context and word.isalpha() and ordinary and not is_clitic(word)

    words = list(takewhile(is_plain, range(gap, min(gap + 3, len(row.tokens)))))
    first, filler, kind = row.tokens[gap], random.choice(_FILLERS), random.below(4)
    if not words or kind < 2:
        return filler
    if kind == 2:
        return first
    if len(words) > 1:
        return f"{' '.join(row.tokens[gap : gap + len(words)])} {filler}"
    return f"{first[: len(first) // 2]}-" if len(first) > 3 else first


@noise("disfluency", level="word", rate=0.2, rate_of=COUNTED, english=True)
def disfluency(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Hesitates as speakers do: fillers, repeated words, broken-off words and restarts."""
    gaps = sample(open_gaps(row), quota(row, settings.rate), random)
    return [edit for gap in gaps for edit in _insert(_stumble(row, gap, random), gap, row)]


@corpus_noise(
    "insertword",
    level="word",
    rate=0.3,
    rate_of="gaps",
    options={"model": "distilbert/distilbert-base-uncased", "window": "1"},
    english=True,
    needs="the hf extra",
    example="Am I would like to book a table below for [two] at the [Golden Lion] walks on easter "
    "[Saturday] evenings at almost [19:00], please.",
)
def insertword(
    rows: Iterator[tuple[Utterance, Random]], settings: Settings
) -> Iterator[tuple[Utterance, Edits]]:
    """Puts in words that a masked language model finds likely there.

    The model sees `window` words on either side. Such short contexts recur, in other rows and in
    every epoch, so nearly all answers come from the cache.
    """
    model, width = settings.options["model"], settings.options["window"]
    if width not in map(str, range(1, 51)):
        raise InputError(f"The window of insertword is 1 to 50 words, not {width!r}.")
    window = int(width)

    def contexts(row: Utterance, random: Random) -> dict[int, str]:
        words = row.tokens
        return {
            gap: GAP.join(
                map(" ".join, (words[max(gap - window, 0) : gap], words[gap : gap + window]))
            )
            for gap in open_gaps(row)
            if random.chance(settings.rate)
        }

    for batch in batches(rows, 4096):
        chosen = [contexts(row, random) for row, random in batch]
        questions = (context for gaps in chosen for context in gaps.values())
        words = remembered(f"insertword 1 {model}", questions, partial(fitting_words, model))
        for (row, random), gaps in zip(batch, chosen, strict=True):
            picks = {gap: random.choice(words[context].split()) for gap, context in gaps.items()}
            yield row, [edit for gap, word in picks.items() for edit in _insert(word, gap, row)]
