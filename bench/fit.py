"""Fits the prior and the confidence of text rules, and writes src/text/weights.inc.

It works through tables whose last column holds every right result, as a user would. The prior is
fitted so that right rules outrank wrong ones. The odds are fitted so that a row's confidence is the
share of such rows that are right. Each stage changes what the learner does, so it observes again.
"""

import argparse
import csv
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from accuracy import Scorer

ROOT = Path(__file__).parents[1]
WEIGHTS = ROOT / "src/text/weights.inc"
OWN_TABLES = [ROOT / "tests/text" / name for name in ("corpus", "traps", "tables")]

# Wider than the learner's own, so that the prior also sees the rules that nearly compete.
PRIOR_MARGIN = 8
USUAL_MARGIN = 5.5

# How hard weights are pulled to their guesses. That of the prior is as high as costs little on
# tables held out, since a looser one lets in chains of steps that nobody would write.
PRIOR_STIFFNESS = 25.0
ODDS_STIFFNESS = 2.5
CROSS_STIFFNESS = 15.0
MADE_UP_STIFFNESS = 2.0

WIDENED_ONE_IN = 6
IRRELEVANT_COLUMNS = 20

# Traps are small tables, each with a kind of fault that must not pass.
TRAP_IMPORTANCE = 2.5

# In natural logarithms. A rival counts by its share of the posterior, and a column that the rule
# does not read shares its chance of mattering with the others like it.
ODDS_GUESSES = {
    "finding||": -5,
    "branch||": -3.5,
    "branch||label bits": -0.7,
    "branch||repeated keys": -0.7,
    "rival|another rule|": 4,
    "rival|another rule|mass": 0.8,
    "rival|another rule|mass that agrees": -0.5,
    "rival|another column|": 4,
    "rival|another threshold|": 4,
    "rival|a near threshold|": 2,
    "rival|another factor|": 3,
    "rival|another factor|width": 1,
    "watch||such columns": -0.7,
    "watch||an exception has it": 1,
    "watch on|beside a label|": 2,
    "watch on|beside a constant|": 1.5,
    "watch on|beside a constant|examples agree": 1,
    "rare||": 0.5,
}

# As in src/text/doubt/calibration.hpp. The confidence of a row that is only just sure stays as it
# is, so that calibration moves no row from one side to the other.
KNOTS = np.array([0, 0.2, 0.4, 0.6, 0.75, 0.82, 0.9, 0.95, 0.98, 1])
FIXED_KNOTS = (0, 0.9, 1)
LEAST_SLOPE = 0.1

# A step's context is trusted as far as it was seen this often.
CONTEXT_SMOOTHING = 40
CONTEXTS = ("after", "on")

# The terms of all other groups are the prior's.
DOUBT_GROUPS = {
    *("branch", "calibration", "finding", "made up", "rare", "rival", "failing rival", "trait"),
    *("watch", "watch when", "watch on", "watch on when", "watch for", "watch for when"),
}

Vector = NDArray[np.float64]
State = dict[str, Any]
Weights = dict[str, float]


class Bills:
    """Sums of terms, packed, as there are tens of millions of terms in all."""

    numbers: ClassVar[dict[str, int]] = {}
    guesses: ClassVar[Weights] = {}

    def __init__(self, bills: Iterable[Iterable[tuple[str, float, float]]]) -> None:
        self.sizes, self.terms, self.times = array("i"), array("i"), array("f")
        for bill in bills:
            before = len(self.terms)
            for term, times, guess in bill:
                self.terms.append(self.numbers.setdefault(term, len(self.numbers)))
                self.times.append(times)
                self.guesses[term] = guess
            self.sizes.append(len(self.terms) - before)


def read_state(line: bytes, current: Weights) -> State:
    state: State = json.loads(line)
    candidates = state["candidates"]
    right: list[Any] = next(
        (candidate["terms"] for candidate in candidates if candidate["wrong"] == 0), []
    )
    state["right terms"] = [sys.intern(term) for term, _, _ in right]
    # What is left of each score without the weights that it was observed with.
    unfitted = [
        candidate["score"]
        - sum(times * current.get(term, guess) for term, times, guess in candidate["terms"])
        for candidate in candidates
    ]
    state["unfitted"] = np.array(unfitted) - min(unfitted, default=0)
    state["terms"] = Bills(candidate.pop("terms") for candidate in candidates)
    state["blocks"] = Bills(state.get("blocks", []))
    state["made_up"] = Bills([state["made_up"]])
    return state


