"""Takes the figures of docs/benchmarks, and prints them as Markdown tables."""

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import accuracy
import comparisons
import engines
import exports
import features
import limits
import page
import python_domains
import rule_kinds
import sketches
import token_loops
import workbooks

Part = Callable[[Path], None]


def table_of(jobs: Callable[[Path], Iterator[features.Job]]) -> Part:
    return lambda folder: features.measure(jobs(folder))


FEATURES: dict[str, Part] = {
    "start-up": features.start_up,
    "rules": table_of(features.rules),
    "tables": table_of(features.tables),
    "doubts": table_of(features.doubts),
    "tokens": table_of(features.token_programs),
    "sketches": table_of(features.sketches),
    "comparisons": table_of(features.comparisons),
}

PARTS: dict[str, Part] = FEATURES | {
    "rule-kinds": table_of(rule_kinds.jobs),
    "engines": engines.saved_rules,
    "exported-sql": engines.exported_sql,
    "page": page.latency,
    "workbooks": workbooks.measure,
    "python-domains": python_domains.rates,
    "token-loops": token_loops.scores,
    "ring": sketches.terpret_problem,
    "sweep-overhead": comparisons.overhead,
    "large-report": comparisons.large_report,
    "refusals": limits.refusals,
    "growth": limits.growth,
    "budgets": limits.budgets,
}


def main() -> None:
    scorers = {"accuracy": accuracy.main, "exports": exports.main}
    if len(sys.argv) > 1 and sys.argv[1] in scorers:
        scorers[sys.argv[1]](sys.argv[2:])
        return
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog="`accuracy FOLDER...` and `exports FOLDER...` score tables instead.",
    )
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; the first seven by default"
    )
    parts = parser.parse_args().parts or list(FEATURES)
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; choose from {', '.join(PARTS)}")
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder))


if __name__ == "__main__":
    main()
