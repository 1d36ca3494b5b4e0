"""Model-written string tasks of the form "for each item, do this or that", drawn at random."""

import csv
import json
import random
import re
from collections.abc import Callable
from pathlib import Path

from timing import OSTEND, header, row, run

LOWER, UPPER, DIGITS = "abcdefgh", "ABCDEFGH", "01234567"
SEEDS, EXAMPLES, TESTS = 3, 8, 30

Draw = Callable[[random.Random], str]


def mixed(alphabet: str, least: int = 5, most: int = 12) -> Draw:
    return lambda r: "".join(r.choices(alphabet, k=r.randint(least, most)))


def words(alphabet: str, most_spaces: int = 1) -> Draw:
    gap, word = mixed(" ", 1, most_spaces), mixed(alphabet, 2, 6)
    return lambda r: word(r) + "".join(gap(r) + word(r) for _ in range(r.randint(1, 4)))


def joined(*parts: Draw) -> Draw:
    return lambda r: "".join(part(r) for part in parts)


def each_word(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: " ".join(map(change, text.split()))


LETTERS, LETTER, SPACE = mixed(LOWER + UPPER), mixed(LOWER, 1, 1), mixed(" ", 1, 1)

TASKS: dict[str, tuple[Draw, Callable[[str], str]]] = {
    "Swap case": (LETTERS, str.swapcase),
    "Swap case among digits": (mixed(LOWER + UPPER + DIGITS), str.swapcase),
    "Swap case after a number": (
        joined(mixed(DIGITS, 1, 4), SPACE, LETTERS),
        lambda s: s.split()[1].swapcase(),
    ),
    "Swap case and drop digits": (
        joined(mixed(LOWER + UPPER + DIGITS), LETTER),
        lambda s: re.sub(r"\d", "", s).swapcase(),
    ),
    "Title case": (words(LOWER + UPPER), str.title),
    "Camel case": (words(LOWER), lambda s: s[0] + s.title().replace(" ", "")[1:]),
    "Initials": (words(LOWER), lambda s: "".join(word[0] for word in s.upper().split())),
    "Keep letters and digits": (
        joined(mixed(LOWER + DIGITS + "-.,; "), LETTER),
        lambda s: re.sub(r"\W", "", s),
    ),
    "A capital after each digit": (
        mixed(2 * LOWER + DIGITS, 8, 14),
        lambda s: re.sub(r"\d[a-z]", lambda found: found[0].upper(), s),
    ),
    "Squeeze spaces": (words(LOWER, 4), each_word(str)),
    "Drop each word's first letter": (words(LOWER), each_word(lambda word: word[1:])),
    "End each word in a capital": (words(LOWER), each_word(lambda w: w[:-1] + w[-1].upper())),
}


def scores(folder: Path) -> None:
    train, test = folder / "train.csv", folder / "test.csv"
    header("Task", f"Draws with every test right, of {SEEDS}", "CPU time of each, ms")
    for name, (draw, change) in TASKS.items():
        right, cpu = 0, 0.0
        for seed in range(SEEDS):
            source = random.Random(f"{name} {seed}")
            for path, count in [(train, EXAMPLES), (test, TESTS)]:
                inputs = [draw(source) for _ in range(count)]
                with path.open("w", newline="") as file:
                    csv.writer(file).writerows(
                        [("input", "output"), *((s, change(s)) for s in inputs)]
                    )
            limits = ["--threads", 1, "--evaluations", 3_000_000]
            done = run(
                [OSTEND, "learn", train, "--domain", "string", "--test", test, "--json", *limits]
            )
            right += json.loads(done.output)["test"]["correct"] == TESTS
            cpu += done.cpu
        row(name, right, f"{1000 * cpu / SEEDS:.0f}")
