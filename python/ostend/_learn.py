"""Learning from examples in any of their forms."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar, overload

from . import _core
from ._call import NoFitError, Outcome, Progress, Value, listed, reading, settings
from ._grammar import Expression
from ._rule import Rule, as_cell, positional_names
from ._saved import Path
from ._sketch import Solution
from ._tokens import Program

Frame = TypeVar("Frame")
Pairs = Iterable[tuple[Any, Any]]
Learned = tuple[dict[str, Any], _core.Rule | _core.Program | _core.Expression | None, list[str]]

_KINDS: dict[str, Any] = {
    "tokens": Program,
    "text": Rule,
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
    **options: Value,
) -> Rule: ...
def learn(
    examples: Any,
    column: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    domain: str | None = None,
    **options: Value,
) -> Rule | Program | Expression:
    """Finds a rule or a program that fits the examples, or raises `NoFitError`.

    The examples may be:

    - pairs of input and output. For the text domain, which is the default, several inputs are a
      tuple, or a dict by name. For `domain="robot"` and `"pixel"` both are terms `w(...)`;
    - a pandas or Polars frame. The filled cells of `column` are the examples, and the other rows
      help to choose between rules. `inputs` are the columns to read, or else all;
    - the path of facts, or of a table, which may come with `delimiter`, `header_row` and
      `encoding`;
    - the path of a SyGuS file.

    An example that is taken for a typo gives a warning.
    """
    if hasattr(examples, "columns"):
        if domain not in (None, "text"):
            raise _core.Error("a frame gives examples of the text domain only")
        return _on_frame(examples, column, inputs, options, apply=False)[0]
    with Progress() as progress:
        if isinstance(examples, str | os.PathLike):
            how = reading(domain, column, inputs, options)
            learned = _core.learn_file(os.fspath(examples), how, settings(options), progress)
        else:
            learned = _on_pairs(examples, domain or "text", settings(options), progress)

    fields, native, notes = learned
    outcome = Outcome(**fields)
    best: Rule | Program | Expression | None = None
    if isinstance(native, _core.Expression):
        best = Expression(native, outcome)
    elif native is not None:
        best = Rule(native, outcome) if isinstance(native, _core.Rule) else Program(native, outcome)
    if best is None or outcome.status != "solved":
        raise NoFitError(outcome, best, notes)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return best


def fill(
    frame: Frame,
    column: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    guess: bool = False,
    confidence: bool = False,
    **options: Value,
) -> Frame:
    """Learns a rule from the filled cells of a column, and returns a frame with the rest filled.

    A row that is not sure stays empty, unless `guess` is set. Two more columns hold the doubts as
    data: `COLUMN_guess` has the best guess and `COLUMN_doubt` the cause, which is "mismatch" for a
    filled cell that disagrees with the rule. Both are null where all is well. With
    `confidence`, `COLUMN_confidence` has the chance that each result or guess is right.

    It takes pandas and Polars frames, and raises `NoFitError` if no rule fits.
    """
    filled: Frame = _on_frame(
        frame, column, inputs, options, apply=True, guess=guess, confidence=confidence
    )[1]
    return filled


def load(path: Path) -> Rule | Program | Solution | Expression:
    """Reads what `save` or the command's `--save` wrote."""
    file = os.fspath(path)
    text = _core.read_program(file)
    kind = _KINDS[_core.saved_kind(text, file)]
    opened: Rule | Program | Solution | Expression = kind._open(text, file)
    return opened


def _on_frame(
    frame: Any,
    column: str | None,
    inputs: Sequence[str] | None,
    options: Mapping[str, Value],
    *,
    apply: bool,
    guess: bool = False,
    confidence: bool = False,
) -> tuple[Rule, Any]:
    from . import _frames

    if _frames.is_dask(frame):
        raise _core.Error("learn from a part of a Dask frame, then call rule.fill on the whole")
    frame = _frames.wrap(frame)
    inputs = None if inputs is None else listed(inputs)
    for name in inputs or ():
        if name not in frame.columns:
            raise _core.Error(f"there is no column {name!r}")
    target = "" if column is None else column
    table = _frames.Table(frame, target, inputs)
    answer = table.call(
        None, target, settings(options), apply=apply, guess=guess, confidence=confidence
    )
    rule: Rule = answer["rule"] and Rule(answer["rule"], Outcome(**answer["outcome"]))
    _frames.require_fit(answer, rule)
    return rule, table.filled(answer) if apply else None


def _on_pairs(examples: Pairs, domain: str, options: dict[str, str], progress: Progress) -> Learned:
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
    return _core.learn_rule(columns, texts, options, progress)


def _by_name(cells: object) -> Mapping[str, object]:
    if isinstance(cells, Mapping):
        return cells
    values = cells if isinstance(cells, tuple | list) else [cells]
    return dict(zip(positional_names(len(values)), values, strict=True))
