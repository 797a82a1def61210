"""Runs in textflint's own interpreter, where noisebench is not installed.

Its arguments are a transformation and its keywords in JSON. It answers each line of JSON on stdin
with one on stdout.
"""

import json
import os
import pkgutil
import random
import sys
from importlib import import_module
from typing import Any


def transformations() -> dict[str, Any]:
    """Those for any task, and those for named entities."""
    found: dict[str, Any] = {}
    for task in ("UT", "NER"):
        package = import_module(f"textflint.generation.transformation.{task}")
        for entry in pkgutil.iter_modules(package.__path__):
            module = import_module(f"{package.__name__}.{entry.name}")
            found |= {name: getattr(module, name) for name in getattr(module, "__all__", ())}
    return found


def every_slot(_: object, words: list[str], tags: list[str]) -> list[dict[str, Any]]:
    """Stands in for textflint's reading of BIO, which loses a slot that another follows at once."""
    slots: list[dict[str, Any]] = []
    for index, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if tag.startswith("B-"):
            slots.append({"start": index, "end": index, "entity": word, "tag": tag[2:]})
        elif tag != "O":
            slots[-1] |= {"end": index, "entity": f"{slots[-1]['entity']} {word}"}
    return slots


def main() -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # textflint prints as it goes
    import numpy
    from textflint.input.component.sample import NERSample

    NERSample.find_entities_BIO = every_slot
    known = transformations()
    if sys.argv[1] not in known:
        print(json.dumps({"known": list(known)}), file=replies)
        return
    transformation = known[sys.argv[1]](**json.loads(sys.argv[2]))
    print("{}", file=replies)
    for request in map(json.loads, sys.stdin):
        random.seed(request["seed"])
        numpy.random.seed(request["seed"])
        sample, *following = map(NERSample, request["rows"])
        extra = {"concat_samples": following} if following else {}
        results = transformation.transform(sample, n=1, field="text", **extra)
        print(json.dumps(results[0].dump() if results else {}), file=replies)


if __name__ == "__main__":
    main()
