"""Learning from examples in any of their forms."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, overload

from . import _core, _tables
from ._call import NoFitError, Outcome, Progress, Value, reading, settings
from ._cells import as_cell
from ._grammar import Expression
from ._rule import Rule, Rules, positional_names
from ._saved import Path
from ._session import Session, no_fit
from ._sketch import Solution
from ._tokens import Program

Pairs = Iterable[tuple[Any, Any]]
Learned = tuple[dict[str, Any], _core.Rule | _core.Program | _core.Expression | None, list[str]]

_KINDS: dict[str, Any] = {
    "tokens": Program,
    "sketch": Solution,
    "grammar": Expression,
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
    if hasattr(examples, "columns") or (is_path and _tables.is_parquet(os.fspath(examples))):
        if domain not in (None, "text"):
            raise _core.Error("a frame gives examples of the text domain only")
        return _on_frame(examples, column, inputs=inputs, lookup=lookup, **options)
    references = _tables.references(lookup)
    with Progress() as progress:
        if is_path:
            how = reading(domain, column, inputs, options) | {"references": references}
            learned = _core.learn_file(os.fspath(examples), how, settings(options), progress)
        else:
            learned = _on_pairs(examples, domain or "text", references, settings(options), progress)

    fields, native, notes = learned
    outcome = Outcome(**fields)
    best: Rule | Program | Expression | None = None
    if isinstance(native, _core.Expression):
        best = Expression(native, outcome)
    elif isinstance(native, _core.Rule):
        best = Rule(native, outcome, lookup)
    elif native is not None:
        best = Program(native, outcome)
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
    text = _core.read_program(file)
    kind = _core.saved_kind(text, file)
    if kind == "text":
        rules = [Rule(native) for native in _core.load_rules(text, file)]
        return rules[0] if len(rules) == 1 else Rules(rules)
    opened: Program | Solution | Expression = _KINDS[kind]._open(text, file)
    return opened


def _on_frame(frame: Any, column: str | None, **keywords: Any) -> Rule:
    """Blanks count as those of a file do."""
    session = Session(frame, column, **keywords)
    column = session._native.reports()[0]["column"]
    filled, count = session._table.filled_rows(column), len(session._table.frame)
    if filled and len(filled) <= filled[-1]:
        rows = filled[-1] + 1 if 2 * (filled[-1] + 1) <= count else count
        with_blanks = Session(frame, column, examples=rows, **keywords)
        fields, rule = with_blanks._learn()
        solved = fields["outcome"]["status"] == "solved"
        if rule and solved and not with_blanks.reports()[0].mismatched:
            return rule
    fields, rule = session._learn()
    if rule is None or fields["outcome"]["status"] != "solved":
        raise no_fit(fields, rule)
    return rule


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
    texts = [
        ([as_cell(row[name]) for name in columns], as_cell(output))
        for row, (_, output) in zip(rows, pairs, strict=True)
    ]
    return _core.learn_rule(columns, texts, references, options, progress)


def _by_name(cells: object) -> Mapping[str, object]:
    if isinstance(cells, Mapping):
        return cells
    values = cells if isinstance(cells, tuple | list) else [cells]
    return dict(zip(positional_names(len(values)), values, strict=True))
