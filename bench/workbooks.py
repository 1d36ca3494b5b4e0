"""Fills a column of a large workbook, beside the same rule written by hand for openpyxl."""

import datetime
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
import xlsxwriter

import inputs
from timing import OSTEND, Command, header, row, run_weighed

EXAMPLES = 40
RESULT = 5


def write(path: Path, count: int, *, shared: bool) -> Path:
    """Excel keeps text in a table of shared strings; programs that stream put it in the cells."""
    with xlsxwriter.Workbook(path, {"constant_memory": not shared}) as book:
        sheet = book.add_worksheet()
        day, money = (book.add_format({"num_format": code}) for code in (14, "#,##0.00"))
        sheet.write_row(0, 0, ["id", "name", "team", "joined", "salary", "login"])
        for number, (name, login) in enumerate(inputs.LOGIN.pairs(count), 1):
            sheet.write_row(number, 0, [number, name, inputs.SYLLABLES[number % 7]])
            joined = datetime.date(1990, 1, 1) + datetime.timedelta(number * 7919 % 13000)
            sheet.write_datetime(number, 3, joined, day)
            sheet.write_number(number, 4, number * 104729 % 9_000_000 / 100, money)
            if number <= EXAMPLES:
                sheet.write_string(number, RESULT, login)
    return path


def login_of(name: str) -> str:
    last, first = name.lower().split(", ")
    return f"{first}.{last}"


def edit(source: str, target: str) -> None:
    """The way that keeps the other sheets and the styles."""
    book = openpyxl.load_workbook(source)
    for cells in book.active.iter_rows(min_row=2):
        if cells[RESULT].value is None:
            cells[RESULT].value = login_of(cells[1].value)
    book.save(target)


def rows_of(path: str | Path) -> Iterator[tuple[Any, ...]]:
    yield from openpyxl.load_workbook(path, read_only=True).active.values


def stream(source: str, target: str) -> None:
    """The fastest way, which keeps only the values of one sheet."""
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in rows_of(source):
        sheet.append([*cells[:RESULT], cells[RESULT] or login_of(cells[1])])
    book.save(target)


def best(command: Command) -> tuple[float, float, float]:
    """Wall time, CPU time and memory: the best of five tries, or one that takes long."""
    tries = [run_weighed(command, codes=[0])]
    while len(tries) < 5 and tries[0][0].wall < 5:
        tries.append(run_weighed(command, codes=[0]))
    done, memory = min(tries, key=lambda one: one[0].wall)
    return done.wall, done.cpu, memory


def measure(folder: Path) -> None:
    header("Rows", "Text", "Filled by", "s", "CPU s", "MiB", "CPU over `fill`")
    filled, rule = folder / "filled.xlsx", folder / "rule.json"
    for count, shared in ((50_000, False), (500_000, False), (500_000, True)):
        book = write(folder / "book.xlsx", count, shared=shared)
        jobs: dict[str, Command] = {
            "`fill`": [OSTEND, "fill", book, "--save", rule, "-o", filled],
            "`run`": [OSTEND, "run", rule, book, "-o", folder / "again.xlsx"],
        }
        if shared:
            for way in ("edit", "stream"):
                jobs[f"openpyxl, {way}"] = [sys.executable, __file__, way, book, folder / "p.xlsx"]
        ours = 0.0
        for name, command in jobs.items():
            wall, cpu, memory = best(command)
            ours = ours or cpu
            figures = f"{wall:.2f}", f"{cpu:.2f}", f"{memory:,.0f}", f"{cpu / ours:.1f}x"
            row(f"{count:,}", "shared" if shared else "inline", name, *figures)
    logins = [cells[RESULT] for cells in rows_of(filled)][1:]
    if logins != [login for _, login in inputs.LOGIN.pairs(count)]:
        raise SystemExit("ostend's results are not those of the rule written by hand")


if __name__ == "__main__":
    {"edit": edit, "stream": stream}[sys.argv[1]](*sys.argv[2:])
