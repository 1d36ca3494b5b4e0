"""Accuracy and whole-process time on a folder of token tasks, as the thesis's repository has them.

Options after the folder go to `ostend learn`: bench/tokens.py FOLDER --search vlns --time 0.01
"""

import argparse
import json
import random
import re
import statistics
import tempfile
from pathlib import Path

from timing import OSTEND, run


def mistype(task: Path, copy: Path) -> int | None:
    """Copies string facts with a character missing from one output. Returns that line's number."""
    draw = random.Random(task.name)
    lines = task.read_text().splitlines()
    at = draw.randrange(len(lines))
    start, _, output = lines[at].rpartition("),w(")
    characters = re.findall(r"'(?:\\.|[^'])'|\"'\"", output)
    if len(characters) < 2:
        return None
    del characters[draw.randrange(len(characters))]
    lines[at] = f"{start}),w(_,{len(characters)},[{','.join(characters)}]))."
    copy.write_text("\n".join(lines))
    return at + 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--examples", type=int, default=5, help="for a folder with train/ and test/"
    )
    parser.add_argument("--mistype", action="store_true", help="spoil one output of each task")
    arguments, options = parser.parse_known_args()
    folder: Path = arguments.folder
    split = (folder / "train").is_dir()

    answers, walls = [], []
    named: list[bool] = []
    for task in sorted(folder.glob(f"train/{arguments.examples}-*.pl" if split else "*.pl")):
        test = folder / "test" / task.name if split else task
        with tempfile.NamedTemporaryFile(suffix=".pl") as copy:
            line = mistype(task, Path(copy.name)) if arguments.mistype else None
            if arguments.mistype and not line:
                continue
            train = copy.name if line else task
            done = run([OSTEND, "learn", train, "--test", test, "--json", *options])
        walls.append(1000 * done.wall)
        answers.append(json.loads(done.output))
        named += [f":{line}: " in note for note in answers[-1]["notes"] if "set aside" in note]

    solved = sum(answer["status"] == "solved" for answer in answers) / len(answers)
    right, total = (sum(answer["test"][key] for answer in answers) for key in ("correct", "total"))
    tried, seconds = (sum(answer[key] for answer in answers) for key in ("evaluations", "seconds"))
    print(
        f"{len(answers)} tasks, solved {solved:.1%}, accuracy {right / total:.1%}, "
        f"{tried / seconds:,.0f} candidates a second, median {statistics.median(walls):.1f} ms, "
        f"95% within {statistics.quantiles(walls, n=20)[-1]:.1f} ms"
    )
    if named:
        mistyped = f", of which {sum(named)} were the mistyped" if arguments.mistype else ""
        print(f"{len(named)} examples set aside{mistyped}")


if __name__ == "__main__":
    main()
