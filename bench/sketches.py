#!/usr/bin/env python3
"""Measures `ostend solve`, whole process, and prints Markdown tables.

A task is a pair of files NAME.data.json and NAME.hypers.json. Its model is the one in
examples/sketches that the first word of its name names: turing-invert runs on turing.py.
"""

import argparse
import importlib
import json
import random
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MODELS = ROOT / "examples" / "sketches"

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
class Task:
    name: str
    model: Path
    data: Path
    hypers: Path | None


@dataclass(frozen=True)
class Run:
    answer: dict[str, Any]
    wall: float
    cpu: float

    @property
    def decided(self) -> bool:
        return self.answer["status"] in ("solved", "impossible")


@dataclass(frozen=True)
class Bench:
    binary: Path
    data: Path
    scratch: Path
    seeds: int
    seconds: float

    def solve(self, task: Task, *options: object, threads: int = 1, seed: int = 0) -> Run:
        command = [self.binary, "solve", task.model, "--data", task.data, "--json", *options]
        command += ["--threads", threads, "--seed", seed, "--time", self.seconds]
        command += ["--hypers", task.hypers] if task.hypers else []
        cpu, start = children_cpu(), time.perf_counter()
        done = subprocess.run([str(part) for part in command], capture_output=True, check=False)
        wall = time.perf_counter() - start
        if done.returncode not in (0, 1):
            raise SystemExit(done.stderr.decode())
        return Run(json.loads(done.stdout), wall, children_cpu() - cpu)

    def repeat(self, task: Task, *options: object, threads: int = 1) -> list[Run]:
        return [self.solve(task, *options, threads=threads, seed=s) for s in range(self.seeds)]

    def tasks(self) -> Iterator[Task]:
        for data in sorted(self.data.glob("*.data.json")):
            name = data.name.removesuffix(".data.json")
            hypers = data.with_name(f"{name}.hypers.json")
            model = MODELS / f"{name.split('-')[0]}.py"
            yield Task(name, model, data, hypers if hypers.exists() else None)
            if name in ASSEMBLY_SIZES:
                lines, steps = ASSEMBLY_SIZES[name]
                sizes = next(iter(json.loads(hypers.read_text()).values()))
                name = name.replace("blocks", "assembly")
                hypers = self.write(name, sizes | {"numLines": lines, "numTimesteps": steps})
                yield Task(name, MODELS / "assembly.py", data, hypers)

    def ring(self, k: int, *, zeros: bool = False) -> Task:
        hidden = random.Random(k)
        bits = [0] + [0 if zeros else hidden.randrange(2) for _ in range(k - 1)]
        instance = {"first": 0, "y": [bits[i] ^ bits[(i + 1) % k] for i in range(k)]}
        data = self.write(f"ring-{k}-{zeros}", instance)
        return Task("ring", MODELS / "parity.py", data, self.write(f"ring-{k}", {"k": k}))

    def write(self, name: str, content: object) -> Path:
        path = self.scratch / f"{name}.json"
        path.write_text(json.dumps(content))
        return path


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def header(*cells: object) -> None:
    print()
    row(*cells)
    print("|" + "---|" * len(cells))


def milliseconds(runs: Sequence[Run], clock: str) -> str:
    return f"{1e3 * statistics.median(getattr(run, clock) for run in runs):,.1f}"


def decided(runs: Sequence[Run]) -> str:
    return f"{sum(run.decided for run in runs)}/{len(runs)}"


def gradient(**settings: object) -> list[str]:
    return ["--search=gradient", *(f"--set=gradient.{k}={v}" for k, v in settings.items())]


def against_terpret(bench: Bench) -> None:
    tasks = [task for task in bench.tasks() if task.name in TERPRET_SECONDS]
    if not tasks:
        return
    header("Task", "Verdict", "TerpreT, s", "CPU, ms", "Wall, ms", "Times faster")
    ratios = []
    for task in tasks:
        peer, runs = TERPRET_SECONDS[task.name], bench.repeat(task)
        verdict = ", ".join(sorted({run.answer["status"] for run in runs}))
        ratios.append(peer / statistics.median(run.cpu for run in runs))
        times = milliseconds(runs, "cpu"), milliseconds(runs, "wall")
        row(task.name, verdict, peer, *times, f"{ratios[-1]:,.0f}")
    row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):,.0f}")


