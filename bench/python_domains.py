"""What Python costs: learning beside the engine's own time, frames beside pandas, and a domain."""

import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import polars as pl

from tables import EXAMPLES, JOBS, Job
from timing import OSTEND, best_of

sys.path.insert(0, str(OSTEND.parent / "python"))
import ostend

ROWS = 1_000_000


def name_by_hand(values: Any) -> Any:
    return values.str[:1] + ". " + values.str.split(" ").str[1]


def date_by_hand(values: Any) -> Any:
    return values.str[6:10] + "-" + values.str[3:5] + "-" + values.str[:2]


def number_by_hand(values: Any) -> Any:
    return values.astype(float).map("{:.2f}".format)


BY_HAND: dict[str, Callable[[Any], Any]] = {
    "name": name_by_hand,
    "date": date_by_hand,
    "number": number_by_hand,
}


def learning(job: Job) -> str:
    pairs = [(value, result) for _, value, _, result in job.rows(3)]
    whole, inside = [], []
    for _ in range(200):
        start = time.perf_counter()
        outcome = ostend.learn(pairs).outcome
        whole.append(time.perf_counter() - start)
        inside.append(outcome.seconds if outcome else 0)
    python, engine = statistics.median(whole), statistics.median(inside)
    return f"{1e3 * engine:.2f} ms | {1e3 * python:.2f} ms (+{python / engine - 1:.0%})"


def applying(job: Job) -> str:
    _, values, _, results = zip(*job.rows(ROWS), strict=True)
    frame = pd.DataFrame({"value": values})
    typed = [*results[:EXAMPLES], *[None] * (ROWS - EXAMPLES)]
    rule = ostend.learn(frame.assign(result=typed), "result")
    for column in (rule.fill(frame)["result"], BY_HAND[job.name](frame["value"])):
        if tuple(column) != results:
            raise SystemExit(f"{job.name}: wrong results")
    by_hand = best_of(lambda: frame.assign(result=BY_HAND[job.name](frame["value"])))
    ours = (best_of(partial(rule.fill, each)) for each in (frame, pl.DataFrame({"value": values})))
    return f"{by_hand:.3f} s | " + " | ".join(f"{s:.3f} s ({by_hand / s:.1f}x)" for s in ours)


def robot_in_python(size: int) -> ostend.Domain:
    """The built-in robot with its `exact` cost. A state is (robot, ball, holding)."""

    def move(dx: int, dy: int, state: Any) -> Any:
        (x, y), ball, holding = state
        to = x + dx, y + dy
        return (to, to if holding else ball, holding) if 1 <= min(to) <= max(to) <= size else None

    ways = {"Right": (1, 0), "Left": (-1, 0), "Up": (0, -1), "Down": (0, 1)}
    edges = {"Top": (1, 1), "Bottom": (1, size), "Left": (0, 1), "Right": (0, size)}
    return ostend.Domain(
        "robot",
        actions={f"Move{name}": partial(move, *way) for name, way in ways.items()}
        | {
            "Grab": lambda s: (s[0], s[1], True) if s[0] == s[1] and not s[2] else None,
            "Drop": lambda s: (s[0], s[1], False) if s[2] else None,
        },
        conditions={
            f"At{name}": partial(lambda axis, end, s: s[0][axis] == end, *edge)
            for name, edge in edges.items()
        },
        cost=lambda state, goal: state != goal,
    )


def candidates_a_second(learn: Callable[[], object]) -> float:
    try:
        learn()
    except ostend.NoFitError as error:
        return error.outcome.evaluations / error.outcome.seconds
    raise SystemExit("the task was meant to outlast its limit")


def domain(size: int) -> str:
    draw = random.Random(size)
    places = [[(draw.randint(1, size), draw.randint(1, size)) for _ in range(4)] for _ in range(3)]
    states = [((a, b, False), (c, d, False)) for a, b, c, d in places]
    term = f"w({{0[0]}},{{0[1]}},{{1[0]}},{{1[1]}},0,{size})".format
    terms = [(term(*start), term(*goal)) for start, goal in states]
    options: dict[str, Any] = {"search": "astar", "time": 2, "threads": 1}
    built_in = candidates_a_second(
        lambda: ostend.learn(terms, domain="robot", cost="exact", **options)
    )
    python = candidates_a_second(lambda: robot_in_python(size).learn(states, **options))
    return f"| Robot, {size}x{size} | {built_in:,.0f} | {python:,.0f} |"


def never_repeating() -> str:
    """The worst case: every step makes a new state, so every step calls Python."""
    actions = {f"Mix{k}": partial(lambda k, s: (s * 48271 + k) % 2**61, k) for k in range(6)}
    mixer = ostend.Domain("mixer", actions=actions, cost=lambda state, goal: state != goal)
    rate = candidates_a_second(
        lambda: mixer.learn([(1, -1), (2, -1), (3, -1)], search="astar", tokens_level=1, time=1)
    )
    return f"| No state repeats | | {rate:,.0f} |"


def main() -> None:
    print("| Rule | Learning in C++ | From Python | pandas by hand | On pandas | On Polars |")
    print("|---|---|---|---|---|---|")
    for job in JOBS:
        print(f"| {job.name} | {learning(job)} | {applying(job)} |", flush=True)
    print("\n| Domain | Built in, candidates a second | In Python |\n|---|---|---|")
    for size in (8, 200):
        print(domain(size))
    print(never_repeating())


if __name__ == "__main__":
    main()
