"""All that the report keeps of one model, and the links into its list of broken utterances."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from noisebench.console import printable
from noisebench.report.pages.examples import Example, examples_within
from noisebench.runs.breakages import Tally, breakages
from noisebench.runs.evaluation import Evaluation
from noisebench.runs.run import Run
from noisebench.runs.scoring import evaluation_of

EXAMPLE_BYTES = 5_000_000  # for the whole page


@dataclass(frozen=True)
class Findings:
    """Scores are means over seeds; tallies and examples are the first seed's."""

    name: str
    evaluation: Evaluation
    tallies: dict[str, Tally]
    examples: dict[str, list[Example]]

    def link(self, noise: str = "", facet: str = "", value: str = "") -> str:
        """The list under one noise and one slot, intent or mistake; "" if it would be empty."""
        noise, value = printable(noise), printable(value)
        if (noise, facet, value) not in self._filters:
            return ""
        chosen = {"model": printable(self.name), "noise": noise, facet: value}
        return "#" + "&".join(f"{key}={quote(text)}" for key, text in chosen.items() if text)

    @cached_property
    def _filters(self) -> set[tuple[str, str, str]]:
        found = set()
        for examples in self.examples.values():
            for example in examples:
                noise = example.noise
                found |= {(noise, "", ""), (noise, "intent", example.intent)}
                found.update((noise, "slot", slot) for slot in example.slots)
                found.update((noise, "mistake", what) for what, _ in example.mistakes)
        return found | {("", facet, value) for _, facet, value in found}


def findings_of(name: str, seeds: Sequence[Run], among: int) -> Findings:
    """`among` is the number of models that share the page."""
    tallies, broken = breakages(seeds[0])
    examples = examples_within(EXAMPLE_BYTES // among, broken)
    return Findings(name, evaluation_of(seeds), tallies, examples)
