"""Rules that calculate, branch, look up or read earlier rows, and their exports, beside Polars."""

import datetime
import filecmp
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

import inputs
import ostend
from engines import time_writing
from features import Job, read_frame
from timing import OSTEND, Command, run

EXAMPLES = 60
A, B = pl.col("a"), pl.col("b")
PARTS = {f"P{number:05}": f"{inputs.word(random.Random(number))} part" for number in range(20_000)}
CODES = list(PARTS)
COUNTRIES = {"Peru": "PER", "Kenya": "KEN", "Japan": "JPN", "Norway": "NOR", "Nepal": "NPL"}

Cells = tuple[str, str, str]


@dataclass(frozen=True)
class Kind:
    name: str
    draw_row: Callable[[random.Random, Cells], Cells]
    """Two cells and the result, given those of the row before."""
    polars: pl.Expr
    exports: bool = True

    def write(self, path: Path, count: int) -> Path:
        draw, cells, rows = random.Random(self.name), ("", "", ""), []
        for number in range(count):
            cells = self.draw_row(draw, cells)
            rows.append([*cells[:2], cells[2] if number < EXAMPLES else ""])
        return inputs.write_table(path, ["a", "b", "result"], rows)


def product(draw: random.Random, _: Cells) -> Cells:
    cents, count = draw.randrange(100, 99_999), draw.randrange(2, 60)
    return f"{cents / 100:.2f}", str(count), f"{cents * count / 100:.2f}"


def timestamp(draw: random.Random, _: Cells) -> Cells:
    moment = datetime.datetime(2019, 1, 1) + datetime.timedelta(seconds=draw.randrange(2 * 10**8))
    return str(moment), inputs.word(draw), f"{moment:%d %b %Y %H:%M}"


def band(draw: random.Random, _: Cells) -> Cells:
    score = draw.choice([49, 50, draw.randrange(100), draw.randrange(100)])
    return str(score), inputs.word(draw), "pass" if score >= 50 else "fail"


def country(draw: random.Random, _: Cells) -> Cells:
    name, town = draw.choice(list(COUNTRIES)), inputs.word(draw)
    return name, town, f"{town} ({COUNTRIES[name]})"


def lookup(draw: random.Random, _: Cells) -> Cells:
    code = draw.choice(CODES)
    return code, str(draw.randrange(100)), PARTS[code]


def change(draw: random.Random, before: Cells) -> Cells:
    reading = draw.randrange(1000, 9000)
    return str(reading), inputs.word(draw), str(reading - int(before[0] or reading))


KINDS = [
    Kind("product", product, A.cast(pl.Float64) * B.cast(pl.Float64)),
    Kind(
        "timestamp", timestamp, A.str.to_datetime("%Y-%m-%d %H:%M:%S").dt.strftime("%d %b %Y %H:%M")
    ),
    Kind(
        "band", band, pl.when(A.cast(pl.Int64) >= 50).then(pl.lit("pass")).otherwise(pl.lit("fail"))
    ),
    Kind("country", country, B + " (" + A.replace_strict(COUNTRIES) + ")"),
    Kind("lookup", lookup, A.replace_strict(PARTS), exports=False),
    Kind("change", change, A.cast(pl.Int64).diff().fill_null(0), exports=False),
]


def with_polars(kind: Kind, table: Path, ours: Path, apply: Command) -> float:
    theirs = ours.with_name("theirs.csv")
    filled = pl.scan_csv(table, infer_schema=False).with_columns(result=kind.polars)
    seconds = time_writing(lambda: filled.sink_csv(theirs, float_precision=2), theirs)
    run([OSTEND, *apply, "--guess"])
    if not filecmp.cmp(ours, theirs, shallow=False):
        raise SystemExit(f"{kind.name}: ostend and Polars disagree")
    return seconds


def jobs(folder: Path) -> Iterator[Job]:
    table, rule, out = folder / "table.csv", folder / "rule.json", folder / "out.csv"
    parts = inputs.write_table(folder / "parts.csv", ["code", "name"], PARTS.items())
    for kind in KINDS:
        reference = [parts] if kind.name == "lookup" else []
        flags = [word for path in reference for word in ("--lookup", path)]
        for count in (100, 1_000_000):
            frame = read_frame(kind.write(table, count))
            fill = ["fill", table, "-o", out, "--save", rule, *flags]
            call = partial(ostend.fill, frame, lookup=reference)
            library = ["fill", table, out, "", "", *reference]
            yield Job(
                f"Fill {count:,} rows of `{kind.name}`",
                fill,
                library,
                call,
                code=run([OSTEND, *fill]).code,
            )
        saved = ostend.Rule._open(rule.read_text(), "rule")
        apply = ["run", rule, table, "-o", out, *flags]
        peer = {"Polars": partial(with_polars, kind, table, out, apply)}
        library = ["run-rule", table, out, "", rule, *reference]
        yield Job(
            "... with the rule saved",
            apply,
            library,
            partial(saved.fill, frame, lookup=reference),
            peer,
            code=run([OSTEND, *apply]).code,
        )
        if kind.exports:
            export = ["export", rule, "--to", "duckdb"]
            yield Job("... export it", export, ["export", rule], partial(saved.export, "duckdb"))
            yield Job(
                "... checked on the table",
                [*export, "--check", table],
                ["export", rule, table],
                partial(saved.export, "duckdb", check=frame),
            )