def two_threads(bench: Bench) -> None:
    header("Task", "Seeds solved", "Median wall, ms", "Slowest wall, ms", "Median CPU, ms")
    for task in bench.tasks():
        if task.name not in TERPRET_SECONDS:
            runs = bench.repeat(task, threads=2)
            slowest = f"{1e3 * max(run.wall for run in runs):,.1f}"
            wall, cpu = milliseconds(runs, "wall"), milliseconds(runs, "cpu")
            row(task.name, decided(runs), wall, slowest, cpu)


def descent(bench: Bench) -> None:
    header("Task", "Seeds solved", "CPU, ms", "Of 96 Dirichlet starts")
    for task in bench.tasks():
        if task.name in DESCENT_TASKS:
            runs = bench.repeat(task, *gradient())
            restarts = bench.solve(task, *gradient(restarts=96, start="dirichlet")).answer
            row(task.name, decided(runs), milliseconds(runs, "cpu"), restarts["restarts"]["solved"])


def each_search(bench: Bench) -> None:
    searches = ("sat", "chains", "gradient", "metropolis", "vlns", "genetic")
    header("Task", *searches)
    for task in bench.tasks():
        cells = []
        for search in searches:
            runs = bench.repeat(task, "--search", search)
            ended = [run for run in runs if run.decided]
            share = "" if len(ended) == len(runs) else f" ({decided(runs)})"
            cells.append(milliseconds(ended, "cpu") + share if ended else "-")
        row(task.name, *cells)


def terpret_problem(bench: Bench) -> None:
    header("Search", "k", "Answer", "Seeds solved", "CPU, ms", "Wall, ms", "Conflicts")
    for search, k in (("sat", 100_000), ("gradient", 1024)):
        for zeros in (True, False):
            runs = bench.repeat(bench.ring(k, zeros=zeros), "--search", search)
            times = milliseconds(runs, "cpu"), milliseconds(runs, "wall")
            conflicts = max(run.answer.get("conflicts", "") for run in runs)
            row(search, f"{k:,}", "zeros" if zeros else "random", decided(runs), *times, conflicts)

    sizes = (4, 8, 16, 32, 64, 128)
    header("Preset", "Answer", *(f"k={k}" for k in sizes))
    for preset in ("plain", "terpret", "anneal"):
        for zeros in (True, False):
            options = gradient(preset=preset, restarts=1000, start="dirichlet")
            answers = (bench.solve(bench.ring(k, zeros=zeros), *options).answer for k in sizes)
            shares = (a["restarts"]["solved"] / a["restarts"]["total"] for a in answers)
            row(preset, "zeros" if zeros else "random", *(f"{100 * s:.1f}" for s in shares))


def torch_rate(k: int, restarts: int, steps: int) -> float:
    """Restart-steps in a CPU second of the plain preset, with all restarts in one batch."""
    torch = importlib.import_module("torch")
    torch.set_num_threads(1)
    logits = torch.empty(2, restarts, k - 1).exponential_().log().requires_grad_()
    optimiser = torch.optim.Adam([logits], lr=0.1, fused=True)
    first = torch.ones(restarts, 1)
    start = time.process_time()
    for _ in range(steps):
        zero = torch.cat([first, logits.softmax(0)[0]], dim=1)
        following = zero.roll(-1, 1)
        loss = -(zero * following + (1 - zero) * (1 - following)).log().sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return restarts * steps / (time.process_time() - start)


def throughput(bench: Bench) -> None:
    header("Engine", "Restart-steps in a CPU second")
    runs = bench.repeat(bench.ring(128), *gradient(preset="plain", restarts=100))
    row("ostend", f"{statistics.median(run.answer['evaluations'] / run.cpu for run in runs):,.0f}")
    try:
        row("PyTorch", f"{statistics.median(torch_rate(128, 100, 2000) for _ in range(3)):,.0f}")
    except ImportError:
        row("PyTorch", "not installed")


PARTS: dict[str, Callable[[Bench], None]] = {
    "terpret": against_terpret,
    "threads": two_threads,
    "ring": terpret_problem,
    "throughput": throughput,
    "descent": descent,
    "searches": each_search,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=MODELS, help="a folder of tasks")
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all but searches")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--time", type=float, default=60, help="limit of each run, in seconds")
    parser.add_argument("--ostend", type=Path, default=ROOT / "build" / "ostend")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            arguments.ostend, arguments.data, Path(scratch), arguments.seeds, arguments.time
        )
        for part in arguments.part or [name for name in PARTS if name != "searches"]:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
