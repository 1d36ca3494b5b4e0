"""A value as the text that a rule reads, and a rule's result as a value again."""

from __future__ import annotations

import datetime
import decimal
from collections.abc import Callable, Collection
from typing import Any

from . import _core

_EPOCH = datetime.datetime(1970, 1, 1)


def as_cell(value: Any) -> str:
    """None, NaN and pandas's NA are empty cells."""
    if isinstance(value, str):
        return value
    if isinstance(value, Collection):
        raise TypeError(f"a cell is one value, not a {type(value).__name__}; `fill` takes a frame")
    if type(value).__module__ == "numpy":
        return _numpy_cell(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return _core.spell_number(value)
    if isinstance(value, decimal.Decimal):
        return "" if value.is_nan() else format(value, "f")
    if isinstance(value, datetime.datetime):
        return _moment_cell(value)
    if isinstance(value, datetime.timedelta):
        return str(datetime.timedelta(value.days, value.seconds, value.microseconds))
    return str(value)


def _numpy_cell(value: Any) -> str:
    kind = value.dtype.kind
    if kind == "f":
        # By way of its own shortest digits, as a float32 has fewer than 15 that are true.
        return _core.spell_number(float(str(value)))
    return as_cell(value.astype(f"{kind}8[us]").item() if kind in "Mm" else value.item())


def _moment_cell(value: datetime.datetime) -> str:
    since = datetime.datetime(*value.timetuple()[:6]) - _EPOCH
    nanoseconds = 1000 * value.microsecond + getattr(value, "nanosecond", 0)
    text = _core.spell_timestamp(86400 * since.days + since.seconds, nanoseconds)
    if value.utcoffset() is None:
        return text
    zone = value.strftime("%z") if value.utcoffset() else "Z"
    return text + ("" if " " in text else " 00:00:00") + zone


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
