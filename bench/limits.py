"""How the command behaves at its limits: docs/benchmarks/limits.md."""

import json
import os
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any
from urllib.request import urlopen

import inputs
import oversized
import workbooks
from timing import (
    OSTEND,
    Command,
    best_of,
    children_cpu,
    header,
    milliseconds,
    row,
    run,
    run_weighed,
)

PIECE = 4 << 20
TREE_SEARCHES = ["auto", "brute", "astar", "metropolis", "vlns", "mcts", "genetic"]
SKETCH_SEARCHES = ["auto", "sat", "chains", "gradient", "metropolis", "vlns", "genetic"]


def refusals(folder: Path) -> None:
    header("Limit", "Command", "CPU ms")
    for limit, arguments in oversized.cases(folder):
        done = run(["prlimit", f"--as={4 << 30}", OSTEND, *arguments], codes=[2])
        row(limit, arguments[0], milliseconds(done.cpu))


def wide_table(path: Path, columns: int) -> Path:
    draw = random.Random(columns)
    names = [f"c{number}" for number in range(columns)]
    rows = (
        [*(inputs.word(draw) for _ in names), value, result if number < 5 else ""]
        for number, (value, result) in enumerate(inputs.LOGIN.pairs(1000))
    )
    return inputs.write_table(path, [*names, "value", "result"], rows)


def long_cells(path: Path, length: int) -> Path:
    rows = enumerate(inputs.sentences(1000, length))
    return inputs.write_table(path, ["a", "b"], ([a, b if n < 5 else ""] for n, (a, b) in rows))


def with_reference(folder: Path, count: int, columns: int = 0) -> Command:
    """A thousand keys, looked up among that many."""
    draw = random.Random(count)
    spare = [f"c{number}" for number in range(columns)]
    rows = [[f"K{n * 7919:x}", *(inputs.word(draw) for _ in ["", *spare])] for n in range(count)]
    known = inputs.write_table(folder / "known.csv", ["key", "name", *spare], rows)
    asked = ([key, name * (n < 8)] for n, (key, name, *_) in enumerate(draw.sample(rows, 1000)))
    return ["fill", inputs.write_table(folder / "table.csv", ["a", "b"], asked), "--lookup", known]


def with_answers(folder: Path, count: int) -> Command:
    table = inputs.LOGIN.write(folder / "table.csv", 100_000)
    pairs = enumerate(inputs.LOGIN.pairs(100 + count), 1)
    answers = ([str(number), login] for number, (_, login) in pairs if number > 100)
    review = inputs.write_table(folder / "review.csv", ["row", "answer"], answers)
    return ["fill", table, "--review", review]


def sygus_examples(path: Path, count: int) -> Path:
    problem = """(synth-fun f ((s String)) String ((S String) (I Int))
      ((S String (s "@" "." (str.++ S S) (str.substr S I I)))
       (I Int (0 1 (+ I I) (- I I) (str.len S) (str.indexof S S I)))))\n"""
    cases = (f'(constraint (= (f "{a}") "{b}"))\n' for a, b in inputs.HOST.pairs(count))
    return inputs.write(path, problem + "".join(cases))


