"""`file:DIR`: predictions that were made elsewhere, one `<set>.jsonl` for each set."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from noisebench.adapters.base import Adapter, Options
from noisebench.adapters.messages import UNREADABLE, Answer
from noisebench.errors import InputError
from noisebench.prediction import Prediction, align
from noisebench.utterance import Utterance

_decode = msgspec.json.Decoder(Answer).decode


class Stored(Adapter):
    def __init__(self, target: str, options: Options) -> None:
        super().__init__(f"file:{target}", options)
        self._path = Path(target).expanduser()
        if not self._path.exists():
            raise InputError(f"{target} does not exist; file: takes a folder of predictions.")

    def predict(self, utterances: Sequence[Utterance]) -> Sequence[Prediction]:
        return _read(self._path, utterances, sampled=True)

    def read(
        self, sets: Mapping[str, Sequence[Utterance]], sampled: bool
    ) -> dict[str, list[Prediction]]:
        """Aligned predictions for each set. If `sampled`, the files may hold other rows too."""
        if self._path.is_dir():
            files = {name: self._path / f"{name}.jsonl" for name in sets}
        elif len(sets) == 1:
            files = dict.fromkeys(sets, self._path)
        else:
            raise InputError(f"{self._path} is a file; give a folder with a <set>.jsonl per set.")
        if missing := [file.name for file in files.values() if not file.exists()]:
            raise InputError(f"{self._path} lacks the predictions {', '.join(missing)}.")
        return {name: _read(files[name], rows, sampled) for name, rows in sets.items()}


def _read(path: Path, utterances: Sequence[Utterance], sampled: bool) -> list[Prediction]:
    by_id = {utterance.id: utterance for utterance in utterances}
    found: dict[str, Prediction] = {}
    lines: dict[str, int] = {}
    for line, prediction in _rows(path):
        row_id = prediction.id
        try:
            if lines.setdefault(row_id, line) != line:
                raise InputError(f"it is already on line {lines[row_id]}")
            if utterance := by_id.get(row_id):
                found[row_id] = align(prediction, utterance)
            elif not sampled:
                raise InputError("no utterance of the set has this id")
        except InputError as error:
            raise InputError(f"{path}, line {line}, id {row_id!r}: {error}.") from None
    if not lines:
        raise InputError(f"{path} is empty.")
    if missing := [row_id for row_id in by_id if row_id not in found]:
        more = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise InputError(f"{path} has no prediction for the id {missing[0]!r}{more}.")
    if not any(each.tags or each.intent or each.unusable for each in found.values()):
        raise InputError(f"{path} holds no tags, entities or intents; are these predictions?")
    return [found[utterance.id] for utterance in utterances]


def _rows(path: Path) -> Iterator[tuple[int, Prediction]]:
    """Each prediction with its line. Rows without ids are numbered from 1, as utterances are."""
    row = 0
    for line, content in enumerate(path.read_bytes().removeprefix(BOM_UTF8).splitlines(), 1):
        if not content.strip():
            continue
        try:
            answer = _decode(content)
        except UNREADABLE as error:
            raise InputError(f"{path}, line {line}: not a prediction: {error}.") from None
        row += 1
        yield line, answer.prediction(str(row))
