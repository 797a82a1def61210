"""Rasa's NLU training data in YAML, versions 2 and 3."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import yaml

from noisebench.errors import InputError
from noisebench.formats import markup
from noisebench.formats.messages import quote
from noisebench.formats.source import Row, Source
from noisebench.formats.spans import tokens_and_tags
from noisebench.formats.target import Target
from noisebench.formats.yaml_text import (
    block,
    compose,
    fields,
    line_of,
    mapping,
    node_of,
    plain_value,
    sequence,
)
from noisebench.utterance import Utterance

_NOT_EXAMPLES = {"synonym": "synonyms", "regex": "regexes", "lookup": "lookup tables"}
# Keys in `meta`.
_OF_EXAMPLE, _OF_INTENT = "metadata", "intent_metadata"


@dataclass
class _Rest:
    """All of the file but its examples."""

    top: dict[str, yaml.Node]
    items: list[yaml.Node] = field(default_factory=list)


def read(source: Source) -> Iterator[Row]:
    if (root := compose(source)) is None:
        raise source.empty()
    top = fields(root, source)
    if not isinstance(top.get("nlu"), yaml.SequenceNode):
        raise InputError(f"{source.path} has no list under `nlu:`, so it holds no Rasa examples.")
    rest = source.layout = _Rest(top)
    source.has_offsets = True
    source.format_bound.update(f"`{key}`" for key in top.keys() - {"nlu", "version"})
    intents = []
    for node in top["nlu"].value:
        item = fields(node, source)
        if "intent" in item:
            intents.append(item)
        elif kinds := item.keys() & _NOT_EXAMPLES:
            rest.items.append(node)
            source.format_bound.update(_NOT_EXAMPLES[kind] for kind in kinds)
        else:
            source.problem(line_of(node), "expected an intent, synonym, regex or lookup")
    examples = ((item, *example) for item in intents for example in _examples(item, source))
    for count, (item, source.number, marked, metadata) in enumerate(examples, 1):
        try:
            yield source.number, _utterance(str(count), marked, item, metadata, source)
        except InputError as error:
            source.problem(source.number, error)


def _examples(
    item: dict[str, yaml.Node], source: Source
) -> Iterator[tuple[int, str, yaml.Node | None]]:
    name, examples = item["intent"], item.get("examples")
    if not isinstance(name.value, str) or not name.value.strip():
        source.problem(line_of(name), "the intent has no name")
    elif isinstance(examples, yaml.SequenceNode):
        for node in examples.value:
            example = fields(node, source)
            text = example.get("text", node).value
            if isinstance(text, str):
                yield line_of(node), text.strip(), example.get("metadata")
            else:
                source.problem(
                    line_of(node), "expected `text:`; or is a | missing after `examples:`?"
                )
    elif isinstance(examples, yaml.ScalarNode) and examples.value.strip():
        for offset, line in enumerate(examples.value.split("\n"), 1):
            number = line_of(examples) + (offset if examples.style == "|" else 0)
            if line.lstrip().startswith("-"):
                yield number, line.lstrip()[1:].strip(), None
            elif line.lstrip().startswith("#"):
                source.number = number
                source.note("a comment among the examples is skipped")
            elif line.strip():
                source.problem(number, f"the example {quote(line.strip())} does not start with -")
    elif isinstance(examples, yaml.MappingNode):
        source.problem(line_of(examples), "expected a list of examples")
    else:
        source.number = line_of(name)
        source.note("an intent has no examples")


def _utterance(
    row_id: str, marked: str, item: dict[str, yaml.Node], metadata: yaml.Node | None, source: Source
) -> Utterance:
    text, ranges, annotations, several = markup.parse(marked, markup.Style.RASA)
    if several:
        source.note(markup.SEVERAL_TYPES)
    nodes = {_OF_EXAMPLE: metadata, _OF_INTENT: item.get("metadata")}
    meta = {key: plain_value(node) for key, node in nodes.items() if node}
    if annotations:
        meta[markup.ANNOTATIONS] = annotations
    tokens, tags = tokens_and_tags(text, ranges)
    return Utterance(row_id, tokens, tags, item["intent"].value.strip(), text, None, meta or None)


def write(utterances: Iterable[Utterance], target: Target) -> None:
    rest = target.layout or _Rest({"version": node_of("3.1")})
    # Rasa allows an intent several blocks, so the rows keep their order.
    runs = groupby(utterances, lambda row: (row.intent, (row.meta or {}).get(_OF_INTENT)))
    items = [_intent(list(rows), metadata, target) for (_, metadata), rows in runs]
    document = mapping(rest.top | {"nlu": sequence([*items, *rest.items])})
    with target.opened() as handle:
        yaml.serialize(document, handle, yaml.SafeDumper, allow_unicode=True, width=1 << 30)


def _intent(rows: list[Utterance], metadata: Any, target: Target) -> yaml.Node:
    if not rows[0].intent:
        raise target.refusal(rows[0], "has no intent, which Rasa needs")
    item = {"intent": node_of(rows[0].intent)}
    if metadata is not None:
        item["metadata"] = node_of(metadata)
    lines = [
        target.one_line(row, markup.render(row, markup.Style.RASA, target)).strip() for row in rows
    ]
    own = [_example_metadata(row, target) for row in rows]
    if not any(own):
        return mapping(item | {"examples": block("".join(f"- {line}\n" for line in lines))})
    examples: list[yaml.Node] = [
        mapping({"text": block(line + "\n")} | ({"metadata": node_of(data)} if data else {}))
        for line, data in zip(lines, own, strict=True)
    ]
    return mapping(item | {"examples": sequence(examples)})


def _example_metadata(row: Utterance, target: Target) -> Any:
    meta = row.meta or {}
    if meta.keys() - {_OF_EXAMPLE, _OF_INTENT, markup.ANNOTATIONS}:
        target.note(row, "rasa has no place for extra columns")
    return meta.get(_OF_EXAMPLE)
