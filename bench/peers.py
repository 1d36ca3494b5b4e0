"""Other tools, each doing a job that ostend does."""

import filecmp
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import inputs
from timing import OSTEND, Command, best_of, run, time_call, time_command

PATIENCE = 10
"""Seconds after which a solver is stopped."""

SYGUS_GRAMMAR = """(set-logic ALL)
(synth-fun f ((x String)) String ((S String) (I Int))
  ((S String (x {} (str.++ S S) (str.substr S I I) (str.replace S S S) (str.at S I)
              (str.to_lower S) (str.to_upper S)))
   (I Int (0 1 2 (+ I I) (- I I) (str.len S) (str.indexof S S I)))))
"""


def solver(command: Command, answer: str) -> float:
    def once() -> float:
        done = run(["timeout", PATIENCE, *command], codes=[0, 124])
        if done.code == 0 and answer not in done.output.split()[:2]:
            raise SystemExit(f"{command} answered {done.output[:200]}")
        return min(done.wall, PATIENCE)

    return best_of(once)


def sygus(folder: Path, pairs: Sequence[tuple[str, str]]) -> float:
    """cvc5 is told the constants that it may need: the separators in the first example."""
    marks = sorted({f'"{c}"' for c in "".join(pairs[0]) if not c.isalnum()})
    constraints = "".join(f'(constraint (= (f "{a}") "{b}"))\n' for a, b in pairs)
    problem = SYGUS_GRAMMAR.format(" ".join(marks)) + constraints + "(check-synth)\n"
    return solver(["cvc5", inputs.write(folder / "rule.sy", problem)], "(define-fun")


def smt(program: str, sketch: inputs.Sketch, answer: str) -> float:
    """On ostend's own simplified formula, whose making is not counted."""
    formula = sketch.data.with_suffix(".smt2")
    run([OSTEND, "solve", *sketch.arguments(), "--emit", "smtlib", "-o", formula])
    return solver([program, formula], answer)


def miller(column: inputs.Column, table: Path, ours: Path) -> float:
    command = ["mlr", "--csv", "put", column.miller, table]
    theirs = inputs.write(ours.with_name("miller.csv"), run(command).output)
    if not filecmp.cmp(ours, theirs, shallow=False):
        raise SystemExit(f"{column.name}: ostend and Miller disagree")
    return time_command(command)


def pandas(column: inputs.Column, frame: Any, ours: Any) -> float:
    if list(column.pandas(frame["value"])) != list(ours["result"]):
        raise SystemExit(f"{column.name}: ostend and pandas disagree")
    return time_call(lambda: frame.assign(result=column.pandas(frame["value"])))


def pytorch(k: int, restarts: int, steps: int) -> float:
    """The `plain` preset on a ring of zeros, written out by hand, all restarts in one batch."""
    import torch

    def once() -> float:
        logits = torch.empty(2, restarts, k - 1).exponential_().log().requires_grad_()
        optimiser = torch.optim.Adam([logits], lr=0.1, fused=True)
        first = torch.ones(restarts, 1)
        start = time.perf_counter()
        for _ in range(steps):
            zero = torch.cat([first, logits.softmax(0)[0]], dim=1)
            following = zero.roll(-1, 1)
            loss = -(zero * following + (1 - zero) * (1 - following)).log().sum()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
        return time.perf_counter() - start

    torch.set_num_threads(1)
    return best_of(once)
