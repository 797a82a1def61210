"""Scores across sets: the loss to noise, and the gain over a baseline model."""

from collections.abc import Mapping, Sequence

from noisebench.metrics.scores import MAIN_METRICS, MainScores, Scores, Totals, mean, ratio, recast

CLEAN = "clean"
LEVELS = ("character", "word", "sentence", "mixed")
_MEANS = (*MAIN_METRICS, "delta_f1", "r_nrm", "rho", "r_nrm_own_clean")


class SetScores(Scores, kw_only=True):
    level: str | None = None
    delta_f1: float | None = None
    r_nrm: float | None = None
    rho: float | None = None
    r_nrm_own_clean: float | None = None
    d_cs: float | None = None
    d_sem: float | None = None
    inserted: float | None = None


class Summary(MainScores, kw_only=True):
    """Over several noisy sets."""

    delta_f1: float | None = None
    r_nrm: float | None = None
    rho: float | None = None
    r_nrm_own_clean: float | None = None
    rho_pooled: float | None = None
    drop: float | None = None
    intent_drop: float | None = None


def across(
    sets: Mapping[str, Totals],
    levels: Mapping[str, str | None],
    baseline: Mapping[str, Totals] | None = None,
) -> tuple[dict[str, SetScores], Summary, dict[str, Summary]]:
    """Each set with its losses and gains, the noisy sets overall, and those of each level."""
    base_f1 = {name: baseline[name].slot_f1 if baseline else None for name in sets}
    base_loss = {name: _minus(base_f1[CLEAN], base_f1[name]) for name in sets}
    scored = {name: recast(sets[name], SetScores, level=levels.get(name)) for name in sets}
    noisy = [name for name in sets if name != CLEAN]
    for name in noisy:
        row = scored[name]
        row.delta_f1 = _minus(sets[CLEAN].slot_f1, row.slot_f1)
        row.r_nrm = _minus(row.slot_f1, base_f1[name])
        row.rho = _share_won_back(row.r_nrm, base_loss[name])
        row.r_nrm_own_clean = _minus(base_loss[name], row.delta_f1)

    def summary(names: Sequence[str]) -> Summary:
        found, clean = Summary(), sets[CLEAN]
        for key in _MEANS:
            setattr(found, key, mean(getattr(scored[name], key) for name in names))
        found.rho_pooled = _share_won_back(found.r_nrm, mean(base_loss[name] for name in names))
        found.drop = ratio(found.delta_f1, clean.slot_f1)
        intent_loss = _minus(clean.intent_accuracy, found.intent_accuracy)
        found.intent_drop = ratio(intent_loss, clean.intent_accuracy)
        return found

    members = {level: [name for name in noisy if levels.get(name) == level] for level in LEVELS}
    return (
        scored,
        summary(noisy),
        {level: summary(names) for level, names in members.items() if names},
    )


def _minus(a: float | None, b: float | None) -> float | None:
    return None if a is None or b is None else a - b


def _share_won_back(gain: float | None, loss: float | None) -> float | None:
    return ratio(gain, loss) if loss is not None and loss > 0 else None
