"""Learns a rule for each table in some folders, exports it, and runs the code in every target."""

import argparse
import json
import statistics
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import accuracy
from targets import TARGETS, Runner, runners
from timing import OSTEND, header, row, run

Verdicts = list[tuple[str | None, bool]]
"""For each row, the rule's best guess and whether it is sure."""


def verdicts(rule: Path, table: Path, count: int) -> Verdicts:
    answer = json.loads(run([OSTEND, "run", rule, table, "--column", "a new one", "--json"]).output)
    found: Verdicts = [(None, False)] * count
    for cell in answer["rows"]:
        # A spot check is a question about the table, and no doubt of that row.
        found[cell["row"] - 1] = cell["value"], cell["sure"] or cell.get("doubt") == "spot_check"
    return found


def tally(values: Sequence[str | None], expected: Verdicts) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, (guess, sure) in zip(values, expected, strict=True):
        kind = "sure" if sure else "doubtful"
        counts["differ"] += value is not None and value != (guess or "")
        counts[kind] += guess is not None
        counts[f"{kind} covered"] += guess is not None and (
            value is not None or (sure and not guess)
        )
    return counts


def measure(
    task: Path, examples: int, check: bool, targets: dict[str, Runner], log: bool
) -> dict[str, Counter[str]]:
    names, *rows = accuracy.read(task)
    rows = list(dict.fromkeys(rows))
    inputs = [cells[:-1] for cells in rows]
    with tempfile.TemporaryDirectory() as folder:
        table, rule = Path(folder, "table.csv"), Path(folder, "rule.json")
        accuracy.write(
            table, [names, *rows[:examples], *((*cells, "") for cells in inputs[examples:])]
        )
        run(
            [
                OSTEND,
                "fill",
                table,
                "--column",
                names[-1],
                "--examples",
                examples,
                "--save",
                rule,
                "--json",
            ],
            codes=[0, 1, 2],
        )
        if len(rows) <= examples or not rule.exists():
            return {}
        expected = verdicts(rule, table, len(rows))
        results = {}
        for target, runner in targets.items():
            done = run(
                [OSTEND, "export", rule, "--to", target, *(["--check", table] if check else [])],
                codes=[0, 1, 2],
            )
            counts = results[target] = Counter(rules=1)
            if done.code == 0:
                counts.update(tally(runner(done.output, names[:-1], inputs), expected), exported=1)
                counts.update(size=len(done.output), milliseconds=round(1e3 * done.cpu))
            amiss = (
                counts["differ"]
                or counts["sure covered"] < counts["sure"]
                or (check and counts["doubtful covered"])
            )
            if log and (counts["differ"] or (target == "duckdb" and (done.code or amiss))):
                print(
                    task.name,
                    target,
                    json.loads(rule.read_text())["rule"][:100],
                    done.errors[:150].strip() if done.code else dict(counts),
                )
        return results


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser("scripts/bench exports", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--examples", type=int, default=3)
    parser.add_argument("--no-check", action="store_true", help="export without the table")
    parser.add_argument("--to", choices=TARGETS, action="append")
    parser.add_argument("-v", "--verbose", action="store_true")
    given = parser.parse_args(arguments)
    header(
        "Tables",
        "Target",
        "Rules",
        "Exported",
        "Values that differ",
        "Sure rows covered",
        "Doubtful rows covered",
        "Median bytes",
        "Median ms",
        "Longest ms",
    )
    with runners() as every:
        targets = {name: every[name] for name in given.to or TARGETS}
        for folder in given.folders:
            tasks = sorted(folder.glob("*.csv"))
            results = [
                measure(task, given.examples, not given.no_check, targets, given.verbose)
                for task in tasks
            ]
            for target in targets:
                each = [result[target] for result in results if result]
                total = sum(each, Counter[str]())
                shares = (
                    f"{total[f'{kind} covered']:,} of {total[kind]:,}"
                    for kind in ("sure", "doubtful")
                )
                sizes, times = (
                    [counts[what] for counts in each if counts["exported"]]
                    for what in ("size", "milliseconds")
                )
                row(
                    folder.name,
                    target,
                    total["rules"],
                    total["exported"],
                    total["differ"],
                    *shares,
                    round(statistics.median(sizes)),
                    round(statistics.median(times)),
                    max(times),
                )
