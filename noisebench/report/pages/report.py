"""The report: which noise breaks a model, and on which utterances."""

from collections.abc import Sequence

import msgspec

from noisebench.metrics.across import CLEAN
from noisebench.report.pages import overview
from noisebench.report.pages.curves import curves
from noisebench.report.pages.details import sections
from noisebench.report.pages.document import document
from noisebench.report.pages.findings import Findings
from noisebench.report.pages.grid import LOSS_STEPS

# Over all models, for each of the tables that have a row for every slot type, intent or domain.
_MAX_CELLS = 8_000
_MIN_ROWS = 10


def report_page(models: Sequence[Findings]) -> str:
    """The models must have answered the same rows."""
    first, noises = models[0], overview.worst_first(models)
    max_rows = max(_MIN_ROWS, _MAX_CELLS // (len(models) * len(first.evaluation.sets)))
    examples = [
        [row for noise in overview.worst_first([model]) for row in model.examples[noise]]
        for model in models
    ]
    return document(
        "report",
        ["page.css", "report.css"],
        ["tables.js", "report.js"],
        suite=first.evaluation.suite,
        utterances=first.evaluation.sets[CLEAN].utterances,
        sampled=first.evaluation.coverage.sampled,
        models=models,
        noises=noises,
        verdicts=[overview.verdicts(model, noises) for model in models],
        heat_maps=overview.heat_maps(models, noises),
        loss_steps=LOSS_STEPS,
        notes=overview.notes(models),
        list_notes=[_list_notes(model, noises) for model in models],
        curves=curves(models, noises),
        sections=sections(models, noises, max_rows),
        damage=overview.damage(first, noises),
        # With no "<" in it, no text can end the script element that holds it.
        examples=msgspec.json.encode(examples).decode().replace("<", "\\u003c"),
    )


def _list_notes(model: Findings, noises: overview.Noises) -> list[str]:
    """What the list of a model's broken utterances leaves out."""
    notes = []
    tallies = {noise: model.tallies[noise] for noise in noises}
    capped = [
        f"{len(model.examples[noise]):,} of {tally.broken:,} for {noise}"
        for noise, tally in tallies.items()
        if len(model.examples[noise]) < tally.broken
    ]
    if capped:
        notes.append(
            f"Capped to keep this file small: it lists {', '.join(capped)}. Each kind of mistake "
            "takes its turn, so the counts in these filters are not proportions. The scores and "
            "tables count every row."
        )
    if unpaired := [f"{t.unpaired:,} of {noise}" for noise, t in tallies.items() if t.unpaired]:
        notes.append(f"Rows with no clean source are scored but not listed: {', '.join(unpaired)}.")
    if (seeds := len(model.evaluation.seeds)) > 1:
        notes.append(f"These are the utterances of the first of {seeds} seeds.")
    return notes
