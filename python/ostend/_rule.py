"""Rules of the text domain."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypeVar

from . import _core
from ._call import Outcome
from ._saved import Saved

Frame = TypeVar("Frame")


class Explanation(NamedTuple):
    """Why a rule is not sure of a row. The reason is empty if it is sure."""

    reason: str
    candidates: list[str]


def as_cell(value: object) -> str:
    """None and NaN are empty cells."""
    if not isinstance(value, str) and isinstance(value, Collection):
        raise TypeError(f"a cell is one value, not a {type(value).__name__}; `fill` takes a frame")
    return "" if value is None or (isinstance(value, float) and value != value) else str(value)


class Rule(Saved[_core.Rule]):
    """Computes one text from others, and knows when it cannot be sure."""

    def __init__(self, native: _core.Rule, outcome: Outcome | None = None) -> None:
        super().__init__(native, outcome)
        self._all_columns = native.columns()
        self.columns = native.needed_columns()
        """The inputs that it reads."""

    @classmethod
    def _open(cls, text: str, file: str) -> Rule:
        return cls(_core.Rule.load(text, file))

    @classmethod
    def parse(cls, notation: str) -> Rule:
        """A rule written by hand. It has no rivals, and accepts inputs of any shape."""
        return cls(_core.Rule.parse(notation))

    def __call__(self, /, *cells: object, guess: bool = False, **named: object) -> str | None:
        """The result for one row; None where the rule is not sure, unless `guess` is set.

        The cells go in the order of the examples' inputs, or by the names of their columns.
        """
        value, sure, _ = self._native.apply(self._cells(cells, named))
        if sure:
            return value or ""
        return value if guess else None

    def confidence(self, /, *cells: object, **named: object) -> float:
        """The chance that the best guess for the row is right, from 0 to 1."""
        return self._native.apply(self._cells(cells, named))[2]

    def explain(self, /, *cells: object, **named: object) -> Explanation:
        """The reason for a doubt, and the candidate answers with the best first."""
        return Explanation(*self._native.explain(self._cells(cells, named)))

    def fill(
        self,
        frame: Frame,
        column: str | None = None,
        *,
        guess: bool = False,
        confidence: bool = False,
    ) -> Frame:
        """As `ostend.fill`, with this rule. It also takes a Dask frame, and stays lazy.

        `column` is the one that the rule was learned on unless given, and is added if missing.
        """
        from . import _frames

        target = column or self._native.target() or "output"
        if not _frames.is_dask(frame):
            return self._fill(frame, target, guess, confidence, False)  # type: ignore[no-any-return]
        lazy: Any = frame
        rule = Rule(_frames.settle(self._native, lazy)) if self._native.needs_survey() else self
        meta = rule._fill(lazy._meta, target, guess, confidence, True)
        return lazy.map_partitions(rule._fill, target, guess, confidence, True, meta=meta)  # type: ignore[no-any-return]

    def _fill(self, frame: Any, column: str, guess: bool, confidence: bool, settled: bool) -> Any:
        from . import _frames

        frame = _frames.wrap(frame)
        wanted = {name.casefold() for name in self._all_columns}
        inputs = [name for name in frame.columns if str(name).strip().casefold() in wanted]
        found = {str(name).strip().casefold() for name in inputs}
        lacks_some = any(name.casefold() not in found for name in self.columns)
        table = _frames.Table(frame, column, None if lacks_some else inputs)
        answer = table.call(
            self._native, column, {}, guess=guess, settled=settled, confidence=confidence
        )
        return table.filled(answer)

    def _cells(self, cells: Sequence[object], named: dict[str, object]) -> list[str | None]:
        given = dict(zip(self._positions(len(cells)), cells, strict=False)) | named
        if missing := [name for name in self.columns if name not in given]:
            raise TypeError(f"the rule needs a value for {', '.join(missing)}")
        return [as_cell(given[name]) if name in given else None for name in self._all_columns]

    def _positions(self, count: int) -> list[str]:
        unnamed = positional_names(count)
        if set(self.columns) <= set(unnamed):
            return unnamed
        if count not in (0, len(self.columns)):
            raise TypeError(f"the rule reads {', '.join(self.columns)}; give the cells by name")
        return self.columns


def positional_names(count: int) -> list[str]:
    """The columns of examples that have no names for them."""
    return ["input"] if count == 1 else [f"input{number + 1}" for number in range(count)]