def dropped(folder: Path, count: int, typed: int) -> tuple[float, float]:
    """The server's CPU time and peak, from an upload until every row of a new column is judged."""
    table = inputs.LOGIN.write(folder / "table.csv", count, examples=0).read_bytes()
    state = {"XDG_STATE_HOME": tempfile.mkdtemp(dir=folder)}
    command, before = [str(OSTEND), "open", "--no-browser"], children_cpu()
    with Popen(command, env=os.environ | state, text=True, stdout=PIPE, stderr=DEVNULL) as server:
        assert server.stdout
        address = server.stdout.readline().strip()

        def call(path: str, body: bytes = b"", **fields: object) -> Any:
            with urlopen(address + path, body or json.dumps(fields | {"id": 1}).encode()) as answer:
                return json.load(answer)

        def wait(done: Callable[[Any], bool]) -> None:
            now = call("state", after=0)
            while not done(now["table"]):
                now = call("state", after=now["version"])

        try:
            for at in range(0, len(table), PIECE):
                marks = "&first=1" * (at == 0) + "&last=1" * (at + PIECE >= len(table))
                call(f"upload?name=t.csv{marks}", table[at : at + PIECE])
            wait(lambda table: table["read"])
            rows: list[Any] = []
            while len(rows) < typed:
                rows += call("rows", view="all", first=len(rows), count=500, left=0, width=0)[
                    "rows"
                ]
            pairs = zip(rows, inputs.LOGIN.pairs(typed), strict=False)
            cells = [[one["row"], login, one["check"]] for one, (_, login) in pairs]
            column = {"name": "result", "rule": "", "typed": cells}
            call("draft", after=0, inView=[], draft={"columns": [column], "ruledOut": []})
            wait(lambda table: table["findings"]["whole"] and table["findings"]["columns"])
            status = Path(f"/proc/{server.pid}/status").read_text()
        finally:
            server.kill()
    return children_cpu() - before, int(status.split("VmHWM:")[1].split()[0]) / 1024


def growth(folder: Path) -> None:
    table, stem = folder / "table.csv", folder / "sketch"
    book, problem = folder / "book.xlsx", folder / "problem.sl"

    def facts(text: str) -> Command:
        return ["learn", inputs.write(folder / "task.pl", text)]

    def solve(sketch: inputs.Sketch) -> Command:
        return ["solve", *sketch.arguments()]

    jobs: list[tuple[str, int, Callable[[int], Command]]] = [
        ("Rows to fill", 1_000_000, lambda n: ["fill", inputs.LOGIN.write(table, n)]),
        ("Columns", 50, lambda n: ["fill", wide_table(table, n)]),
        ("Characters in a cell", 300, lambda n: ["fill", long_cells(table, n)]),
        ("Examples of a rule", 20_000, lambda n: ["learn", inputs.LOGIN.write(table, n, n)]),
        (
            "Rows of a workbook",
            100_000,
            lambda n: ["fill", workbooks.write(book, n, shared=True), "-o", folder / "out.xlsx"],
        ),
        ("Rows of a reference table", 100_000, lambda n: with_reference(folder, n)),
        ("Columns of a reference table", 20, lambda n: with_reference(folder, 2000, n)),
        ("Answers in a review file", 2000, lambda n: with_answers(folder, n)),
        ("Examples in a SyGuS file", 5000, lambda n: ["learn", sygus_examples(problem, n)]),
        ("Examples of strings", 100, lambda n: facts(inputs.string_facts(inputs.sentences(n, 9)))),
        (
            "Characters in a string",
            100,
            lambda n: facts(inputs.string_facts(inputs.sentences(5, n))),
        ),
        ("Side of a robot's grid", 100, lambda n: facts(inputs.robot_facts(n))),
        ("Cells of a picture", 1000, lambda n: facts(inputs.pixel_facts(round(n**0.5)))),
        ("Examples of a sketch", 20_000, lambda n: solve(inputs.cipher(stem, n))),
        ("Params of a ring", 10_000, lambda n: solve(inputs.ring(stem, n))),
        ("Steps of a Turing machine", 20, lambda n: solve(inputs.increment(stem, 8, n))),
    ]
    header("What grows", "From", "CPU ms", "MiB", "Ten times: CPU ms", "MiB")
    for name, usual, make in jobs:
        cells = []
        for size in (usual, 10 * usual):
            command = [OSTEND, *make(size)]
            done, memory = run_weighed(command)
            cpu = best_of(lambda: run(command).cpu) if done.code == 0 else done.cpu  # noqa: B023
            cells += [milliseconds(cpu) + " (unsolved)" * done.code, f"{memory:.0f}"]
        row(name, f"{usual:,}", *cells)
    visits: list[tuple[str, int, Callable[[int], tuple[float, float]]]] = [
        ("Rows of a table dropped into the page", 200_000, lambda n: dropped(folder, n, 5)),
        ("Typed cells in a request of the page", 2000, lambda n: dropped(folder, 100_000, n)),
    ]
    for name, usual, visit in visits:
        figures = [visit(size) for size in (usual, 10 * usual)]
        cells = [text for cpu, memory in figures for text in (milliseconds(cpu), f"{memory:.0f}")]
        row(name, f"{usual:,}", *cells)


