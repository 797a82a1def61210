"""What every reader's rows pass through: checks, and the translation of their tags to BIO."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from noisebench.errors import InputError
from noisebench.formats import limits
from noisebench.formats.schemes import Scheme, find_scheme
from noisebench.formats.source import Row, Source, quote
from noisebench.utterance import Utterance

# The first batch that holds a slot decides the file's tag scheme.
_BATCH = 1000


def checked(rows: Iterable[Row], source: Source) -> Iterator[Utterance]:
    """Yield the sound utterances; at the end, raise what was wrong with the others."""
    rows, ids, sound_tags = iter(rows), set[str](), {"O"}
    while batch := list(islice(rows, _BATCH)):
        source.scheme = source.scheme or find_scheme(row.tags for _, row in batch)
        scheme = source.scheme or Scheme.BIO
        sound = []
        for line, row in batch:
            if row.id in ids:
                source.problem(line, f"the id {quote(row.id)} is repeated")
            elif cause := _fault(row, scheme, sound_tags):
                source.problem(line, cause)
            elif scheme is Scheme.BIO or row.tags is None:
                sound.append(row)
            else:
                sound.append(replace(row, tags=scheme.to_bio(row.tags)))
            ids.add(row.id)
        if not source.problems:
            yield from sound
    source.raise_problems()
    if not ids:
        raise InputError(f"{source.path} holds no utterances: it is empty.")


def _fault(row: Utterance, scheme: Scheme, sound_tags: set[str]) -> str | None:
    tokens, tags = row.tokens, row.tags
    if not tokens:
        return "the utterance is empty"
    if len(tokens) > limits.TOKENS:
        return f"{len(tokens):,} tokens, and the limit is {limits.TOKENS:,} an utterance"
    letters = "".join(tokens)
    if "" in tokens or letters.split() != [letters]:
        token = next(token for token in tokens if token.split() != [token])
        return f"the token {quote(token)} is empty or holds whitespace"
    if tags is not None:
        if len(tags) != len(tokens):
            return f"{len(tags)} tags for {len(tokens)} tokens"
        if not sound_tags.issuperset(tags):
            if cause := malformed(tags, scheme):
                return cause
            sound_tags.update(tags)
    if row.text is not None and "".join(row.text.split()) != letters:
        try:
            row.offsets()
        except InputError as error:
            return str(error)
    return None


def malformed(tags: Iterable[str], scheme: Scheme) -> str | None:
    for tag in tags:
        if not scheme.allows(tag):
            return f"malformed tag {quote(tag)}; {scheme.describe()}"
    return None
