"""Frames of any library that Narwhals knows, to and from the engine's columns of text."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Sequence
from typing import Any

import narwhals as nw
import pyarrow as pa
import pyarrow.compute as pc

from . import _core
from ._cells import as_cell, from_cells, has_times, timed_columns

_TEXT = pa.large_string()
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_DATE_LENGTH = len("2024-03-14")
_NOTES = ("guess", "doubt", "confidence")


def is_dask(frame: object) -> bool:
    return nw.dependencies.is_dask_dataframe(frame)


def wrap(native: object) -> nw.DataFrame[Any]:
    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        raise TypeError(f"expected a data frame in memory, not a {type(native).__name__}")
    return frame


def _holds_objects(series: nw.Series[Any]) -> bool:
    """Arrow would guess one type for them all, and so spell each by its neighbours."""
    if series.implementation.is_pandas_like():
        return str(series.to_native().dtype).startswith(("object", "period", "interval"))
    return series.dtype == nw.Object


def _to_arrow(series: nw.Series[Any]) -> Any:
    array = series.to_arrow()
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _spell_each(values: Sequence[object], timed: bool) -> Any:
    with contextlib.suppress(pa.ArrowException):
        if isinstance(next((value for value in values if value is not None), ""), str):
            return pa.array(values, _TEXT, from_pandas=True)
    return pa.array([None if value is None else as_cell(value, timed) for value in values], _TEXT)


def _is_rare(kind: Any) -> bool:
    """Whether its values are spelled one by one, as Python's objects."""
    types = pa.types
    temporal = types.is_temporal(kind) and not types.is_date(kind)
    nested = types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType)
    return bool(temporal or nested or types.is_decimal(kind))


def _spell_array(array: Any, timed: bool = False) -> Any:
    kind, types, count = array.type, pa.types, len(array)
    if types.is_dictionary(kind):
        return _spell_array(array.dictionary, timed).take(array.indices)
    if types.is_floating(kind):
        numbers = (array if kind == pa.float64() else array.cast(_TEXT)).cast(pa.float64())
        spelled = _core.spell_numbers(_values(numbers), count)
    elif types.is_timestamp(kind) and kind.tz is None:
        spelled = _core.spell_timestamps(_values(array), count, _TICKS_PER_SECOND[kind.unit], timed)
    elif types.is_duration(kind) or types.is_time64(kind):
        spelled = _core.spell_durations(_values(array), count, _TICKS_PER_SECOND[kind.unit])
    elif _is_rare(kind):
        return _spell_each(array.to_pylist(), timed)
    else:
        return array.cast(_TEXT)
    return pc.if_else(pc.is_null(array, nan_is_null=True), None, _from_engine(spelled, count))


def _values(array: Any) -> memoryview:
    return memoryview(array.buffers()[1] or b"")[8 * array.offset :]


def spell(series: nw.Series[Any], timed: bool = False) -> Any:
    """Raises a TypeError for a column of lists or the like."""
    if _holds_objects(series):
        return _spell_each(series.to_list(), timed)
    try:
        array = _to_arrow(series)
        if not isinstance(getattr(array.type, "value_type", None), pa.BaseExtensionType):
            return _spell_array(array, timed)
    except pa.ArrowException:
        pass
    return _spell_each(series.to_list(), timed)


def _are_dates(texts: Any) -> Any:
    """Which of the spelled timestamps have no time."""
    return pc.equal(pc.binary_length(texts), _DATE_LENGTH).fill_null(False)


def _with_timed_midnights(series: nw.Series[Any], texts: Any) -> Any:
    dates = _are_dates(texts)
    rows = pc.indices_nonzero(dates).to_pylist()
    return pc.replace_with_mask(texts, dates, spell(series[rows], timed=True)) if rows else texts


def plain_name(name: object) -> str:
    return str(name).strip().casefold()


def for_engine(names: Sequence[object], texts: Sequence[Any], rows: int) -> _core.Frame:
    buffers = []
    for text in texts:
        whole = text.fill_null("") if text.null_count else text
        buffers.append((_values(whole), memoryview(whole.buffers()[2] or b"")))
    return _core.Frame([str(name) for name in names], buffers, rows)