def endless_jobs(folder: Path) -> Iterator[tuple[str, Command, list[str]]]:
    """Jobs that no search ends soon, or that take long before the search begins."""
    draw = random.Random(0)

    def facts(text: str) -> Command:
        return ["learn", inputs.write(folder / "task.pl", text)]

    def scraps(count: int, length: int, letters: str = "abcdefgh ABC12") -> list[tuple[str, str]]:
        texts = ("".join(draw.choices(letters, k=length)) for _ in range(count))
        return [(text, "".join(c for c in text if draw.random() < 0.5)) for text in texts]

    def table(pairs: list[tuple[str, str]]) -> Path:
        return inputs.write_table(folder / "table.csv", ["input", "output"], pairs)

    yield "8 strings of 50", facts(inputs.string_facts(scraps(8, 50))), TREE_SEARCHES
    yield "800 strings of 10,000", facts(inputs.string_facts(scraps(800, 10_000))), TREE_SEARCHES
    capitals = [(a, b.upper()) for a, b in scraps(200, 400, "abcßﬁ ")]
    yield "200 strings of 400 with ß", facts(inputs.string_facts(capitals)), TREE_SEARCHES
    yield "1,000 robots on 10,000²", facts(inputs.robot_facts(10_000, 1000)), TREE_SEARCHES
    yield "600 pictures of 128²", facts(inputs.pixel_facts(128, 600)), TREE_SEARCHES
    yield "A rule for 20 cells of 4,000", ["learn", table(scraps(20, 4000))], TREE_SEARCHES
    yield "A rule for a million rows", ["learn", table(scraps(1000, 20) * 1000)], ["auto"]
    rows = scraps(300, 200) + [(a, "") for a, _ in scraps(300, 4000)]
    yield "Filling from 300 cells of 200", ["fill", table(rows)], ["auto"]
    stem = folder / "sketch"

    def solve(name: str, sketch: inputs.Sketch) -> tuple[str, Command, list[str]]:
        return name, ["solve", *sketch.arguments()], SKETCH_SEARCHES

    yield solve("A circuit of 30 gates", inputs.circuit(stem, 8, 40, 30))
    yield solve("A machine of 2,000 steps", inputs.increment(stem, 8, 2000))
    yield solve("A ring of 200,000", inputs.ring(stem, 200_000))
    yield solve("1.5 million instances", inputs.cipher(stem, 1_500_000))


def budgets(folder: Path) -> None:
    """The worst of all searches at each limit."""
    times, sizes = [0.01, 0.2, 1], [32, 256]
    header("Job", *(f"Past {t} s, ms" for t in times), *(f"Peak under {m} MiB" for m in sizes))
    for name, job, searches in endless_jobs(folder):
        commands = [[OSTEND, *job, "--json", "--search", search] for search in searches]
        cells = []
        for seconds in times:
            longest = max(run([*command, "--time", seconds]).wall for command in commands)
            cells.append(milliseconds(max(0, longest - seconds)))
        for size in sizes:
            limits = ["--time", 1, "--memory", f"{size}M"]
            # A file that is larger than the memory is refused, with code 2.
            peaks = (run_weighed([*command, *limits], codes=[0, 1, 2])[1] for command in commands)
            cells.append(f"{max(peaks):.0f}")
        row(name, *cells)
