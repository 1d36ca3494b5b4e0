"""`ostend solve` on a folder of tasks, such as TerpreT's, and on the TerpreT problem.

A task is a pair of files NAME.data.json and NAME.hypers.json. Its model is the one that the first
word of its name names, beside it or else in examples/sketches: turing-invert runs on turing.py.
"""

import argparse
import json
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inputs import MODELS, Sketch, ring, write
from timing import OSTEND, header, milliseconds, row, run

SEEDS = range(10)

# CPU seconds of TerpreT's compiler and z3 5.1 on one Zen 5 core; for blocks-access, a lower bound.
TERPRET_SECONDS = {
    "turing-invert": 1.92,
    "turing-prepend": 3.12,
    "turing-decrement": 31.76,
    "circuit-swap": 0.31,
    "circuit-shift": 2.48,
    "circuit-full-adder": 1.17,
    "circuit-full-adder-4-gates": 1.54,
    "blocks-access": 62.74,
}

# The lines and time steps that a written-out assembly program needs for a blocks task.
ASSEMBLY_SIZES = {"blocks-access": (4, 5), "blocks-decrement": (6, 27), "blocks-list-k": (9, 14)}

DESCENT_TASKS = ("turing-increment", "turing-invert", "turing-prepend", "circuit-swap")


@dataclass(frozen=True)
class Attempt:
    answer: dict[str, Any]
    wall: float
    cpu: float


def solve(sketch: Sketch, *options: object, threads: int = 1, seed: int = 0) -> Attempt:
    settings = [*options, "--threads", threads, "--seed", seed]
    done = run([OSTEND, "solve", *sketch.arguments(), "--json", *settings])
    return Attempt(json.loads(done.output), done.wall, done.cpu)


def repeat(sketch: Sketch, *options: object, threads: int = 1) -> list[Attempt]:
    return [solve(sketch, *options, threads=threads, seed=seed) for seed in SEEDS]


def tasks_in(folder: Path, scratch: Path) -> Iterator[tuple[str, Sketch]]:
    for data in sorted(folder.glob("*.data.json")):
        name = data.name.removesuffix(".data.json")
        hypers = data.with_name(f"{name}.hypers.json")
        model = data.with_name(f"{name.split('-')[0]}.py")
        if not model.exists():
            model = MODELS / model.name
        yield name, Sketch(model, data, hypers if hypers.exists() else None)
        if name in ASSEMBLY_SIZES:
            lines, steps = ASSEMBLY_SIZES[name]
            sizes = next(iter(json.loads(hypers.read_text()).values()))
            sizes |= {"numLines": lines, "numTimesteps": steps}
            hypers = write(scratch / hypers.name, json.dumps(sizes))
            yield name.replace("blocks", "assembly"), Sketch(MODELS / "assembly.py", data, hypers)


def median_wall(attempts: Sequence[Attempt]) -> float:
    return statistics.median(attempt.wall for attempt in attempts)


def median_cpu(attempts: Sequence[Attempt]) -> float:
    return statistics.median(attempt.cpu for attempt in attempts)


def solved(attempts: Sequence[Attempt]) -> str:
    return f"{sum(each.answer['status'] == 'solved' for each in attempts)}/{len(attempts)}"


def gradient(**settings: object) -> list[str]:
    return ["--search=gradient", *(f"--set=gradient.{k}={v}" for k, v in settings.items())]


def against_terpret(tasks: dict[str, Sketch]) -> None:
    header("Task", "Verdict", "TerpreT, s", "CPU, ms", "Times faster")
    ratios = []
    for name, peer in TERPRET_SECONDS.items():
        if name in tasks:
            attempts = repeat(tasks[name])
            verdict = ", ".join(sorted({attempt.answer["status"] for attempt in attempts}))
            ratios.append(peer / median_cpu(attempts))
            row(name, verdict, peer, milliseconds(median_cpu(attempts)), f"{ratios[-1]:,.0f}")
    if ratios:
        row("geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):,.0f}")


def two_threads(tasks: dict[str, Sketch]) -> None:
    header("Task", "Verdicts", "Median, ms", "Slowest, ms", "CPU, ms")
    for name, sketch in tasks.items():
        if name not in TERPRET_SECONDS:
            attempts = repeat(sketch, threads=2)
            slowest = max(attempt.wall for attempt in attempts)
            verdicts = Counter(attempt.answer["status"] for attempt in attempts).most_common()
            times = median_wall(attempts), slowest, median_cpu(attempts)
            row(name, ", ".join(f"{n} {word}" for word, n in verdicts), *map(milliseconds, times))


def descent(tasks: dict[str, Sketch]) -> None:
    header("Task", "Seeds solved", "CPU, ms", "Of 96 Dirichlet starts")
    for name, sketch in tasks.items():
        if name in DESCENT_TASKS:
            attempts = repeat(sketch, *gradient())
            restarts = solve(sketch, *gradient(restarts=96, start="dirichlet")).answer["restarts"]
            row(name, solved(attempts), milliseconds(median_cpu(attempts)), restarts["solved"])


def terpret_problem(folder: Path) -> None:
    stem, answers = folder / "ring", {"zeros": True, "random": False}
    header("Search", "k", "Answer", "Seeds solved", "CPU, ms", "Conflicts")
    for search, k in (("sat", 100_000), ("gradient", 1024)):
        for answer, zeros in answers.items():
            attempts = repeat(ring(stem, k, zeros=zeros), "--search", search)
            cpu = milliseconds(median_cpu(attempts))
            conflicts = max(attempt.answer.get("conflicts", "") for attempt in attempts)
            row(search, f"{k:,}", answer, solved(attempts), cpu, conflicts)

    sizes = (4, 8, 16, 32, 64, 128)
    header("Preset", "Answer", *(f"k={k}" for k in sizes))
    for preset in ("plain", "terpret", "anneal"):
        for answer, zeros in answers.items():
            options = gradient(preset=preset, restarts=1000, start="dirichlet")
            ends = (solve(ring(stem, k, zeros=zeros), *options).answer["restarts"] for k in sizes)
            row(preset, answer, *(f"{100 * end['solved'] / end['total']:.1f}" for end in ends))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=MODELS)
    parser.add_argument("names", nargs="*", help="the tasks to run (default: all)")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tasks = dict(tasks_in(arguments.folder, Path(scratch)))
        tasks = {name: tasks[name] for name in arguments.names} or tasks
        for part in (against_terpret, two_threads, descent):
            part(tasks)


if __name__ == "__main__":
    main()
