"""Tables in files, and reference tables."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _core


def is_path(table: object) -> bool:
    return isinstance(table, str | os.PathLike)


def is_parquet(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(5) == b"PAR1\x15"


def read_parquet(path: str) -> Any:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(path).read()


def write_parquet(path: str, table: Any) -> None:
    """Whole or not at all, as every file is."""
    import pyarrow.parquet

    if path.lower().endswith((".csv", ".tsv", ".txt", ".xlsx")):
        raise _core.Error(f"{path}: a Parquet file is written as Parquet")
    written = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(table, written)
    _core.write_bytes(path, memoryview(written.getvalue()))


def references(lookup: Any) -> list[_core.Reference]:
    """From a path or a frame, a list of them, or a dict of them by the names that rules use."""
    if isinstance(lookup, Mapping):
        return [_reference(table, name) for name, table in lookup.items()]
    tables = [] if lookup is None else lookup if isinstance(lookup, list | tuple) else [lookup]
    return [_reference(table, None) for table in tables]


def _reference(table: Any, name: str | None) -> _core.Reference:
    if is_path(table):
        path, sheet = os.fspath(table), ""
        if "#" in path and not os.path.exists(path):
            path, _, sheet = path.rpartition("#")
        if not is_parquet(path):
            return _core.read_reference(path, None, sheet, name or "")
        table, name = read_parquet(path), name or os.path.splitext(os.path.basename(path))[0]
    from . import _frames

    return _core.read_reference("", _frames.Table(table, ()).engine, "", name or "lookup")
