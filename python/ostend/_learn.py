"""Learning from examples in any of their forms."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, overload

from . import _core, _tables
from ._call import NoFitError, Outcome, Progress, Value, reading, settings
from ._cells import as_cells
from ._grammar import Expression
from ._rule import Rule, Rules, positional_names
from ._saved import Path
from ._session import Session, frame_table
from ._sketch import Solution
from ._tokens import Program

Pairs = Iterable[tuple[Any, Any]]
Learned = tuple[dict[str, Any], _core.Rule | _core.Program | _core.Expression | None, list[str]]

_WRAPPERS: dict[type, Any] = {
    _core.Rule: Rule,
    _core.Program: Program,
    _core.SketchProgram: Solution,
    _core.Expression: Expression,
}


@overload
def learn(  # type: ignore[overload-overlap]
    examples: Path,
    column: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    domain: str | None = None,
    lookup: Any = None,
    **options: Value,
) -> Rule | Program | Expression: ...
@overload
def learn(
    examples: Pairs,
    column: None = None,
    *,
    inputs: None = None,
    domain: Literal["string", "robot", "pixel"],
    **options: Value,
) -> Program: ...
@overload
def learn(
    examples: object,
    column: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    domain: Literal["text"] | None = None,
    lookup: Any = None,
    **options: Value,
) -> Rule: ...
def learn(
    examples: Any,
    column: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    domain: str | None = None,
    lookup: Any = None,
    **options: Value,
) -> Rule | Program | Expression:
    """Finds a rule or a program that fits the examples, or raises `NoFitError`.

    The examples may be:

    - pairs of input and output. For the text domain, which is the default, several inputs are a
      tuple, or a dict by name. For `domain="robot"` and `"pixel"` both are terms `w(...)`;
    - a pandas or Polars frame, or the path of a table, which may come with `delimiter`,
      `header_row`, `encoding` and `sheet`. The filled cells of `column` are the examples, and so
      are the blanks among them if a rule fits those. `inputs` are the columns to read, or else all;
    - the path of facts;
    - the path of a SyGuS file.

    `lookup` is as for `fill`. An example that is taken for a typo gives a warning.
    """
    is_path = _tables.is_path(examples)
    is_frame = hasattr(examples, "columns") or (is_path and _tables.is_parquet(os.fspath(examples)))
    if is_frame and domain not in (None, "text"):
        raise _core.Error("a frame gives examples of the text domain only")
    references = _tables.references(lookup)
    with Progress() as progress:
        if is_frame or is_path:
            how = reading(domain, column, inputs, options) | {"references": references}
            if is_frame:
                learned = _on_frame(examples, how, settings(options), progress)
            else:
                learned = _core.learn_file(os.fspath(examples), how, settings(options), progress)
        else:
            learned = _on_pairs(examples, domain or "text", references, settings(options), progress)

    fields, native, notes = learned
    outcome = Outcome(**fields)
    best: Rule | Program | Expression | None = None
    if isinstance(native, _core.Rule):
        best = Rule(native, outcome, lookup)
    elif native is not None:
        best = _WRAPPERS[type(native)](native, outcome)
    if best is None or outcome.status != "solved":
        raise NoFitError(outcome, best, notes)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return best


def fill(
    table: Any,
    column: Any = None,
    *,
    output: Path | None = None,
    guess: bool = False,
    confidence: bool = False,
    answers: Mapping[Any, object] | None = None,
    **keywords: Any,
) -> Any:
    """Learns a rule from the filled cells of a column, or of each in a list, and fills the rest.

    A row that is not sure stays empty, unless `guess` is set. If no rule fits, it raises
    `NoFitError`.

    For a pandas or Polars frame it returns a new one, in which two more columns hold the doubts:
    `COLUMN_guess` has the best guess and `COLUMN_doubt` the cause, which is "mismatch" for a filled
    cell that disagrees with the rule. With `confidence`, `COLUMN_confidence` has the chance that
    each result or guess is right.

    For the path of delimited text, a workbook or a Parquet file it writes `output`, which may be
    the same path, and returns a `Report`, or a list of them for a list of columns.

    `answers` has results by the rows' positions from 0, or by (position, column). `review` is a
    file of questions and answers, as for the command. `inputs` are the columns to read. `lookup` is
    a reference table, as a path or a frame, or a dict of several by name.
    """
    session = Session(table, column, **keywords)
    for place, value in (answers or {}).items():
        position, name = place if isinstance(place, tuple) else (place, None)
        session.answer(position, value, name)
    if not _tables.is_path(table) and output is None:
        return session.frame(guess=guess, confidence=confidence)
    reports = session.write(output, guess=guess)
    return reports if len(reports) > 1 or isinstance(column, list | tuple) else reports[0]


def load(path: Path) -> Rule | Rules | Program | Solution | Expression:
    """Reads what `save` or the command's `--save` wrote."""
    file = os.fspath(path)
    native = _core.load_program(_core.read_program(file), file)
    if isinstance(native, list):
        return Rule(native[0]) if len(native) == 1 else Rules([Rule(one) for one in native])
    opened: Program | Solution | Expression = _WRAPPERS[type(native)](native)
    return opened


def _on_frame(
    table: Any, how: dict[str, Any], options: dict[str, str], progress: Progress
) -> Learned:
    frame = _tables.read_parquet(os.fspath(table)) if _tables.is_path(table) else table
    column, inputs = how["column"], how["inputs"]
    engine = frame_table(frame, [] if column == "" else [column], inputs or None, ()).engine
    names = {"column": str(column), "inputs": [str(name) for name in inputs]}
    return _core.learn_frame(engine, how | names, options, progress)


def _on_pairs(
    examples: Pairs,
    domain: str,
    references: list[_core.Reference],
    options: dict[str, str],
    progress: Progress,
) -> Learned:
    pairs = list(examples.items() if isinstance(examples, Mapping) else examples)
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, str) or len(pair) != 2:
            raise _core.Error(f"example {number} is not a pair of input and output")
    if domain == "string":
        return _core.learn_strings([(str(a), str(b)) for a, b in pairs], options, progress)
    if domain in ("robot", "pixel"):
        return _core.learn_facts("".join(f"pos({a},{b}).\n" for a, b in pairs), options, progress)
    if domain != "text":
        raise _core.Error(f"unknown domain {domain!r}; choose text, string, robot or pixel")

    rows = [_by_name(cells) for cells, _ in pairs]
    columns = list(rows[0]) if rows else ["input"]
    for number, row in enumerate(rows, 1):
        if row.keys() != rows[0].keys():
            raise _core.Error(f"example {number} has other inputs than the first")
    inputs = [as_cells([row[name] for row in rows]) for name in columns]
    outputs = as_cells([output for _, output in pairs])
    texts = [(cells, output) for *cells, output in zip(*inputs, outputs, strict=True)]
    return _core.learn_rule(columns, texts, references, options, progress)


def _by_name(cells: object) -> Mapping[str, object]:
    if isinstance(cells, Mapping):
        return cells
    values = cells if isinstance(cells, tuple | list) else [cells]
    return dict(zip(positional_names(len(values)), values, strict=True))