def widened(tables: Sequence[Path], folder: Path) -> list[Path]:
    """Some of the tables again, each with columns of the others that have no bearing on it."""
    contents = {}
    for table in tables:
        with table.open(newline="", encoding="utf-8-sig") as file:
            contents[table] = list(csv.reader(file))
    chance = random.Random(1)
    columns = [c for rows in contents.values() for c in list(zip(*rows, strict=True))[:-1]]
    written = []
    for table in tables[::WIDENED_ONE_IN]:
        header, *rows = contents[table]
        strangers = [column[1:] for column in chance.sample(columns, IRRELEVANT_COLUMNS)]
        names = [f"other {number}" for number in range(IRRELEVANT_COLUMNS)]
        wide = [[*(chance.choice(cells) for cells in strangers), *row] for row in rows]
        written.append(folder / table.name)
        with written[-1].open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([names + header, *wide])
    return written


def build(target: str) -> None:
    command = ["cmake", "--build", str(ROOT / "build"), "--target", target]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def observe(tables: Sequence[Path], margin: float) -> list[State]:
    build("observe")
    current = read_weights()

    def on_table(table: Path) -> list[bytes]:
        command = [str(ROOT / "build/bench/observe"), str(margin), str(table)]
        return subprocess.run(command, check=True, capture_output=True).stdout.splitlines()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [read_state(line, current) for lines in pool.map(on_table, tables) for line in lines]


def read_weights() -> Weights:
    rows = re.findall(r'\{\{"(.*)", "(.*)", "(.*)"\}, (.*)F\},', WEIGHTS.read_text())
    return {"|".join(row[:3]): float(row[3]) for row in rows}


def write_weights(weights: Weights) -> None:
    lines = ["// Generated by scripts/fit-weights. docs/benchmarks/text.md names its data.\n"]
    for term, weight in sorted(weights.items()):
        names = ", ".join(json.dumps(name) for name in term.split("|"))
        lines.append(f"{{{{{names}}}, {weight:.3f}F}},\n")
    WEIGHTS.write_text("".join(lines))


class Design:
    """A matrix with a row for each bill, and a column for each term."""

    def __init__(self, bills: Sequence[Bills]) -> None:
        sizes, terms, times = (
            np.concatenate([getattr(some, part) for some in bills])
            for part in ("sizes", "terms", "times")
        )
        used, columns = np.unique(terms, return_inverse=True)
        names = list(Bills.numbers)
        self.terms = [names[number] for number in used]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        self.matrix = sparse.csr_array((times.astype(float), columns, starts))

    def vector(self, value: Callable[[str], float]) -> Vector:
        return np.array([value(term) for term in self.terms])

    def named(self, weights: Vector) -> Weights:
        return dict(zip(self.terms, weights.tolist(), strict=True))


