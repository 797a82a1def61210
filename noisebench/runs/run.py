"""A run: one model's predictions for one suite, with the gold rows that they answer."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from noisebench.errors import InputError
from noisebench.files import StrPath, check_replaceable, read_record, whole_folder, write_record
from noisebench.metrics.matching import in_order_of
from noisebench.metrics.training import TrainingFacts
from noisebench.prediction import Prediction
from noisebench.provenance import Provenance
from noisebench.runs.collect import Timing
from noisebench.runs.evaluation import Baseline, Coverage, Evaluation
from noisebench.suites.manifest import Name
from noisebench.suites.origin import Origin
from noisebench.utterance import Utterance

FORMAT_VERSION = 1
RUN_FILE = "run.json"


class SweepSet(msgspec.Struct, frozen=True):
    """An extra set: the noise of the set `of`, at another rate. It is no part of the suite."""

    of: str
    rate: float


class RunRecord(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    suite: Name
    origin: Origin
    signature: str
    provenance: Provenance
    levels: dict[Name, str | None]  # of each of the suite's sets, in order
    sweep: dict[Name, SweepSet] = {}
    coverage: Coverage = Coverage()
    timing: Timing | None = None
    baseline: Baseline | None = None
    training: TrainingFacts | None = None


@dataclass(frozen=True)
class Run:
    """`predictions[name][i]` answers `gold[name][i]`, with tags in place of entities."""

    name: str
    record: RunRecord
    gold: dict[str, list[Utterance]]
    predictions: dict[str, list[Prediction]]

    def without_sweep(self) -> "Run":
        return replace(self, gold={name: self.gold[name] for name in self.record.levels})

    def noting(self, **changes: object) -> "Run":
        """This run with some fields of its record changed."""
        return replace(self, record=msgspec.structs.replace(self.record, **changes))


def save_run(run: Run, evaluation: Evaluation, folder: StrPath) -> None:
    check_replaceable(folder, RUN_FILE)
    encoder = msgspec.json.Encoder()
    with whole_folder(folder) as scratch:
        for part, sets in (("gold", run.gold), ("predictions", run.predictions)):
            (scratch / part).mkdir()
            for name, rows in sets.items():
                (scratch / part / f"{name}.jsonl").write_bytes(encoder.encode_lines(rows))
        write_record(scratch / "scores.json", evaluation)
        write_record(scratch / RUN_FILE, run.record)


def is_run(folder: StrPath) -> bool:
    try:
        return (Path(folder) / RUN_FILE).is_file()
    except OSError:  # a MODEL string can be too long for a path
        return False


def load_run(folder: StrPath) -> Run:
    path = Path(folder)
    if not is_run(path):
        raise InputError(
            f"{folder} is not a run. Give a folder that `noisebench evaluate -o` wrote, "
            "or entry:NAME."
        )
    record = read_record(path / RUN_FILE, RunRecord, FORMAT_VERSION)
    gold, predictions = {}, {}
    for name in (*record.levels, *record.sweep):
        file = path / "gold" / f"{name}.jsonl"
        try:
            gold[name] = msgspec.json.Decoder(Utterance).decode_lines(file.read_bytes())
            if not gold[name]:
                raise InputError("it is empty")
            file = path / "predictions" / f"{name}.jsonl"
            answers = msgspec.json.Decoder(Prediction).decode_lines(file.read_bytes())
            predictions[name] = in_order_of(gold[name], answers)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
        except ValueError as error:
            raise InputError(f"{file} is damaged: {error}") from None
    return Run(path.resolve().name, record, gold, predictions)
