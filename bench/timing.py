"""Whole-process timing, for the benchmarks."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

OSTEND = Path(os.environ.get("OSTEND", Path(__file__).resolve().parents[1] / "build" / "ostend"))

Command = Sequence[str | Path]


def best_of(work: Callable[[], object], repeats: int = 3) -> float:
    """The least wall time in seconds: noise only ever adds to it."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_to(command: Command, output: Path) -> None:
    with output.open("wb") as file:
        subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)


def peak_megabytes(command: Command) -> float:
    """By GNU time, since a child of this process would inherit its peak."""
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        check=True,
    )
    return int(done.stderr.split()[-1]) / 1000
