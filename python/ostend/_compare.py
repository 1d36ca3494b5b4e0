"""Comparisons of searches, here or on a cluster."""

from __future__ import annotations

import importlib.util
import json
import os
import pathlib
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from typing import Any, Literal

from . import _core
from ._call import Progress, Value, listed, option_name, reading
from ._saved import Path

Sweep = dict[str, Any]


def compare(
    tasks: Path | Sequence[Path] = (),
    *,
    study: str = "",
    search: str | Sequence[str] = (),
    cost: str | Sequence[str] = (),
    seeds: int | None = None,
    seed: int = 0,
    domain: str = "",
    column: str | None = None,
    inputs: Sequence[str] | None = None,
    examples: int | Sequence[int] = (),
    model: Path = "",
    threads: int | None = None,
    folder: Path | None = None,
    executor: Executor | None = None,
    shards: int = 32,
    backend: Literal["pandas", "polars", "pyarrow"] | None = None,
    **options: Value | Sequence[Value],
) -> Any:
    """Runs every combination of task, search, cost and seed, and returns a frame of the runs.

    The arguments are those of `ostend compare`. An option with a list of values is swept.

    With a `folder`, results.jsonl and report.html stay there, and the same call goes on where an
    earlier one stopped. With an `executor`, such as a process pool or Dask's
    `client.get_executor()`, the sweep goes to it in `shards` parts; its workers must see the tasks
    and the folder at the same paths. The frame is pandas's if that is installed, else Polars's.
    """
    sweep: Sweep = {
        "reading": reading(domain, column, inputs, options),
        "tasks": [_absolute(task) for task in listed(tasks)],
        "study": study,
        "searches": listed(search),
        "costs": listed(cost),
        "seeds": seeds,
        "first_seed": seed,
        "settings": {option_name(k): list(map(str, listed(v))) for k, v in options.items()},
        "examples": listed(examples),
        "model": _absolute(model),
        "threads": 1 if threads is None and executor is not None else threads,
    }
    kept = None if folder is None else os.path.abspath(folder)
    with tempfile.TemporaryDirectory() as scratch, Progress() as progress:
        if executor is None:
            _core.run_shard(sweep, kept or scratch, "1/1", progress)
        else:
            with open(pathlib.Path(scratch, "results.jsonl"), "w", encoding="utf-8") as file:
                file.writelines(_run_on(executor, sweep, kept, shards, progress))
        results = _core.Results.read([kept or scratch])
    if kept:
        results.write_report(os.path.join(kept, "report.html"))
    for message in results.errors():
        warnings.warn(message, stacklevel=2)
    return _to_frame(results.json_lines(), backend)


def _absolute(task: Path) -> str:
    """A worker has another working folder. What is no file, such as a generator, stays as it is."""
    return os.path.abspath(task) if os.path.exists(task) else os.fspath(task)


def _run_shard(sweep: Sweep, folder: str | None, shard: str) -> str:
    """In a worker. Without a folder, the rows travel back as the result, all of them or none."""
    with tempfile.TemporaryDirectory() as scratch:
        _core.run_shard(sweep, folder or scratch, shard, lambda *_: None)
        results = pathlib.Path(scratch, "results.jsonl")
        return results.read_text(encoding="utf-8") if results.exists() else ""


def _run_on(
    executor: Executor, sweep: Sweep, folder: str | None, shards: int, progress: Progress
) -> Iterable[str]:
    if shards < 1:
        raise _core.Error("shards must be 1 or more")
    names = [f"{index}/{shards}" for index in range(1, shards + 1)]
    pending = {executor.submit(_run_shard, sweep, folder, name) for name in names}
    try:
        while pending:
            ended, pending = wait(pending, timeout=0.2, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in ended)
            progress(f"{shards - len(pending)} of {shards} shards", 1 - len(pending) / shards)
    finally:
        for future in pending:
            future.cancel()


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    """An object's fields become columns, such as `settings.time` and `train.correct`."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            flat[key] = value
    return flat


def _to_frame(json_lines: str, backend: str | None) -> Any:
    import narwhals as nw
    import pyarrow as pa

    rows = [_flat(json.loads(line)) for line in json_lines.split("\n") if line]
    names = dict.fromkeys(name for row in rows for name in row)
    table = pa.table({name: [row.get(name) for row in rows] for name in names})
    installed = (name for name in ("pandas", "polars") if importlib.util.find_spec(name))
    library: Any = backend or next(installed, "pyarrow")
    return nw.from_arrow(table, backend=library).to_native()
