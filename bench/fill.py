"""`ostend fill` and `ostend run` beside Miller running the same rule written by hand."""

import argparse
import filecmp
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from tables import JOBS, Job
from timing import OSTEND, Command, best_of, peak_megabytes, run_to


def measure(job: Job, rows: int, folder: Path) -> str:
    table, rule = folder / "table.csv", folder / "rule.json"
    job.write(table, rows)
    commands: dict[str, Command] = {
        "miller": ["mlr", "--csv", "put", job.miller, table],
        "fill": [OSTEND, "fill", table, "--save", rule],
        "run": [OSTEND, "run", rule, table],
    }
    seconds = {
        name: best_of(partial(run_to, command, folder / name)) for name, command in commands.items()
    }
    for name in ("fill", "run"):
        if not filecmp.cmp(folder / name, folder / "miller", shallow=False):
            raise SystemExit(f"{job.name}: {name} and Miller disagree")
    ours = (f"{seconds[n]:.3f} s ({seconds['miller'] / seconds[n]:.1f}x)" for n in ("run", "fill"))
    memory = peak_megabytes(commands["fill"])
    return f"| {job.name} | {seconds['miller']:.3f} s | {' | '.join(ours)} | {memory:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    subprocess.run(["mlr", "--version"], check=True)
    print("| Rule | Miller | `run` | `fill` | Memory of `fill` |\n|---|---|---|---|---|")
    for job in JOBS:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(job, rows, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
