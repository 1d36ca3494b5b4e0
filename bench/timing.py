"""What every benchmark measures and prints with."""

import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
OSTEND = Path(os.environ.get("OSTEND", ROOT / "build" / "ostend"))

Command = Sequence[object]


@dataclass(frozen=True)
class Run:
    """A whole process, from before it starts until it has gone."""

    wall: float
    cpu: float
    code: int
    output: str
    errors: str


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command, *, codes: Sequence[int] = (0, 1)) -> Run:
    """Its streams go to files, as a pipe would make it wait for this process."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        cpu, start = children_cpu(), time.perf_counter()
        code = subprocess.run([str(part) for part in command], stdout=output, stderr=errors)
        wall, cpu = time.perf_counter() - start, children_cpu() - cpu
        output.seek(0)
        errors.seek(0)
        done = Run(wall, cpu, code.returncode, output.read().decode(), errors.read().decode())
    if done.code not in codes:
        raise SystemExit(f"{command} ended with {done.code}: {done.errors[-2000:]}")
    return done


def run_weighed(command: Command, *, codes: Sequence[int] = (0, 1)) -> tuple[Run, float]:
    """Also its peak memory in MiB. By GNU time, as a child of this process inherits its peak."""
    done = run(["/usr/bin/time", "-f", "%M", *command], codes=codes)
    return done, int(done.errors.split()[-1]) / 1024


def best_of(measure: Callable[[], float]) -> float:
    """The least of up to 20 times, as noise only ever adds. It stops after a second and 3 tries."""
    times = [measure()]
    while len(times) < 20 and sum(times) < (1 if len(times) >= 3 else 10):
        times.append(measure())
    return min(times)


def time_command(command: Command) -> float:
    return best_of(lambda: run(command).wall)


def time_once(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_call(work: Callable[[], object]) -> float:
    return best_of(lambda: time_once(work))


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:,.{0 if seconds >= 0.1 else 1}f}"


def row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def header(*cells: object) -> None:
    """Starts a Markdown table."""
    print()
    row(*cells)
    print("|" + "---|" * len(cells))
