"""A saved rule beside the same rule written by hand for Polars and DuckDB, from CSV to CSV."""

import filecmp
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import polars as pl

import inputs
from timing import OSTEND, best_of, header, milliseconds, row, run, time_call, time_once

ROWS = 5_000_000
VALUE = pl.col("value")


def field(text: pl.Expr, separator: str, number: int) -> pl.Expr:
    return text.str.split_exact(separator, 1).struct.field(f"field_{number}")


# The quickest ways that we found. Polars writes floats with the two decimals that it is told.
BY_HAND = {
    inputs.LOGIN: (
        field(VALUE.str.to_lowercase(), ", ", 1) + "." + field(VALUE.str.to_lowercase(), ", ", 0),
        "lower(split_part(value, ', ', 2) || '.' || split_part(value, ', ', 1))",
    ),
    inputs.HOST: (
        field(field(VALUE, "@", 1), ".", 0),
        "split_part(split_part(value, '@', 2), '.', 1)",
    ),
    inputs.DATE: (
        VALUE.str.slice(6, 4) + "-" + VALUE.str.slice(3, 2) + "-" + VALUE.str.slice(0, 2),
        "strptime(value, '%d/%m/%Y')::date",
    ),
    inputs.NUMBER: (VALUE.cast(pl.Float64), "value::decimal(18, 2)"),
}


def with_polars(result: pl.Expr, table: Path, out: Path) -> None:
    filled = pl.scan_csv(table, infer_schema=False).with_columns(result=result)
    filled.sink_csv(out, float_precision=2)


def with_duckdb(result: str, table: Path, out: Path) -> None:
    query = f"select id, value, team, {result} as result from read_csv('{table}', all_varchar=true)"
    duckdb.execute(f"copy ({query}) to '{out}'")


def time_writing(write: Callable[[], object], out: Path) -> float:
    def once() -> float:
        out.unlink(missing_ok=True)
        return time_once(write)

    return best_of(once)


def exported_sql(folder: Path) -> None:
    """In DuckDB, from CSV to CSV and on a table in memory."""
    table, rule = folder / "table.csv", folder / "rule.json"
    ours, theirs = folder / "ours.csv", folder / "theirs.csv"
    header(
        f"{ROWS:,} rows", "Export", "Files, by hand", "Exported", "In memory, by hand", "Exported"
    )
    for column, (_, by_hand) in BY_HAND.items():
        run([OSTEND, "fill", column.write(table, ROWS), "-o", ours, "--save", rule], codes=[0])
        export = run([OSTEND, "export", rule, "--to", "duckdb", "--check", table], codes=[0])
        pairs = [(by_hand, theirs), (export.output, ours)]
        files = [time_writing(partial(with_duckdb, sql, table, out), out) for sql, out in pairs]
        if not filecmp.cmp(ours, theirs, shallow=False):
            raise SystemExit(f"{column.name}: the export and the SQL by hand disagree")
        duckdb.execute(
            f"create or replace table cells as from read_csv('{table}', all_varchar=true)"
        )
        query = "create or replace table filled as select ({})::varchar from cells"
        memory = [time_call(partial(duckdb.execute, query.format(sql))) for sql, _ in pairs]
        shown = [
            text
            for hand, own in (files, memory)
            for text in (milliseconds(hand), f"{milliseconds(own)} ({own / hand:.1f}x)")
        ]
        row(f"`{column.name}`", milliseconds(export.wall), *shown)


def saved_rules(folder: Path) -> None:
    table, rule = folder / "table.csv", folder / "rule.json"
    ours, theirs = folder / "ours.csv", folder / "theirs.csv"
    header(f"{ROWS:,} rows", "ostend", "Polars", "DuckDB")
    ratios: list[list[float]] = []
    for column, (expression, sql) in BY_HAND.items():
        run([OSTEND, "fill", column.write(table, ROWS), "-o", ours, "--save", rule], codes=[0])
        own = time_writing(partial(run, [OSTEND, "run", rule, table, "-o", ours], codes=[0]), ours)
        times = []
        for peer in (partial(with_polars, expression), partial(with_duckdb, sql)):
            times.append(time_writing(partial(peer, table, theirs), theirs))
            if not filecmp.cmp(ours, theirs, shallow=False):
                raise SystemExit(f"{column.name}: ostend and {peer.func.__name__} disagree")
        ratios.append([time / own for time in times])
        shown = (f"{milliseconds(time)} ({time / own:.1f}x)" for time in times)
        row(f"`{column.name}`", milliseconds(own), *shown)
    means = (f"{statistics.geometric_mean(each):.1f}x" for each in zip(*ratios, strict=True))
    row("Geometric mean", "", *means)
