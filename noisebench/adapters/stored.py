"""`file:DIR`: predictions that were made elsewhere, one `<set>.jsonl` for each set."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from noisebench.adapters.base import Adapter, Options
from noisebench.errors import InputError
from noisebench.formats.predictions import numbered
from noisebench.prediction import Prediction, align
from noisebench.utterance import Utterance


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
    for line, prediction in numbered(path):
        try:
            if utterance := by_id.get(prediction.id):
                found[prediction.id] = align(prediction, utterance)
            elif not sampled:
                raise InputError("no utterance of the set has this id")
        except InputError as error:
            raise InputError(f"{path}, line {line}, id {prediction.id!r}: {error}.") from None
    if missing := [row_id for row_id in by_id if row_id not in found]:
        more = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
        raise InputError(f"{path} has no prediction for the id {missing[0]!r}{more}.")
    if not any(each.tags or each.intent or each.unusable for each in found.values()):
        raise InputError(f"{path} holds no tags, entities or intents; are these predictions?")
    return [found[utterance.id] for utterance in utterances]
