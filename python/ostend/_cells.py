"""A value as the text that a rule reads, and a rule's result as a value again."""

from __future__ import annotations

import datetime
import decimal
import itertools
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from . import _core

_EPOCH = datetime.datetime(1970, 1, 1)
_MOST_TRIED = 4
"""Of a row's midnights, as each doubles the ways to spell it."""


def as_cell(value: Any, timed: bool = False) -> str:
    """None, NaN and pandas's NA are empty cells. Midnight is a date, unless it is to be `timed`."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return _core.spell_number(value)
    if isinstance(value, Collection):
        raise TypeError(f"a cell is one value, not a {type(value).__name__}; `fill` takes a frame")
    if type(value).__module__ == "numpy":
        return _numpy_cell(value, timed)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, decimal.Decimal):
        return "" if value.is_nan() else format(value, "f")
    if isinstance(value, datetime.datetime):
        since, zone = datetime.datetime(*value.timetuple()[:6]) - _EPOCH, value.utcoffset()
        ahead = None if zone is None else _seconds(zone)
        return _core.spell_timestamp(_seconds(since), _nanoseconds(value), ahead, timed)
    if isinstance(value, datetime.time) and value.tzinfo is None:
        seconds = 3600 * value.hour + 60 * value.minute + value.second
        return _core.spell_duration(seconds, _nanoseconds(value))
    if isinstance(value, datetime.timedelta):
        nanoseconds = 1000 * value.microseconds + getattr(value, "nanoseconds", 0)
        return _core.spell_duration(_seconds(value), nanoseconds)
    return str(value)


def _numpy_cell(value: Any, timed: bool) -> str:
    kind = value.dtype.kind
    if kind == "f":
        # By way of its own shortest digits, as a float32 has fewer than 15 that are true.
        return _core.spell_number(float(str(value)))
    return as_cell(value.astype(f"{kind}8[us]").item() if kind in "Mm" else value.item(), timed)


def _seconds(length: datetime.timedelta) -> int:
    return 86400 * length.days + length.seconds


def _nanoseconds(value: datetime.datetime | datetime.time) -> int:
    return 1000 * value.microsecond + getattr(value, "nanosecond", 0)


def _is_moment(value: object) -> bool:
    return isinstance(value, datetime.datetime) or type(value).__name__ == "datetime64"


def has_times(values: Iterable[object]) -> bool:
    """Whether a column has a time of day, beside which midnight is one too."""
    return any(_is_moment(value) and " " in as_cell(value) for value in values)


def as_cells(column: Sequence[object]) -> list[str]:
    timed = has_times(column)
    return [as_cell(value, timed) for value in column]


def timed_columns(rule: _core.Rule, row: Mapping[str, object]) -> set[str]:
    """The columns in which the rule is surer of this row's midnight as a time than as a date.

    One value cannot tell which it is, and the rule knows which its examples had.
    """
    either = [
        name
        for name, value in row.items()
        if _is_moment(value) and as_cell(value) != as_cell(value, True)
    ][:_MOST_TRIED]
    if not either:
        return set()
    choices = [
        set(timed)
        for count in range(len(either) + 1)
        for timed in itertools.combinations(either, count)
    ]
    columns = rule.columns()
    return max(choices, key=lambda timed: rule.apply(row_cells(rule, columns, row, timed))[2])


def row_cells(
    rule: _core.Rule, columns: list[str], row: Mapping[str, object], timed: set[str] | None = None
) -> list[str | None]:
    """A row as the rule is to read it, with None for each of its columns that is not given."""
    cells: list[str | None] = []
    for name in columns:
        value = row.get(name)
        if isinstance(value, str):
            cells.append(value)
        elif _is_moment(value):
            timed = timed_columns(rule, row) if timed is None else timed
            cells.append(as_cell(value, name in timed))
        else:
            cells.append(as_cell(value) if name in row else None)
    return cells


_READERS: dict[type, Callable[[str], object]] = {
    bool: lambda text: text == "true",
    datetime.date: datetime.date.fromisoformat,
    datetime.datetime: datetime.datetime.fromisoformat,
    datetime.time: datetime.time.fromisoformat,
}


def from_cells(texts: list[str], kind: type) -> list[object] | None:
    """The values of that type that the texts spell; None if one spells none."""
    try:
        values = [_READERS.get(kind, kind)(text) for text in texts]
    except (ValueError, TypeError, ArithmeticError):
        return None
    spelled = zip(map(as_cell, values), texts, strict=True)
    same = all(cell == text or cell == without_idle_zeros(text) for cell, text in spelled)
    return values if same else None


def without_idle_zeros(text: str) -> str:
    """As a value would be spelled: 9.90 is 9.9, and midnight is a date."""
    text = text.rstrip("0").removesuffix(".") if "." in text else text
    return text.removesuffix(" 00:00:00")
