"""Time one job done by noisebench and by a peer, turn about, and print a row of a table."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

NOISEBENCH = str(Path(sys.executable).with_name("noisebench"))
HEADER = "| job | noisebench | peer | peer's time | speed-up |\n|---|--:|---|--:|--:|"

Job = Callable[[], object]


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def command(*arguments: object) -> Job:
    """A job that runs a program to its end."""
    return lambda: subprocess.run(list(map(str, arguments)), check=True, capture_output=True)


def race(label: str, ours: Job, peer_name: str = "–", peer: Job | None = None, repeats: int = 3):
    """Report the best of `repeats` runs of each side."""
    jobs = [ours] if peer is None else [ours, peer]
    rounds = [[seconds(job) for job in jobs] for _ in range(repeats)]
    report(label, [min(times) for times in zip(*rounds, strict=True)], peer_name)


def report(label: str, times: Sequence[float], peer_name: str = "–") -> None:
    """Print our time and, if there is a second one, the peer's."""
    peer = f"{_show(times[1])} | {times[1] / times[0]:.1f}×" if len(times) > 1 else "– | –"
    print(f"| {label} | {_show(times[0])} | {peer_name} | {peer} |", flush=True)


def _show(time_taken: float) -> str:
    return f"{time_taken:.2f} s" if time_taken >= 1 else f"{time_taken * 1000:.3g} ms"
