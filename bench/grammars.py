"""Solves folders of SyGuS files, and checks each answer against its grammar and with Z3.

Other options go to `ostend learn`: bench/grammars.py FOLDER --time 60 --search vlns
"""

import argparse
import hashlib
import math
import re
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from timing import OSTEND, run

Tree = Any
"""A string, or a tuple of trees."""

RENAMED = {"str.to.int": "str.to_int", "int.to.str": "str.from_int"}
ESCAPE = r"\\u(?!\{5c\})"
"""In version 1 it is two plain characters."""
GRACE_SECONDS = 0.1

# PyPI has the newest cvc5, as a library alone.
CVC5 = """
import sys, cvc5
solver = cvc5.Solver(cvc5.TermManager())
solver.setOption("sygus", "true")
solver.setOption("incremental", "false")  # As its command has it.
parser = cvc5.InputParser(solver)
parser.setFileInput(cvc5.InputLanguage.SYGUS_2_1, sys.argv[1])
while not (command := parser.nextCommand()).isNull():
    print(command.invoke(solver, parser.getSymbolManager()))
"""


class Result(NamedTuple):
    verdict: str
    seconds: float
    size: int


def read(text: str) -> list[Tree]:
    """In the spelling of version 2.1, with bit-vectors in binary and without `let`."""
    levels: list[list[Tree]] = [[]]
    for word in re.findall(r'"(?:""|[^"])*"|;.*|[()]|[^\s();]+', text):
        if word == "(":
            levels.append([])
        elif word == ")":
            items = levels.pop()
            if items[:1] == ["synth-fun"] and len(items) == 5 and re.search(ESCAPE, text):
                return read(re.sub(ESCAPE, r"\\u{5c}u", text))
            levels[-1].append(modern_list(tuple(items)))
        elif not word.startswith(";"):
            levels[-1].append(modern_word(word))
    return levels[0]


def modern_word(word: str) -> Tree:
    if word.startswith("#x"):
        return "#b" + "".join(f"{int(digit, 16):04b}" for digit in word[2:])
    if word.startswith('"'):
        return "".join(c if c.isascii() else f"\\u{{{ord(c):x}}}" for c in word)
    return ("-", word[1:]) if re.fullmatch(r"-\d+", word) else RENAMED.get(word, word)


def modern_list(items: tuple[Tree, ...]) -> Tree:
    match items:
        case ("BitVec", width):
            return ("_", "BitVec", width)
        case ("bvredor", word):
            return ("not", ("=", word, ("bvxor", word, word)))
        case ("let", bindings, body):
            return substitute(body, {binding[0]: binding[-1] for binding in bindings})
        case ("synth-fun", name, parameters, sort, groups):
            groups = tuple(sorted(groups, key=lambda group: group[0] != "Start"))
            return ("synth-fun", name, parameters, sort, tuple(g[:2] for g in groups), groups)
    return items


def substitute(tree: Tree, values: dict[str, Tree]) -> Tree:
    if isinstance(tree, str):
        return values.get(tree, tree)
    return tuple(substitute(item, values) for item in tree)


def write(tree: Tree) -> str:
    return tree if isinstance(tree, str) else f"({' '.join(map(write, tree))})"


def is_literal(tree: Tree) -> bool:
    return re.fullmatch(r'\(- \d+\)|\d+|#b\d+|"(""|[^"])*"|true|false', write(tree)) is not None


def size_of(tree: Tree) -> int:
    return 1 if isinstance(tree, str) or is_literal(tree) else sum(map(size_of, tree))


def derives(groups: Tree, parameters: Tree, answer: Tree) -> bool:
    rules = {name: options for name, _, options in groups}

    @cache
    def fits(rule: Tree, term: Tree) -> bool:
        if rule in rules:
            return any(fits(option, term) for option in rules[rule])
        if rule[0] in ("Constant", "Variable"):
            return is_literal(term) if rule[0] == "Constant" else (term, rule[1]) in parameters
        if isinstance(rule, str) or isinstance(term, str):
            return bool(rule == term)
        return len(rule) == len(term) and all(map(fits, rule, term))

    return fits(groups[0][0], answer)


