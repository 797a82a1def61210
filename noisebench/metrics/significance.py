"""The paired bootstrap test."""

from collections.abc import Sequence
from math import isnan

SIGNIFICANT_BELOW = 0.05
_TIE = 1e-12


def p_value(first: Sequence[float], second: Sequence[float]) -> float:
    """Two-sided, from two runs' scores on the same resamples. A tie speaks for neither run."""
    gaps = [b - a for a, b in zip(first, second, strict=True) if not isnan(b - a)]
    against = min(sum(gap <= _TIE for gap in gaps), sum(gap >= -_TIE for gap in gaps))
    return min(1.0, 2 * (against + 1) / (len(gaps) + 1))
