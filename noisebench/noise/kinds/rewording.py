"""The same request in other words. Slots and negations are never touched."""

from noisebench.noise.edits import Edits
from noisebench.noise.english import looks_english
from noisebench.noise.phrases import listed, put_after, put_before
from noisebench.noise.randomness import Random
from noisebench.noise.registry import Settings, noise
from noisebench.noise.rules import PRELUDE, Rules
from noisebench.utterance import Utterance

_CLASSES = {
    "thing": "a|an|the|some|something|somewhere|information|§",  # what opens an object
    "can": "can|could|would|will",
    "want": "would like|would love|want|need|wish",
    "also": " also| just| really| actually|",
    "command": (
        "add|book|buy|call|cancel|change|check|create|delete|display|explain|find|get|give|include"
        "|list|locate|look|make|open|order|play|provide|pull|put|rate|recommend|remind|remove"
        "|reserve|search|send|set|show|start|tell|try|turn|use"
    ),
    "as_noun": " (?:of|is|are|was|would|will|does|should|times|number)(?!\\S)| [.,?!]|\\Z",
}

_PARAPHRASES = Rules("paraphrase", _CLASSES)


@noise("paraphrase", level="sentence", rate_of="known phrases", english=True)
def paraphrase(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Asks for the same thing in other words: "show me" becomes "could I see"."""
    return list(_PARAPHRASES.edits(row, random, settings.rate))


_SIMPLIFICATIONS = Rules("simplification", _CLASSES)


@noise("simplification", level="sentence", rate_of="known phrases", english=True)
def simplification(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Drops greetings, courtesies, articles and the frame of a request, as in a search box."""
    return list(_SIMPLIFICATIONS.edits(row, random, settings.rate)) if looks_english(row) else []


# No phrase here holds a time, place, number, sort word or negation.
_PADDING = Rules("verbosity", _CLASSES)
_PREAMBLES = listed("""
    sorry to bother you . | I hope you can help me out . | so I have been thinking it over .
    let me think for a bit . | alright , let me explain . | thanks for bearing with me .
    I could really use some help . | okay , so the thing is , | I have a quick request .
    hmm , let me see . | I appreciate your patience . | and while I think of it ,
""")
_AFTERTHOUGHTS = listed("""
    thanks so much for your help . | I really do appreciate the help . | that would be a big help .
    I hope that makes sense . | sorry for all the trouble . | just let me know , thanks .
    thank you very much in advance . | your help means a lot to me . | I hope that is alright .
    sorry if that is a bother . | I am counting on you . | do let me know what you can do .
""")


@noise("verbosity", level="sentence", english=True)
def verbosity(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Pads the request with courtesies, a preamble or an afterthought."""
    if not (row.tokens and random.chance(settings.rate) and looks_english(row)):
        return []
    edits = list(_PADDING.edits(row, random, 1))[:1]
    opens_plainly = not edits or edits[0].start > 0
    greets = PRELUDE.fullmatch(row.tokens[0].lower())
    if opens_plainly and not greets and random.chance(0.7):
        edits = put_before(random.choice(_PREAMBLES), row) + edits
    if not edits or random.chance(0.6):
        edits += put_after(random.choice(_AFTERTHOUGHTS), row)
    return edits


_CONTRACTIBLE = {
    "mark": "'| '| ",
    "it": "it|that|there|what|where|when|how|who",
    "verb": "do|does|did|is|are|was|were|has|have|would|could|should",
}
_CONTRACTIONS = Rules("contractions", _CONTRACTIBLE, expand=False)


@noise("contractions", level="word", rate_of="known phrases", english=True)
def contractions(row: Utterance, random: Random, settings: Settings) -> Edits:
    """Contracts what is written in full in the context, and writes contractions in full."""
    return list(_CONTRACTIONS.edits(row, random, settings.rate))