def _from_engine(buffers: tuple[memoryview, ...] | None, rows: int) -> Any:
    if buffers is None:
        return pa.nulls(rows, _TEXT)
    return pa.Array.from_buffers(_TEXT, rows, [pa.py_buffer(buffer) for buffer in buffers])


def _merge_typed(results: Any, series: nw.Series[Any]) -> Any | None:
    """Numbers, dates and booleans stay so, if every result reads back as it was written."""
    typed = series.dtype.is_numeric() or series.dtype.is_temporal() or series.dtype == nw.Boolean
    if not typed or series.null_count() == len(series):
        return None
    with contextlib.suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        old = _to_arrow(series)
        values = results.cast(old.type)
        spelled = _spell_array(values)
        idle_zeros = r"( 00:00:00(\.0*)?|\.0*|(\.\d*?)0*)$"
        plain = [pc.replace_substring_regex(x, idle_zeros, r"\3") for x in (spelled, results)]
        if spelled.equals(results) or plain[0].equals(plain[1]):
            return pc.coalesce(values, old)
    return None


def _merge_objects(results: Any, series: nw.Series[Any]) -> list[object]:
    cells = series.to_list()
    kinds = {type(cell) for cell in cells if as_cell(cell).strip()}
    texts = results.drop_null().to_pylist()
    values = (from_cells(texts, kinds.pop()) if len(kinds) == 1 else None) or texts
    for index, value in zip(
        pc.indices_nonzero(results.is_valid()).to_pylist(), values, strict=True
    ):
        cells[index] = value
    return cells


def _pandas_strings(pandas: Any, array: Any) -> Any:
    try:
        strings = pandas.StringDtype("pyarrow", na_value=float("nan"))
    except TypeError:  # Before 2.3, pandas holds text as objects.
        return array.to_numpy(zero_copy_only=False)
    return strings.__from_arrow__(array)


def _with_columns(frame: nw.DataFrame[Any], arrays: dict[Any, Any]) -> Any:
    if not frame.implementation.is_pandas_like():
        backend = frame.implementation
        added = [
            nw.new_series(name, array, nw.Object, backend=backend)
            if isinstance(array, list)
            else nw.from_arrow(pa.table({name: array}), backend=backend)[name]
            for name, array in arrays.items()
        ]
        return frame.with_columns(*added).to_native()
    native, pandas = frame.to_native().copy(deep=False), nw.get_native_namespace(frame)
    for name, array in arrays.items():
        if isinstance(array, list):
            native[name] = pandas.Series(array, index=native.index, dtype=object)
        elif array.type == _TEXT:
            native[name] = _pandas_strings(pandas, array)
        elif name not in native.columns:
            native[name] = array.to_numpy(zero_copy_only=False)
        else:
            # By way of NumPy, integers beside a null would turn into floats and lose digits.
            column = array.to_pandas(types_mapper=pandas.ArrowDtype)
            native[name] = column.astype(native[name].dtype).array
    return native


def _has_our_notes(frame: nw.DataFrame[Any], column: object) -> bool:
    """Whether COLUMN_guess and COLUMN_doubt are as an earlier call left them."""
    names = [f"{column}_{note}" for note in _NOTES[:2]]
    if not all(name in frame.columns for name in names):
        return False
    guesses, doubts = (spell(frame.get_column(name)).fill_null("") for name in names)
    causes = pa.array(["", "mismatch", "heading", "totals", *_core.doubts()], _TEXT)
    stray = pc.and_(pc.equal(doubts, ""), pc.not_equal(guesses, ""))
    return not pc.any(pc.or_(stray, pc.invert(pc.is_in(doubts, causes)))).as_py()


