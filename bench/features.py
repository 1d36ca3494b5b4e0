"""Every feature through every interface, on a small and a large input, beside its peers."""

import json
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import inputs
import ostend
import peers
from timing import (
    OSTEND,
    Command,
    best_of,
    header,
    milliseconds,
    row,
    run,
    time_call,
    time_command,
)

LIBRARY = OSTEND.parent / "bench" / "library"


@dataclass(frozen=True)
class Job:
    """One piece of work as each interface takes it. Peers measure themselves, after the command."""

    name: str
    command: Command
    library: Command | None = None
    python: Callable[[], object] | None = None
    peers: Mapping[str, Callable[[], float]] = field(default_factory=dict)
    code: int = 0
    before: Callable[[], object] = lambda: None

    def time_command(self) -> float:
        self.before()
        return run([OSTEND, *self.command], codes=[self.code]).wall

    def call_python(self) -> None:
        try:
            if self.python:
                self.python()
        except ostend.NoFitError:
            if self.code == 0:
                raise


def time_library(arguments: Command) -> float:
    return best_of(lambda: float(run([LIBRARY, *arguments], codes=[0]).output))


def measure(jobs: Iterator[Job]) -> None:
    header("Job", "Command", "C++", "Python", "Peers")
    for job in jobs:
        command = best_of(job.time_command)
        library = time_library(job.library) if job.library else None
        python = time_call(job.call_python) if job.python else None
        rivals = []
        for peer, measure_peer in job.peers.items():
            theirs = measure_peer()
            ours = python if python and peer in ("pandas", "PyTorch") else command
            ratio = theirs / ours
            over = "over " * (theirs == peers.PATIENCE)
            rivals.append(
                f"{peer} {over}{milliseconds(theirs)} ({ratio:,.{0 if ratio >= 20 else 1}f}x)"
            )
        times = (milliseconds(each) if each else "" for each in (command, library, python))
        row(job.name, *times, "; ".join(rivals))


def learning(name: str, examples: Path, **rivals: Callable[[], float]) -> Job:
    call = partial(ostend.learn, examples)
    return Job(name, ["learn", examples], ["learn", examples], call, rivals)


def rules(folder: Path) -> Iterator[Job]:
    # The first is there because cvc5 finds it.
    tasks = {"user": [(address, address.split("@")[0]) for address, _ in inputs.HOST.pairs(1000)]}
    tasks |= {each.name: each.pairs(1000) for each in (inputs.HOST, inputs.LOGIN, inputs.LOG)}
    for name, pairs in tasks.items():
        for count in (4, 1000):
            table = inputs.write_table(folder / "examples.csv", ["input", "output"], pairs[:count])
            cvc5 = partial(peers.sygus, folder, pairs[:count])
            yield learning(f"Learn `{name}` from {count:,}", table, cvc5=cvc5)


def read_frame(table: Path) -> Any:
    return pd.read_csv(table, dtype="str")


def tables(folder: Path) -> Iterator[Job]:
    table, rule, out = folder / "table.csv", folder / "rule.json", folder / "out.csv"
    sizes = [(inputs.LOGIN, 100), *((column, 1_000_000) for column in inputs.COLUMNS)]
    for column, count in sizes:
        frame = read_frame(column.write(table, count))
        size = f"{count:,} rows of `{column.name}`"
        fill = ["fill", table, "-o", out, "--save", rule]
        yield Job(f"Fill {size}", fill, ["fill", table, out], partial(ostend.fill, frame))
        apply = partial(ostend.Rule._open(rule.read_text(), "rule").fill, frame)
        rivals = {
            "Miller": partial(peers.miller, column, table, out),
            "pandas": partial(peers.pandas, column, frame, apply()),
        }
        library = ["run-rule", table, out, "", rule]
        yield Job(
            "... with the rule saved", ["run", rule, table, "-o", out], library, apply, rivals
        )


def doubts(folder: Path) -> Iterator[Job]:
    out, review = folder / "out.csv", folder / "review.csv"
    for count in (100, 1_000_000):
        table = inputs.untidy_table(folder / "table.csv", count)
        yield Job(
            f"Fill {count:,} rows, a tenth in doubt, with `--review`",
            ["fill", table, "-o", out, "--review", review],
            ["fill", table, out, review],
            partial(ostend.fill, read_frame(table)),
            code=1,
            before=partial(review.unlink, missing_ok=True),
        )
        yield Job("... with `--json`", ["fill", table, "--json"], code=1)


def run_on_each(program: Any, values: list[str]) -> None:
    for value in values:
        program(value)