def minimise(
    loss: Callable[[Vector], tuple[float, Vector]],
    mean: Vector,
    stiffness: Vector | float,
    bounds: Any = None,
) -> Vector:
    def penalised(weights: Vector) -> tuple[float, Vector]:
        value, gradient = loss(weights)
        pull = stiffness * (weights - mean)
        return value + float(pull @ (weights - mean)) / 2, gradient + pull

    options = {"maxiter": 300}
    found = optimize.minimize(
        penalised, mean, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return np.asarray(found.x)


def importance(state: State) -> float:
    """A table's own first rows are what users start from."""
    own = state["start"] == "first three"
    return (1 if own else 0.4) * (TRAP_IMPORTANCE if "traps" in Path(state["table"]).parts else 1)


def context_costs(states: list[State]) -> Weights:
    """How much rarer a step is after another, or on a kind of column, than anywhere."""
    rules = {s["table"]: s["right terms"] for s in states if s["start"] == "first three"}
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    anywhere: Counter[str] = Counter()
    for term in (term for terms in rules.values() for term in terms):
        relation, context, step = term.split("|")
        if relation in CONTEXTS:
            counts[relation, context][step] += 1
            anywhere[step] += 1
    costs = {}
    for (relation, context), steps in counts.items():
        total = steps.total() + CONTEXT_SMOOTHING
        costs[f"{relation}|{context}|*"] = math.log2(total / CONTEXT_SMOOTHING)
        for step, count in steps.items():
            expected = anywhere[step] / anywhere.total()
            seen = (count + CONTEXT_SMOOTHING * expected) / total
            costs[f"{relation}|{context}|{step}"] = max(math.log2(expected / seen), 0)
    return costs


def fit_prior(states: list[State]) -> Weights:
    """Maximises the posterior of the right rules among each state's candidates."""
    contexts = context_costs(states)
    states = [s for s in states if len({c["wrong"] == 0 for c in s["candidates"]}) == 2]
    candidates = [candidate for state in states for candidate in state["candidates"]]
    design = Design([state["terms"] for state in states])
    owner = np.repeat(np.arange(len(states)), [len(state["candidates"]) for state in states])
    right = np.array([candidate["wrong"] == 0 for candidate in candidates])
    stakes = np.array([importance(state) for state in states])
    unfitted = np.concatenate([state["unfitted"] for state in states])

    def guess(term: str) -> float:
        if term.split("|")[0] not in CONTEXTS:
            return Bills.guesses[term]
        return contexts.get(term, contexts.get(term.rsplit("|", 1)[0] + "|*", 0))

    def loss(weights: Vector) -> tuple[float, Vector]:
        mass = np.exp2(-np.clip(unfitted + design.matrix @ weights, -200, 200))
        total, good = np.bincount(owner, mass), np.bincount(owner, mass * right)
        slopes = stakes[owner] * mass * (right / good[owner] - 1 / total[owner]) * math.log(2)
        return float(stakes @ np.log(total / good)), design.matrix.T @ slopes

    # A step that cost nothing would let the enumerator go round in circles.
    bounds = [(1 if term.startswith("step|") else 0, None) for term in design.terms]
    return contexts | design.named(minimise(loss, design.vector(guess), PRIOR_STIFFNESS, bounds))


def logistic_loss(log_odds: Vector, right: Vector, wrong: Vector) -> tuple[float, Vector]:
    """The loss, and its slope in each of the log odds."""
    softplus = np.logaddexp(0, log_odds)
    value = (right + wrong) @ softplus - wrong @ log_odds
    return float(value), (right + wrong) * np.exp(log_odds - softplus) - wrong


def fit_made_up(states: list[State]) -> Weights:
    """A rule is made up if it gets hardly any row right beyond its examples."""
    states = [state for state in states if state["made_up"].terms]
    design = Design([state["made_up"] for state in states])
    stakes = np.array([importance(state) for state in states])
    wrong = stakes * [state["candidates"][0]["wrong"] > 0.9 for state in states]

    def loss(weights: Vector) -> tuple[float, Vector]:
        value, slopes = logistic_loss(design.matrix @ weights, stakes - wrong, wrong)
        return value, design.matrix.T @ slopes

    return design.named(minimise(loss, design.vector(lambda _: 0), MADE_UP_STIFFNESS))


def incidence(parts: Iterable[tuple[list[list[int]], int]]) -> Any:
    """A block-diagonal matrix of ones, from the columns in each row and the width of each block."""
    starts, indices, first = array("i", [0]), array("i"), 0
    for rows, width in parts:
        for row in rows:
            indices.extend(first + column for column in row)
            starts.append(len(indices))
        first += width
    return sparse.csr_array((np.ones(len(indices)), indices, starts), (len(starts) - 1, first))


class Rows:
    """Groups of rows with the same findings. A row's odds are the sum of its findings' odds."""

    def __init__(self, states: list[State]) -> None:
        self.states = [state for state in states if state.get("findings")]
        self.design = Design([state["blocks"] for state in self.states])
        self.blocks = incidence((s["findings"], len(s["blocks"].sizes)) for s in self.states)
        self.findings = incidence(
            ([group[0] for group in s["groups"]], len(s["findings"])) for s in self.states
        )
        groups = []
        for number, state in enumerate(self.states):
            # Rare rows decide whether a table is all right, so a group counts by its size's root.
            total = sum(math.sqrt(right + wrong) for *_, right, wrong in state["groups"])
            for _, fixed_odds, right, wrong in state["groups"]:
                stake = importance(state) / math.sqrt(total) / math.sqrt(right + wrong)
                groups.append((number, fixed_odds, stake * right, stake * wrong))
        self.owner, self.fixed_odds, self.right, self.wrong = np.array(groups).T

    def odds(self, weights: Vector) -> tuple[Vector, Vector]:
        """Of each finding, and of each group."""
        each = np.exp(np.minimum(self.blocks @ (self.design.matrix @ weights), 20))
        return each, self.findings @ each + self.fixed_odds + 1e-12

    def fit(self, used: Vector | float = 1) -> Vector:
        def loss(weights: Vector) -> tuple[float, Vector]:
            each, odds = self.odds(weights)
            value, slopes = logistic_loss(np.log(odds), used * self.right, used * self.wrong)
            by_finding = each * (self.findings.T @ (slopes / odds))
            return value, self.design.matrix.T @ (self.blocks.T @ by_finding)

        def guess(term: str) -> float:
            return ODDS_GUESSES.get(term, 0)

        def stiffness(term: str) -> float:
            group, _, feature = term.split("|")
            crossed = group in ("watch for", "watch on when", "watch for when") and feature
            return CROSS_STIFFNESS if crossed else ODDS_STIFFNESS

        return minimise(loss, self.design.vector(guess), self.design.vector(stiffness))

    def held_out_odds(self, folds: int) -> Vector:
        """Each group's odds by a fit without its table."""
        fold_of = [zlib.crc32(Path(state["table"]).name.encode()) % folds for state in self.states]
        fold = np.array(fold_of)[self.owner.astype(int)]
        odds = np.zeros(len(fold))
        for held_out in range(folds):
            odds[fold == held_out] = self.odds(self.fit(fold != held_out))[1][fold == held_out]
        return odds

    def loss(self, odds: Vector) -> float:
        total = float((self.right + self.wrong).sum())
        return logistic_loss(np.log(odds), self.right, self.wrong)[0] / total


def fit_doubt(states: list[State], folds: int) -> Weights:
    rows = Rows([state for state in states if not state["gave_up"]])
    weights = rows.fit()
    print(f"{len(states)} states; loss of the odds {rows.loss(rows.odds(weights)[1]):.4f}")
    if folds:
        print(f"on tables held out {rows.loss(rows.held_out_odds(folds)):.4f}")
    fitted = rows.design.named(weights) | fit_made_up(states)
    return {term: weight for term, weight in fitted.items() if abs(weight) >= 0.01}


def fit_calibration(tables: Sequence[Path]) -> Weights:
    """The rising map, by least squares, from what the command says of each table's other rows,
    given its first three, to whether they are right. Each table weighs the same."""
    build("ostend")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        attempts = [attempt for attempt in pool.map(Scorer().from_first_rows, tables) if attempt]
    cells = [(c.confidence, c.right, 1 / len(a.cells)) for a in attempts for c in a.cells]
    chance, right, stake = np.array(cells, dtype=float).T
    shares = np.array([np.interp(chance, KNOTS, unit) for unit in np.eye(len(KNOTS))])
    square, target = (shares * stake) @ shares.T, shares @ (stake * right)
    found = optimize.minimize(
        lambda at: (at @ square @ at / 2 - target @ at) / len(attempts) * 100,
        KNOTS,
        method="SLSQP",
        bounds=[(knot, knot) if knot in FIXED_KNOTS else (0, 1) for knot in KNOTS],
        constraints={"type": "ineq", "fun": lambda at: np.diff(at) - LEAST_SLOPE * np.diff(KNOTS)},
    )
    return {f"calibration|{k:g}|": float(at) for k, at in zip(KNOTS, found.x, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser("scripts/fit-weights", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="of tables beside the project's own")
    parser.add_argument("--folds", type=int, default=0, help="also report a cross-validated loss")
    parser.add_argument("--rounds", type=int, default=2, help="of fitting the prior")
    given = parser.parse_args()
    tables = [t for folder in OWN_TABLES + given.folders for t in sorted(folder.glob("*.csv"))]

    with tempfile.TemporaryDirectory() as scratch:
        tables += widened(sorted(OWN_TABLES[0].glob("*.csv")), Path(scratch))
        prior = {t: w for t, w in read_weights().items() if t.split("|")[0] not in DOUBT_GROUPS}
        # A fit sees only the rules that competed, so it keeps those of the round before in view.
        states: list[State] = []
        for _ in range(given.rounds):
            states += observe(tables, PRIOR_MARGIN)
            prior = fit_prior(states)
            write_weights(prior | fit_doubt(states, 0))
        del states
        write_weights(prior | fit_doubt(observe(tables, USUAL_MARGIN), given.folds))
        write_weights(read_weights() | fit_calibration(tables))


if __name__ == "__main__":
    main()