def judge(commands: Sequence[Tree], answer: Tree) -> str:
    script, constraints = [], []
    for head, *rest in commands:
        if head == "synth-fun":
            if len(rest) > 3 and not derives(rest[-1], rest[1], answer[4]):
                return "wrong"
            script.append(answer)
        elif head in ("define-fun", "define-sort", "declare-var"):
            script.append(("declare-const" if head == "declare-var" else head, *rest))
        elif head == "constraint":
            constraints += rest
    script += [("assert", ("not", ("and", "true", *constraints))), ("check-sat",)]
    text = "\n".join(map(write, script))
    reply = subprocess.run(["z3", "-in", "-T:20"], input=text, capture_output=True, text=True)
    return {"unsat": "solved", "sat": "wrong"}.get(reply.stdout.strip(), "unchecked")


def run_ostend(task: Path, seconds: float, options: Sequence[str]) -> tuple[str, float]:
    """What it printed, and its processor time."""
    done = run([OSTEND, "learn", task, "--time", seconds, *options])
    return done.output if done.code == 0 else "", done.cpu


def run_cvc5(commands: Sequence[Tree], seconds: float) -> tuple[str, float]:
    """What it printed, and its processor time, which is also what limits it."""
    with tempfile.NamedTemporaryFile("w") as modern:
        modern.write("\n".join(map(write, commands)))
        modern.flush()
        limit = ["prlimit", f"--cpu={math.ceil(seconds)}"]
        done = run([*limit, sys.executable, "-c", CVC5, modern.name], codes=(0, -signal.SIGKILL))
    return done.output, done.cpu


def attempt(task: Path, seconds: float, options: Sequence[str] | None) -> Result:
    """Without options, it runs cvc5."""
    commands = read(task.read_text())
    printed, taken = (
        run_cvc5(commands, seconds) if options is None else run_ostend(task, seconds, options)
    )
    if "(define-fun" not in printed or taken > seconds + GRACE_SECONDS:
        return Result("unsolved", seconds, 0)
    answer = read(printed)[0][0]
    return Result(judge(commands, answer), taken, size_of(answer[4]))


def is_held_out(task: Path) -> bool:
    """The third of the tasks that the search was not tuned on."""
    return hashlib.sha256(task.name.encode()).digest()[0] % 3 == 0


def summary(results: Sequence[Result], seconds: float) -> str:
    solved = [result for result in results if result.verdict == "solved"]
    total = sum(result.seconds for result in solved) + seconds * (len(results) - len(solved))
    verdicts = [result.verdict for result in results]
    text = f"{len(solved)} of {len(results)}, total {total:.1f} s"
    if solved:
        text += f", median {1000 * statistics.median(result.seconds for result in solved):.0f} ms"
        text += f" and size {statistics.median(result.size for result in solved):g}"
    return f"{text}, {verdicts.count('wrong')} wrong, {verdicts.count('unchecked')} unchecked"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--time", type=float, default=3)
    parser.add_argument("--cvc5", action="store_true", help="run cvc5 instead")
    arguments, options = parser.parse_known_args()
    options += ["--threads", "1"]
    sys.setrecursionlimit(20_000)
    for folder in arguments.folders:
        results = {
            task: attempt(task, arguments.time, None if arguments.cvc5 else options)
            for task in sorted(folder.glob("*.sl"))
        }
        held_out = [result for task, result in results.items() if is_held_out(task)]
        print(f"{folder.name}, held out: {summary(held_out, arguments.time)}")
        print(f"{folder.name}, all: {summary(list(results.values()), arguments.time)}", flush=True)


if __name__ == "__main__":
    main()
