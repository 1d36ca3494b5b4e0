"""Rules of the text domain."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from . import _core, _tables
from ._call import Outcome, Progress, reading, settings
from ._cells import row_cells
from ._saved import Path, Saved


class Explanation(NamedTuple):
    """Why a rule is not sure of a row. The reason is empty if it is sure."""

    reason: str
    candidates: list[str]


class Coverage(NamedTuple):
    """What exported code does on the table that it was checked on."""

    rows: int
    sure: int
    """The rows of which the rule is sure."""
    sure_covered: int
    """Those of them that get a value."""
    doubtful_covered: int


class Code(str):
    """An exported rule."""

    coverage: Coverage | None = None


class Rule(Saved[_core.Rule]):
    """Computes one text from others, and knows when it cannot be sure."""

    def __init__(
        self, native: _core.Rule, outcome: Outcome | None = None, lookup: Any = None
    ) -> None:
        super().__init__(native, outcome)
        self._lookup = lookup
        self._all_columns = native.columns()
        self._reads_earlier_rows = native.reads_earlier_rows()
        self.columns = native.needed_columns()
        """The inputs that it reads."""
        self.target = native.target() or "output"
        """The column that it fills."""

    @classmethod
    def _open(cls, text: str, file: str, lookup: Any = None) -> Rule:
        rule = cls(_core.Rule.load(text, file))
        return rule if lookup is None else rule.using(lookup)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._open, (self._native.save(), "the pickle", self._lookup)

    def using(self, lookup: Any) -> Rule:
        """The rule with its reference tables, which a saved one names but does not hold."""
        return Rule(self._native.using(_tables.references(lookup)), self.outcome, lookup)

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

    def fill(self, table: Any, column: str | None = None, **keywords: Any) -> Any:
        """As `ostend.fill`, with this rule. It also takes a Dask frame, and stays lazy.

        `column` is the one that the rule was learned on unless given, and is added if missing.
        """
        return Rules([self]).fill(table, column or self.target, **keywords)

    def export(self, to: str, *, check: Any = None, guess: bool = False, **options: Any) -> Code:
        """The rule as code for "python", "duckdb" or "postgres".

        The code gives null for a row of a kind that the rule is not sure of, unless `guess` is set.
        `check` is a frame or a file to fit it to, and to compare it with the rule on.
        """
        from ._session import frame_table

        how = reading(None, None, None, options)
        path = os.fspath(check) if _tables.is_path(check) else ""
        engine = None
        if check is not None and (not path or _tables.is_parquet(path)):
            engine = frame_table(
                _tables.read_parquet(path) if path else check, [], None, [self]
            ).engine
        with Progress() as progress:
            text, counts = _core.export_rule(
                self._native, to, guess, path, engine, how, settings(options), progress
            )
        code = Code(text)
        code.coverage = counts and Coverage(*counts)
        return code

    def _cells(self, cells: Sequence[object], named: dict[str, object]) -> list[str | None]:
        if self._reads_earlier_rows:
            raise _core.Error("the rule reads earlier rows; call its `fill` on the whole table")
        given = dict(zip(self._positions(len(cells)), cells, strict=False)) | named
        if missing := [name for name in self.columns if name not in given]:
            raise TypeError(f"the rule needs a value for {', '.join(missing)}")
        return row_cells(self._native, self._all_columns, given)

    def _positions(self, count: int) -> list[str]:
        unnamed = positional_names(count)
        if set(self.columns) <= set(unnamed):
            return unnamed
        if count not in (0, len(self.columns)):
            raise TypeError(f"the rule reads {', '.join(self.columns)}; give the cells by name")
        return self.columns


class Rules(Sequence[Rule]):
    """The rules of several columns, which fill them in one pass and save as one file."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = list(rules)

    def __getitem__(self, index: Any) -> Any:
        return self._rules[index]

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __len__(self) -> int:
        return len(self._rules)

    def __repr__(self) -> str:
        return f"<ostend.Rules {', '.join(f'{rule.target} = {rule}' for rule in self)}>"

    def save(self, path: Path) -> None:
        _core.write_file(os.fspath(path), _core.save_rules([rule._native for rule in self]))

    def fill(self, table: Any, column: Any = None, *, lookup: Any = None, **keywords: Any) -> Any:
        """As that of a rule."""
        from ._learn import fill

        rules = [rule if lookup is None else rule.using(lookup) for rule in self]
        if not hasattr(table, "map_partitions"):
            return fill(table, column, rules=rules, **keywords)
        from . import _frames

        for index, rule in enumerate(rules):
            if rule._native.needs_survey():
                rules[index] = Rule(_frames.settle(rule._native, table), None, rule._lookup)
        keywords |= {"rules": rules, "_settled": True}
        meta = fill(table._meta, column, **keywords)
        return table.map_partitions(fill, column, meta=meta, **keywords)


def positional_names(count: int) -> list[str]:
    """The columns of examples that have no names for them."""
    return ["input"] if count == 1 else [f"input{number + 1}" for number in range(count)]
