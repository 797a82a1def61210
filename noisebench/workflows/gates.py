"""Release gates: limits on any number in an evaluation's JSON."""

from collections.abc import Sequence
from difflib import get_close_matches
from math import isfinite
from typing import NamedTuple

from noisebench.errors import InputError
from noisebench.report.metric_keys import flattened
from noisebench.runs.evaluation import Evaluation


class Gate(NamedTuple):
    key: str
    limit: float
    is_floor: bool


def parse_gates(fail_under: Sequence[str], fail_over: Sequence[str]) -> list[Gate]:
    return [_gate(text, True) for text in fail_under] + [_gate(text, False) for text in fail_over]


def _gate(text: str, is_floor: bool) -> Gate:
    key, _, limit = text.rpartition("=")
    try:
        if key and isfinite(float(limit)):
            return Gate(key, float(limit), is_floor)
    except ValueError:
        pass
    raise InputError(f"A gate is KEY=VALUE, such as overall.slot_f1=0.8; {text!r} is not.")


def failed_gates(evaluation: Evaluation, gates: Sequence[Gate]) -> list[str]:
    """A message for each gate that fails. A key without a number is an error, never a pass."""
    values = dict(flattened(evaluation.to_dict())) if gates else {}
    failures = []
    for key, limit, is_floor in gates:
        if key not in values:
            nearest = get_close_matches(key, values, n=1)
            hint = f" Did you mean {nearest[0]}?" if nearest else ""
            raise InputError(f"The gate's key {key!r} is not in the scores.{hint}")
        value = values[key]
        if isinstance(value, bool) or not isinstance(value, int | float):
            shown = "null" if value is None else repr(value)
            raise InputError(f"The gate's key {key!r} is {shown} here, which is not a number.")
        is_fraction = isinstance(value, float) and not key.startswith("timing.")
        if is_fraction and not is_floor and limit >= 2:
            raise InputError(
                f"{key} is a fraction, so {limit:g} is no limit. Write {limit / 100:g}."
            )
        if value < limit if is_floor else value > limit:
            failures.append(f"{key} is {value:.6g}, {'under' if is_floor else 'over'} {limit:g}.")
    return failures
