"""Score trained models on every bundled suite that shares their training data, and submit them.

Usage: python scripts/submit_references.py DIR, where DIR is the folder of `noisebench reproduce`.
Each recipe's seeds become one reference entry. An entry that has more seeds already is kept.
"""

import sys
from collections import defaultdict
from pathlib import Path

from noisebench import load_model, load_suite, submit
from noisebench.bundled import LEADERBOARDS
from noisebench.leaderboard.board import Board
from noisebench.leaderboard.entry import read_entry
from noisebench.models import MARKER
from noisebench.suites import bundled_names
from noisebench.workflows.reproduce.jobs import Job, Settings, work


def main(root):
    for suite in map(load_suite, bundled_names()):
        seeds = defaultdict(list)
        for marker in sorted((root / "models" / suite.manifest.corpus).glob(f"*/{MARKER}")):
            made = load_model(marker.parent, "cpu").provenance
            job = Job(made.recipe, made.seed, suite.name, Settings())
            if job.model_folder(root, suite) == marker.parent:  # not a trial or another schedule
                seeds[made.recipe].append(job)
        entries = Board.at(LEADERBOARDS).entries(suite.name)
        for recipe, jobs in seeds.items():
            is_new = not all(job.has_run(root, suite) for job in jobs)
            stored = len(read_entry(entries[recipe]).seeds) if recipe in entries else 0
            if len(jobs) > stored or (is_new and len(jobs) == stored):
                for job in jobs:
                    work((job,), root)
                runs = [job.run_folder(root, suite) for job in jobs]
                print(submit(runs, recipe, board=LEADERBOARDS, reference=True, replace=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
