"""One word for another of like sound or like meaning."""

from noisebench.noise.english import look_up, one_of
from noisebench.noise.randomness import Random
from noisebench.noise.words import word_noise


@word_noise("speechaug", level="word", rate=0.3, english=True)
@word_noise("asr", level="word", counted=True, rate=0.2, english=True)
def sound_alike(word: str, random: Random) -> str | None:
    """Puts a homophone for a word, or else a near-homophone, from CMUdict."""
    return one_of(look_up("homophones", word) or look_up("near-homophones", word), word, random)


@word_noise("subword", level="word", rate=0.3, english=True)
@word_noise("synonyms", level="word", counted=True, rate=0.1, english=True)
def synonym(word: str, random: Random) -> str | None:
    """Puts a WordNet synonym for a word, in its most frequent part of speech. Spares stop words."""
    return one_of(look_up("synonyms", word), word, random)
