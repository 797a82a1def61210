"""Print how hard our SNIPS noises are beside the Noise-SF authors' sets, as a Markdown table.

noisebench train bilstm --suite snips-multi -o model
python scripts/compare_with_authors.py model
"""

import sys
from statistics import mean

from noisebench import load_suite, perturb
from noisebench.metrics import score
from noisebench.metrics.damage import damage
from noisebench.models import load_model

SEEDS = range(3)


def main(folder: str) -> None:
    model, suite = load_model(folder), load_suite("snips-multi")
    clean = suite.sets["clean"]

    def measures(rows):
        return score(rows, model.predict(rows)).slot_f1, damage(clean, rows).d_sem

    # textflint overlooks a slot when the next one starts at once.
    following = (row.tags[span.end :][:1] for row in suite.train for span in row.spans())
    seen = mean(tag in ((), ("O",)) for tag in following)
    specs = {name: name for name in ("synonyms", "append-irr", "ent-typos")}
    specs[f"ent-typos:rate={seen:.2f}"] = "ent-typos"
    print("| noise | F1 | authors' F1 | D_SEM | authors' D_SEM |\n|---|--:|--:|--:|--:|")
    for spec, name in specs.items():
        runs = [measures(perturb(clean, spec, seed)) for seed in SEEDS]
        pairs = zip(map(mean, zip(*runs, strict=True)), measures(suite.sets[name]), strict=True)
        cells = [f"{100 * value:.1f}" for pair in pairs for value in pair]
        print(f"| `{spec}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(sys.argv[1])
