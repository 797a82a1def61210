"""Label Studio's JSON export: slots are a task's `labels` results, and the intent its `choices`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from noisebench.formats import json_files
from noisebench.formats.records.discovery import read_records
from noisebench.formats.records.layout import Layout, Record
from noisebench.formats.records.spanned import Spanned
from noisebench.formats.source import Row, Source
from noisebench.formats.target import Target
from noisebench.utterance import Utterance

_SPAN = ("start", "end", "text", "labels")


class _Result(msgspec.Struct):
    type: str = ""
    value: dict[str, Any] = {}
    from_name: str = ""
    to_name: str = "text"


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False


class _Task(msgspec.Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] = []


@dataclass
class _Controls:
    """The names in the project's labelling configuration, which an import must repeat."""

    names: dict[str, tuple[str, str]] = field(default_factory=dict)  # by type of result


def is_task(record: Record) -> bool:
    return isinstance(record.get("data"), dict)


def read(source: Source) -> Iterator[Row]:
    tasks = []
    for number, record in json_files.open_records(source)[1]:
        try:
            tasks.append((number, msgspec.convert(record, _Task)))
        except msgspec.ValidationError as error:
            source.problem(number, error)
    source.unread.add("Label Studio's record of annotators, times and predictions")
    controls = _Controls()
    records = list(_records(tasks, controls, source))
    for kind, role, key in ("labels", "spans", "spans"), ("choices", "intent", "intent"):
        if kind in controls.names and records:
            source.roles = {role: key} | source.roles
            records[0][1].setdefault(key, [])
    return read_records(iter(records), source, controls)


def _records(
    tasks: list[tuple[int, _Task]], controls: _Controls, source: Source
) -> Iterator[tuple[int, Record]]:
    any_annotated = any(task.annotations for _, task in tasks)
    for source.number, task in tasks:
        done = [found for found in task.annotations if not found.was_cancelled]
        done = [found for found in done if found.ground_truth] or done
        if any_annotated and not done:
            source.note("a task without an annotation is left out")
            continue
        if any(found.result != done[0].result for found in done):
            source.note("of several annotations that differ, the first is read")
        record = task.data | ({} if task.id is None else {"id": task.id})
        found: dict[str, list[Any]] = {"labels": [], "choices": []}
        for result in done[0].result if done else ():
            names = (result.from_name, result.to_name)
            if result.type in found and controls.names.setdefault(result.type, names) == names:
                found[result.type].append(result.value)
            else:
                source.note(f"the {result.type} result {result.from_name!r} is not read")
        if found["labels"]:
            record["spans"] = found["labels"]
        if found["choices"]:
            record["intent"] = found["choices"][0].get("choices")
        yield source.number, record


def write(utterances: Iterable[Utterance], target: Target) -> None:
    default = _Controls({"labels": ("label", "text"), "choices": ("intent", "text")})
    layout: Layout = target.layout or Layout(
        Spanned("text", "spans", _SPAN),
        "id",
        "intent",
        integers={"id"},
        intent_is_list=True,
        container=default,
    )
    names, tasks = layout.container.names, []
    for record in layout.write(utterances, target):
        values = [("labels", span) for span in record.pop("spans", ())] if "labels" in names else []
        if "choices" in names and (choices := record.pop("intent", None)):
            values.append(("choices", {"choices": choices}))
        results = [_Result(kind, value, *names[kind]) for kind, value in values]
        task = {"id": record.pop("id")} if "id" in record else {}
        tasks.append(task | {"data": record, "annotations": [{"result": results}]})
    json_files.write_document(tasks, target)