def token_programs(folder: Path) -> Iterator[Job]:
    for name, facts in {
        "5 strings of 40": inputs.string_facts(inputs.sentences(5, 9)),
        "1,000 strings of 40": inputs.string_facts(inputs.sentences(1000, 9)),
        "5 strings of 1,000": inputs.string_facts(inputs.sentences(5, 1000)),
        "a robot on 10 x 10": inputs.robot_facts(10),
        "a robot on 1,000 x 1,000": inputs.robot_facts(1000),
        "a picture of 5 x 5": inputs.pixel_facts(5),
        "a picture of 100 x 100": inputs.pixel_facts(100),
    }.items():
        yield learning(f"Learn from {name}", inputs.write(folder / "task.pl", facts))

    table, program, out = folder / "table.csv", folder / "program.json", folder / "out.csv"
    facts = inputs.string_facts(inputs.HOST.pairs(20))
    run([OSTEND, "learn", inputs.write(folder / "task.pl", facts), "--save", program], codes=[0])
    for count in (100, 1_000_000):
        values = list(read_frame(inputs.HOST.write(table, count, examples=0))["value"])
        yield Job(
            f"Run a string program on {count:,} rows",
            ["run", program, table, "--from", "value", "--column", "result", "-o", out],
            ["run-program", table, out, "", program],
            partial(run_on_each, ostend.load(program), values),
            {"Miller": partial(peers.miller, inputs.HOST, table, out)},
        )


def run_on_words(solution: Any, words: list[list[int]]) -> None:
    for word in words:
        solution(word=word)


def solving(name: str, sketch: inputs.Sketch, *, code: int = 0, **options: Any) -> Job:
    settings = [f"{key.replace('_', '.')}={value}" for key, value in options.items()]
    answer = "unsat" if code else "sat"
    return Job(
        name,
        ["solve", *sketch.arguments(), *(f"--set={setting}" for setting in settings)],
        ["solve", *sketch.files(), *settings],
        partial(ostend.solve, *sketch.files(), **options),
        {} if options else {p: partial(peers.smt, p, sketch, answer) for p in ("z3", "cvc5")},
        code,
    )


def sketches(folder: Path) -> Iterator[Job]:
    stem = folder / "sketch"
    yield solving("Solve a circuit of 3 gates", inputs.circuit(stem, 3, 3, 3, seed=1))
    yield solving("Solve a circuit of 7 gates", inputs.circuit(stem, 5, 7, 7, seed=1))
    yield solving("Prove 4 gates too few", inputs.circuit(stem, 5, 9, 4, seed=1), code=1)
    yield solving("Solve a Turing machine of 12 steps", inputs.increment(stem, 8, 12))
    yield solving("Solve a Turing machine of 200 steps", inputs.increment(stem, 8, 200))
    yield solving("Solve a cipher from 100,000 instances", inputs.cipher(stem, 100_000))

    for k, restarts in ((64, 16), (512, 128)):
        ring = inputs.ring(stem, k, zeros=True)
        plain = {"gradient_preset": "plain", "gradient_restarts": restarts, "threads": 1}
        job = solving(
            f"Descend {restarts} times on a ring of {k}", ring, code=1, search="gradient", **plain
        )
        steps = json.loads(run([OSTEND, *job.command, "--json"]).output)["evaluations"] // restarts
        yield replace(job, peers={"PyTorch": partial(peers.pytorch, k, restarts, steps)})

    for steps in (12, 2000):
        machine = inputs.increment(stem, 8, steps)
        command = ["solve", *machine.arguments(), "--emit", "dimacs"]
        yield Job(f"Emit a machine of {steps:,} steps", command, ["emit", *machine.files()])

    program = folder / "program.json"
    for count in (10, 100_000):
        cipher = inputs.cipher(stem, count)
        run([OSTEND, "solve", *cipher.arguments(), "--save", program])
        words = [each["word"] for each in json.loads(cipher.data.read_text())]
        yield Job(
            f"Run a solved sketch on {count:,} instances",
            ["run", program, cipher.data],
            ["run-sketch", program, cipher.data],
            partial(run_on_words, ostend.load(program), words),
        )


def comparisons(folder: Path) -> Iterator[Job]:
    out, page = folder / "sweep", folder / "report.html"
    for count in (2, 200):
        tasks = f"robot:6:{count}"
        yield Job(
            f"Compare six searches on {count:,} tasks",
            ["compare", tasks, "--evaluations", 1000, "-o", out],
            ["compare", tasks, out, "evaluations=1000"],
            partial(ostend.compare, tasks, evaluations=1000),
            before=partial(shutil.rmtree, out, ignore_errors=True),
        )
        yield Job("... and report again", ["report", out, "-o", page], ["report", out, page])


def start_up(_: Path) -> None:
    header("Start-up", "ms")
    row("`ostend --version`", milliseconds(time_command([OSTEND, "--version"])))
    for code in ("pass", "import ostend"):
        python = [sys.executable, "-c", code]
        row(f"`python -c '{code}'`", milliseconds(time_command(python)))
