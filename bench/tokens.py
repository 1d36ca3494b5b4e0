"""Accuracy and whole-process time on a folder of token tasks, as the thesis's repository has them.

Options after the folder go to `ostend learn`: bench/tokens.py FOLDER --search vlns --time 0.01
"""

import argparse
import json
import statistics
from pathlib import Path

from timing import OSTEND, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--examples", type=int, default=5, help="for a folder with train/ and test/"
    )
    arguments, options = parser.parse_known_args()
    folder: Path = arguments.folder
    split = (folder / "train").is_dir()

    answers, walls = [], []
    for task in sorted(folder.glob(f"train/{arguments.examples}-*.pl" if split else "*.pl")):
        test = folder / "test" / task.name if split else task
        done = run([OSTEND, "learn", task, "--test", test, "--json", *options])
        walls.append(1000 * done.wall)
        answers.append(json.loads(done.output))

    solved = sum(answer["status"] == "solved" for answer in answers) / len(answers)
    right, total = (sum(answer["test"][key] for answer in answers) for key in ("correct", "total"))
    tried, seconds = (sum(answer[key] for answer in answers) for key in ("evaluations", "seconds"))
    print(
        f"{len(answers)} tasks, solved {solved:.1%}, accuracy {right / total:.1%}, "
        f"{tried / seconds:,.0f} candidates a second, median {statistics.median(walls):.1f} ms, "
        f"95% within {statistics.quantiles(walls, n=20)[-1]:.1f} ms"
    )


if __name__ == "__main__":
    main()
