"""Filling a table step by step."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import _core, _tables
from ._call import NoFitError, Outcome, Progress, listed, reading, settings
from ._cells import as_cell
from ._rule import Rule
from ._saved import Path


class Question(NamedTuple):
    """A row whose answer would settle others that are in doubt for the same reason."""

    column: str
    position: int
    """Of the row below the header, from 0."""
    cells: dict[str, str]
    reason: str
    candidates: list[str]
    doubt: str
    rows: int
    """In its group."""
    cause: int


class Report(NamedTuple):
    """What became of a column."""

    column: str
    rule: Rule | None
    complete: bool
    """Whether the command would exit with 0."""
    sure: int
    doubtful: int
    mismatched: int
    questions: list[Question]
    """The most useful first."""


class Session:
    """A frame or a file, with columns to fill and the answers so far.

    The arguments are those of `ostend.fill`. With `rules`, nothing is learned.
    """

    def __init__(
        self,
        table: Any,
        column: Any = None,
        *,
        inputs: Sequence[str] | None = None,
        rules: Sequence[Rule] = (),
        examples: int | None = None,
        lookup: Any = None,
        review: Path | None = None,
        _settled: bool = False,
        **options: Any,
    ) -> None:
        columns = [] if column is None else listed(column)
        how = reading(None, None, inputs, options)
        how["inputs"] = [str(name) for name in how["inputs"]]
        how["references"] = _tables.references(lookup)
        self._lookup = lookup
        self._path = os.fspath(table) if _tables.is_path(table) else ""
        self._review = os.fspath(review or "")
        _core.require_other_file(self._review, "review", self._path)
        self._table: Any = None
        if not self._path or _tables.is_parquet(self._path):
            frame = _tables.read_parquet(self._path) if self._path else table
            self._table = frame_table(frame, columns, inputs, rules)
        plan = {
            "columns": [str(name) for name in columns],
            "examples": examples,
            "rules": [rule._native for rule in rules],
            "settled": _settled,
        }
        self._progress = Progress()
        with self._progress:
            engine = self._table and self._table.engine
            self._native = _core.Session(
                self._path, engine, how, plan, settings(options), self._progress
            )
            if self._review:
                self._native.read_review(self._review)
        self._checked = False

    def reports(self) -> list[Report]:
        """One for each column. After an answer, this learns again and looks at every row."""
        if not self._checked:
            with self._progress:
                self._native.write(None, "", False)
            self._checked = True
        return [self._report(fields) for fields in self._native.reports()]

    def questions(self) -> list[Question]:
        return [question for report in self.reports() for question in report.questions]

    def answer(self, row: Question | int, value: object, column: str | None = None) -> None:
        """Gives the result for a question's row, or for the row at any position."""
        if isinstance(row, Question):
            column = row.column
            row = row.position
        columns = [fields["column"] for fields in self._native.reports()]
        if column is None and len(columns) > 1:
            raise _core.Error("say which column the answer is for")
        if row < 0:
            raise _core.Error("positions count from 0")
        name = columns[0] if column is None else str(column)
        timed = self._table is not None and self._table.own_name(name) in self._table.timed
        self._checked = False
        with self._progress:
            self._native.answer(name, row, as_cell(value, timed))

    def accept(self, question: Question) -> None:
        """Takes the best guess for every row of the question's group."""
        column, position, _, _, candidates, _, rows, cause = question
        self._checked = False
        with self._progress:
            self._native.accept(column, position, candidates, rows, cause)

    def frame(self, *, guess: bool = False, confidence: bool = False) -> Any:
        """The frame with its columns filled, and their doubts beside them."""
        if self._table is None:
            raise _core.Error("the table is a file, not a frame; call `write`")
        return self._filled(guess=guess, confidence=confidence, notes=True)

    def write(self, output: Path | None, *, guess: bool = False) -> list[Report]:
        """Writes the file with its columns filled, whole or not at all. It may be the same one."""
        path = None if output is None else os.fspath(output)
        _core.require_other_file(self._review, "review", path or "")
        if self._table is None or path is None:
            with self._progress:
                self._native.write(path, self._review, guess)
            self._checked = True
            self._require_fit()
        elif self._path:
            _tables.write_parquet(path, self._filled(guess=guess, confidence=False, notes=False))
        else:
            raise _core.Error("a frame is not written to a file; `fill` returns the new frame")
        return self.reports()

    def _filled(self, *, guess: bool, confidence: bool, notes: bool) -> Any:
        with self._progress:
            collected = self._native.collect(self._review, guess, confidence)
        self._checked = True
        return self._table.filled(self._require_fit(), collected, notes=notes)

    def _require_fit(self) -> list[str]:
        """Returns the columns' names."""
        reports = self._native.reports()
        for fields in reports:
            if fields["outcome"]["status"] != "solved" and not fields["answered_all"]:
                best = self._report(fields).rule
                raise NoFitError(Outcome(**fields["outcome"]), best, fields["why_no_rule"])
        return [fields["column"] for fields in reports]

    def _report(self, fields: Mapping[str, Any]) -> Report:
        native, outcome = fields["rule"], Outcome(**fields["outcome"])
        questions = [
            Question(c, at, dict(cells), *rest) for c, at, cells, *rest in fields["questions"]
        ]
        counts = (fields[name] for name in ("complete", "sure", "doubtful", "mismatched"))
        rule = native and Rule(native, outcome, self._lookup)
        return Report(fields["column"], rule, *counts, questions)  # type: ignore[call-arg]


def frame_table(
    frame: Any, columns: list[Any], inputs: Sequence[str] | None, rules: Sequence[Rule]
) -> Any:
    from . import _frames

    if _frames.is_dask(frame):
        raise _core.Error("learn from a part of a Dask frame, then call rule.fill on the whole")
    if inputs is not None:
        return _frames.Table(frame, [*columns, *listed(inputs)], lambda _: not columns)
    if not rules:
        return _frames.Table(frame, columns)

    plain = _frames.plain_name
    wanted = {plain(name) for rule in rules for name in rule._native.table_columns()}
    wanted |= {plain(name) for name in columns or [rule.target for rule in rules]}
    there = {plain(name) for name in _frames.wrap(frame).columns}
    # Where one is missing, the message lists all that there are.
    lacks_some = any(plain(name) not in there for rule in rules for name in rule.columns)
    natives = [rule._native for rule in rules]
    return _frames.Table(frame, columns, lambda name: lacks_some or plain(name) in wanted, natives)