class Table:
    """The columns of a frame that the engine is to see, as text."""

    def __init__(
        self,
        native: object,
        needed: Collection[object],
        wanted: Any = None,
        rules: Sequence[_core.Rule] = (),
    ) -> None:
        """Of the other columns it takes those that `wanted` accepts and that hold single values."""
        self.frame = frame = wrap(native)
        ours = [name for name in frame.columns if _has_our_notes(frame, name)]
        notes = {f"{name}_{note}" for name in ours for note in _NOTES}
        self.texts: dict[Any, Any] = {}
        for name in frame.columns:
            if name in needed:
                self.texts[name] = spell(frame.get_column(name))
            elif name not in notes and (wanted is None or wanted(name)):
                with contextlib.suppress(TypeError):
                    self.texts[name] = spell(frame.get_column(name))
        self.timed = {name for name in self.texts if self._is_timed(name, rules)}
        """The columns in which midnight is a time of day, and not a date."""
        for name in self.timed:
            self.texts[name] = _with_timed_midnights(frame.get_column(name), self.texts[name])
        self.engine = for_engine(list(self.texts), list(self.texts.values()), len(frame))

    def _is_timed(self, name: Any, rules: Sequence[_core.Rule]) -> bool:
        """A rule that reads the column is asked, as a part of a table may have only midnights."""
        series, texts = self.frame.get_column(name), self.texts[name]
        if series.dtype not in (nw.Datetime, nw.Object, nw.Categorical):
            return False
        row = pc.index(_are_dates(texts), True).as_py()
        own = {plain_name(other): other for other in self.texts}
        for rule in rules if row >= 0 else ():
            names = {column: own.get(plain_name(column)) for column in rule.columns()}
            if name in names.values() and not rule.reads_earlier_rows():
                found = {column: other for column, other in names.items() if other is not None}
                values = {c: self.frame.get_column(other)[row] for c, other in found.items()}
                with contextlib.suppress(_core.Error):  # It lacks a column or a table as yet.
                    return any(found[column] == name for column in timed_columns(rule, values))
        longer = pc.index(pc.greater(pc.binary_length(texts), _DATE_LENGTH), True).as_py()
        return longer >= 0 and has_times([series[longer]])

    def own_name(self, column: str) -> Any:
        return next((name for name in self.texts if str(name).strip() == column), column)

    def filled(self, columns: Sequence[str], collected: Sequence[Any], *, notes: bool) -> Any:
        """The frame with its columns filled, and with `notes` their doubts beside them."""
        arrays: dict[Any, Any] = {}
        for column, (*buffers, confidences) in zip(columns, collected, strict=True):
            name = self.own_name(column)
            results, *others = (_from_engine(each, len(self.frame)) for each in buffers)
            arrays[name] = self._merged(name, results) if name in self.texts else results
            if confidences is not None:
                chances = [None, pa.py_buffer(confidences)]
                array = pa.Array.from_buffers(pa.float64(), len(self.frame), chances)
                others.append(pc.if_else(pc.is_nan(array), None, array))
            for note, array in zip(_NOTES if notes else (), others, strict=False):
                if f"{name}_{note}" in self.frame.columns and not _has_our_notes(self.frame, name):
                    raise _core.Error(f"the frame has a column of its own named {name}_{note}")
                arrays[f"{name}_{note}"] = array
        return _with_columns(self.frame, arrays)

    def _merged(self, name: Any, results: Any) -> Any:
        series = self.frame.get_column(name)
        if _holds_objects(series) and series.dtype != nw.String:
            return _merge_objects(results, series)
        typed = _merge_typed(results, series)
        return pc.coalesce(results, self.texts[name]) if typed is None else typed


def settle(rule: _core.Rule, dask_frame: Any) -> _core.Rule:
    """A date in one partition can decide how all others are read, so this reads them all."""
    names = rule.columns()
    survey = _core.Survey(rule)
    own = {plain_name(name): name for name in dask_frame.columns}
    found = [name if name in dask_frame.columns else own.get(name.casefold()) for name in names]
    for partition in dask_frame[[name for name in found if name is not None]].partitions:
        part = wrap(partition.compute())
        blank = pa.nulls(len(part), _TEXT)
        texts = [blank if name is None else spell(part.get_column(name)) for name in found]
        survey.add(for_engine(names, texts, len(part)))
    return survey.settle()
