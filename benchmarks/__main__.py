"""`python -m benchmarks [TOPIC]...` times each topic beside its peers. Use an idle machine."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import HEADER
from noisebench.provenance import processor

topics = [path.stem.removeprefix("time_") for path in Path(__file__).parent.glob("time_*.py")]
print(processor())
for topic in sys.argv[1:] or sorted(topics):
    print(f"\n## {topic}\n\n{HEADER}")
    import_module(f"benchmarks.time_{topic}").run()
