"""A domain written in Python, beside the same one built in."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ostend
from timing import header, row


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


def robots(size: int) -> None:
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
    row(f"Robot, {size} x {size}", f"{built_in:,.0f}", f"{python:,.0f}")


def never_repeating() -> None:
    """The worst case: every step makes a new state, so every step calls Python."""
    actions = {f"Mix{k}": partial(lambda k, s: (s * 48271 + k) % 2**61, k) for k in range(6)}
    mixer = ostend.Domain("mixer", actions=actions, cost=lambda state, goal: state != goal)
    rate = candidates_a_second(
        lambda: mixer.learn([(1, -1), (2, -1), (3, -1)], search="astar", tokens_level=1, time=1)
    )
    row("No state repeats", "", f"{rate:,.0f}")


def rates(_: Path) -> None:
    header("Domain", "Built in, candidates a second", "In Python")
    for size in (8, 200):
        robots(size)
    never_repeating()
