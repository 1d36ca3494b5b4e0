"""Scores `ostend fill` on folders of tables whose last column holds every right result.

first   fills from the first distinct rows, and counts right, sure and silently wrong cells
rounds  starts from one row, and adds the first wrong row as an example until all are right
review  answers the first open question of the review file until the command is done
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import tempfile
import time
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

COMMAND = os.environ.get("OSTEND", str(Path(__file__).parents[1] / "build/ostend"))
MOST_ANSWERS = 10
BANDS = [0, 0.2, 0.5, 0.8, 0.9, 0.97, 1]

Row = tuple[str, ...]
Figures = dict[str, float]
Result = TypeVar("Result")


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return [tuple(row) for row in csv.reader(file)]


def write(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)


@dataclass
class Cell:
    right: bool
    sure: bool
    confidence: float


@dataclass
class Attempt:
    solved: bool
    rule: str | None
    cells: list[Cell]
    seconds: float

    def share(self, test: Callable[[Cell], bool]) -> float:
        return sum(map(test, self.cells)) / len(self.cells)

    def wrong(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if not cell.right]


def fill(header: Row, given: list[Row], hidden: list[Row], *options: str) -> Attempt:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "table.csv")
        write(table, [header, *given, *((*row[:-1], "") for row in hidden)])
        command = [COMMAND, "fill", str(table), "--column", header[-1], "--json", *options]
        start = time.perf_counter()
        done = subprocess.run([*command, "--examples", str(len(given))], capture_output=True)
        seconds = time.perf_counter() - start
    if done.returncode > 1 or not done.stdout:
        raise RuntimeError(f"exit {done.returncode} on {header}: {done.stderr.decode()}")
    answer = json.loads(done.stdout)
    found = {cell["row"]: cell for cell in answer["rows"]}
    cells = []
    for number, row in enumerate(hidden, len(given) + 1):
        cell: dict[str, Any] = found.get(number, {})
        value, wanted = (
            unicodedata.normalize("NFC", v or "") for v in (cell.get("value"), row[-1])
        )
        cells.append(Cell(value == wanted, cell.get("sure", False), cell.get("confidence", 0)))
    return Attempt(answer["status"] == "solved", answer["program"], cells, seconds)


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 1) if whole else 0


def mean(numbers: Sequence[int]) -> float:
    return round(statistics.mean(numbers), 2) if numbers else 0


@dataclass
class Scorer:
    examples: int = 3
    threads: int = 1
    log: Callable[..., None] = lambda *_: None

    def each(self, folder: Path, job: Callable[[Path], Result | None]) -> list[Result]:
        tables = sorted(folder.glob("*.csv"))
        if not tables:
            raise SystemExit(f"there are no tables in {folder}")
        with ThreadPoolExecutor(self.threads) as pool:
            return [result for result in pool.map(job, tables) if result is not None]

    def from_first_rows(self, table: Path) -> Attempt | None:
        header, *rows = read(table)
        rows = list(dict.fromkeys(rows))
        if len(rows) <= self.examples:
            return None
        attempt = fill(header, rows[: self.examples], rows[self.examples :])
        if wrong := attempt.wrong():
            silent = sum(attempt.cells[index].sure for index in wrong)
            counts = f"{len(wrong)} of {len(attempt.cells)} wrong, {silent} silently"
            self.log(f"{table.stem}: {counts}: {attempt.rule}")
        return attempt

    def first(self, folder: Path) -> Figures:
        """Each table weighs the same, however many rows it has."""
        attempts = self.each(folder, self.from_first_rows)

        def total(test: Callable[[Cell], bool]) -> float:
            return sum(attempt.share(test) for attempt in attempts)

        times = sorted(1000 * attempt.seconds for attempt in attempts)
        made_up = sum(a.solved and len(a.wrong()) == len(a.cells) for a in attempts)
        return {
            "tasks": len(attempts),
            "all right": percent(sum(not a.wrong() for a in attempts), len(attempts)),
            "silent errors": percent(total(lambda c: c.sure > c.right), total(lambda c: c.sure)),
            "coverage": percent(total(lambda c: c.sure and c.right), total(lambda c: c.right)),
            "made up": percent(made_up, len(attempts)),
            "median ms": round(statistics.median(times), 1),
            "95% ms": round(times[int(0.95 * len(times))], 1),
        }

    def calibration(self, folder: Path) -> Figures:
        """For each band of confidence: the share of right cells less their mean confidence."""
        bands: dict[float, list[tuple[float, Cell]]] = {top: [] for top in BANDS[1:]}
        for attempt in self.each(folder, self.from_first_rows):
            for cell in attempt.cells:
                top = next(top for top in bands if cell.confidence <= top)
                bands[top].append((1 / len(attempt.cells), cell))
        figures: Figures = {}
        for top, cells in bands.items():
            weight = sum(share for share, _ in cells)
            excess = sum(share * (cell.right - cell.confidence) for share, cell in cells)
            figures |= {f"to {top}": percent(excess, weight), f"tasks to {top}": round(weight, 1)}
        return figures

    def in_rounds(self, table: Path) -> int | None:
        """The examples that it took, or 0 if they were not enough."""
        header, *rows = read(table)
        hidden = list(dict.fromkeys(rows))
        most = min(MOST_ANSWERS, (len(hidden) + 1) // 2)
        if len(hidden) < 2:
            return None
        given = [hidden.pop(0)]
        while len(given) <= most:
            attempt = fill(header, given, hidden)
            if not attempt.wrong():
                return len(given)
            given.append(hidden.pop(attempt.wrong()[0]))
        self.log(f"{table.stem}: unsolved: {attempt.rule}")
        return 0

    def rounds(self, folder: Path) -> Figures:
        counts = self.each(folder, self.in_rounds)
        solved = [count for count in counts if count > 0]
        share = percent(len(solved), len(counts))
        return {"tasks": len(counts), "solved": share, "mean examples": mean(solved)}

    def by_review(self, table: Path) -> tuple[str, int]:
        header, *rows = read(table)
        given, hidden = rows[: self.examples], rows[self.examples :]
        with tempfile.TemporaryDirectory() as folder:
            review = Path(folder, "review.csv")
            for answers in range(MOST_ANSWERS + 1):
                try:
                    attempt = fill(header, given, hidden, "--review", str(review))
                except RuntimeError as refusal:
                    self.log(f"{table.stem}: {refusal}")
                    return "refused", answers
                if attempt.solved and all(cell.sure for cell in attempt.cells):
                    if wrong := attempt.wrong():
                        where = f"{len(wrong)} wrong, as row {wrong[0] + len(given) + 1}"
                        self.log(f"{table.stem}: MISLED after {answers}, {where}: {attempt.rule}")
                    return "misled" if wrong else "right", answers
                lines = [list(line) for line in read(review)] if review.exists() else []
                asked = next((line for line in lines if not line[-1]), None)
                if asked is None:
                    break
                asked[-1] = rows[int(asked[0]) - 1][-1] or "(empty)"
                write(review, lines)
        self.log(f"{table.stem}: open, with {len(attempt.wrong())} wrong: {attempt.rule}")
        return "open", answers

    def review(self, folder: Path) -> Figures:
        ends = self.each(folder, self.by_review)
        right = [answers for end, answers in ends if end == "right"]
        return {
            "tasks": len(ends),
            "done right": percent(len(right), len(ends)),
            "misled": percent(sum(end == "misled" for end, _ in ends), len(ends)),
            "mean answers": mean(right),
        }


def main(arguments: Sequence[str]) -> None:
    protocols = ["first", "rounds", "review", "calibration"]
    parser = argparse.ArgumentParser(
        "scripts/bench accuracy", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("-p", "--protocol", action="append", choices=protocols, help="or else all")
    parser.add_argument("--examples", type=int, default=3, help="rows given at the start")
    parser.add_argument("--threads", type=int, default=1, help="tables to score at once")
    parser.add_argument("-v", "--verbose", action="store_true", help="list what falls short")
    given = parser.parse_args(arguments)
    scorer = Scorer(given.examples, given.threads)
    if given.verbose:
        scorer.log = print
    for protocol in given.protocol or protocols:
        scores = {folder.name: getattr(scorer, protocol)(folder) for folder in given.folders}
        names = [protocol, *next(iter(scores.values()))]
        print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")
        for name, figures in scores.items():
            print(f"| {name} | {' | '.join(map(str, figures.values()))} |", flush=True)
