"""Runs exported code for real: in Python, in DuckDB, and in a PostgreSQL server of its own."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import psycopg
import pyarrow

Rows = Sequence[Sequence[str | None]]
Runner = Callable[[str, Sequence[str], Rows], list[str | None]]
"""From code, the names of a table's columns and its rows, to a value for each row."""

TARGETS = ("python", "duckdb", "postgres")
PLACE = "row of the table"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def in_python(code: str, names: Sequence[str], rows: Rows) -> list[str | None]:
    module: dict[str, Any] = {}
    exec(code, module)
    return [module["transform"](dict(zip(names, row, strict=True))) for row in rows]


def in_duckdb(code: str, names: Sequence[str], rows: Rows) -> list[str | None]:
    columns = {
        name: pyarrow.array([row[at] for row in rows], pyarrow.string())
        for at, name in enumerate(names)
    }
    duckdb.register("cells", pyarrow.table(columns | {PLACE: range(len(rows))}))
    found = duckdb.execute(f"SELECT {code} FROM cells ORDER BY {quoted(PLACE)}").fetchall()
    return [value for (value,) in found]


@contextlib.contextmanager
def postgres_server() -> Iterator[psycopg.Connection[Any]]:
    """It listens only on a socket in its own folder. Its time zone has summer time, on purpose."""
    programs = max(
        Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: int(path.parent.name)
    )
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="ostend-") as folder:
        if user:
            shutil.chown(folder, user)

        def call(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "-U", "ostend", "-E", "UTF8", "--no-locale", "--no-sync", "-A", "trust")
        settings = f"-k {folder} -h '' -F -c timezone=America/Sao_Paulo -c jit=off"
        call("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", settings)
        try:
            with psycopg.connect(
                host=folder, user="ostend", dbname="postgres", autocommit=True
            ) as server:
                yield server
        finally:
            call("pg_ctl", "stop", "-m", "immediate")


def in_postgres(server: psycopg.Connection[Any]) -> Runner:
    def run(code: str, names: Sequence[str], rows: Rows) -> list[str | None]:
        columns = ", ".join(
            [f"{quoted(PLACE)} integer", *(f"{quoted(name)} text" for name in names)]
        )
        server.execute(f"DROP TABLE IF EXISTS cells; CREATE TEMP TABLE cells ({columns})".encode())
        with server.cursor().copy("COPY cells FROM STDIN") as copy:
            for place, row in enumerate(rows):
                copy.write_row([place, *row])
        found = server.execute(f"SELECT {code} FROM cells ORDER BY {quoted(PLACE)}".encode())
        return [value for (value,) in found]

    return run


@contextlib.contextmanager
def runners() -> Iterator[dict[str, Runner]]:
    with postgres_server() as server:
        yield {"python": in_python, "duckdb": in_duckdb, "postgres": in_postgres(server)}
