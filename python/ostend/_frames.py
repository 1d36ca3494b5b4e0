"""Frames of any library that Narwhals knows, to and from the engine's columns of text."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

import narwhals as nw
import pyarrow as pa
import pyarrow.compute as pc

from . import _core
from ._call import NoFitError, Outcome, Progress

_TEXT = pa.large_string()


def is_dask(frame: object) -> bool:
    return nw.dependencies.is_dask_dataframe(frame)


def wrap(native: object) -> nw.DataFrame[Any]:
    frame = nw.from_native(native, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        raise TypeError(f"expected a data frame in memory, not a {type(native).__name__}")
    return frame


def _to_arrow(series: nw.Series[Any]) -> Any:
    try:
        array = series.to_arrow()
        if not isinstance(getattr(array.type, "value_type", array.type), pa.ExtensionType):
            return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        pass
    # pandas alone can spell its periods and intervals, and objects that mix numbers and text.
    return pa.array(series.to_native().astype("string"))


def _as_text(array: Any) -> Any:
    """As people write the values: whole floats without an exponent, and dates without midnight."""
    plainer = []
    if pa.types.is_floating(array.type):
        array = pc.if_else(pc.is_nan(array), None, array)
        plainer = [pa.int64()]
    elif pa.types.is_timestamp(array.type) and array.type.tz is None:
        plainer = [pa.date32(), pa.timestamp("s")]
    for kind in plainer:
        plain = array.cast(kind, safe=False)
        if plain.cast(array.type, safe=False).equals(array):
            return plain.cast(_TEXT)
    text = array.cast(_TEXT)
    return text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text


def _for_engine(names: Sequence[str], texts: Sequence[Any], rows: int) -> _core.Frame:
    buffers = []
    for text in texts:
        whole = text.fill_null("") if text.null_count else text
        _, offsets, data = whole.buffers()
        buffers.append((memoryview(offsets)[8 * whole.offset :], memoryview(data or b"")))
    return _core.Frame(list(names), buffers, rows)


def _from_engine(buffers: tuple[memoryview, ...] | None, rows: int) -> Any:
    if buffers is None:
        return pa.nulls(rows, _TEXT)
    return pa.Array.from_buffers(_TEXT, rows, [pa.py_buffer(buffer) for buffer in buffers])


def _in_type_of(text: Any, series: nw.Series[Any]) -> Any:
    """Numbers, dates and booleans stay so, if every result reads back as it was written."""
    typed = series.dtype.is_numeric() or series.dtype.is_temporal() or series.dtype == nw.Boolean
    if typed and series.null_count() < len(series):
        with contextlib.suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            values = text.cast(_to_arrow(series).type)
            if _as_text(values).equals(text):
                return values
    return text


def _with_columns(frame: nw.DataFrame[Any], arrays: dict[str, Any]) -> Any:
    if not frame.implementation.is_pandas_like():
        added = nw.from_arrow(pa.table(arrays), backend=frame.implementation)
        return frame.with_columns(*added.iter_columns()).to_native()
    native, pandas = frame.to_native().copy(deep=False), nw.get_native_namespace(frame)
    strings = pandas.StringDtype("pyarrow", na_value=float("nan"))
    for name, array in arrays.items():
        if array.type == _TEXT:
            native[name] = strings.__from_arrow__(array)
        elif name not in native.columns:
            native[name] = array.to_numpy(zero_copy_only=False)
        else:
            # By way of NumPy, integers beside a null would turn into floats and lose digits.
            column = array.to_pandas(types_mapper=pandas.ArrowDtype)
            native[name] = column.astype(native[name].dtype).array
    return native


class Table:
    """The columns of a frame that the engine is to see, as text."""

    def __init__(self, frame: nw.DataFrame[Any], column: str, inputs: Sequence[str] | None) -> None:
        self.frame = frame
        if inputs is None:
            schema = frame.schema
            notes = [
                f"{name}_{note}" for name in schema for note in ("guess", "doubt", "confidence")
            ]
            inputs = [n for n, dtype in schema.items() if n not in notes and not dtype.is_nested()]
        self.names = [name for name in frame.columns if name in inputs or name == column]
        self.texts = [_as_text(_to_arrow(self.frame.get_column(name))) for name in self.names]
        self.engine = _for_engine([str(n) for n in self.names], self.texts, len(self.frame))

    def call(
        self,
        rule: _core.Rule | None,
        column: str,
        options: dict[str, str],
        *,
        apply: bool = True,
        guess: bool = False,
        settled: bool = False,
        confidence: bool = False,
    ) -> dict[str, Any]:
        with Progress() as progress:
            return _core.fill_frame(
                self.engine, rule, str(column), apply, guess, settled, confidence, options, progress
            )

    def filled(self, answer: dict[str, Any]) -> Any:
        """The frame with its column filled, and the guesses and doubts beside it."""
        written = [name for name in self.names if str(name).strip() == answer["column"]]
        column = written[0] if written else answer["column"]
        notes = [f"{column}_guess", f"{column}_doubt"]
        if sum(name in self.frame.columns for name in notes) == 1:
            raise _core.Error(f"the frame has a column of its own named {' or '.join(notes)}")
        values, *others = (_from_engine(each, len(self.frame)) for each in answer["columns"])
        if written:
            values = pc.coalesce(values, self.texts[self.names.index(column)])
            values = _in_type_of(values, self.frame.get_column(column))
        arrays = dict(zip([column, *notes], [values, *others], strict=True))
        if answer["confidences"] is not None:
            name = f"{column}_confidence"
            if name in self.frame.columns and notes[0] not in self.frame.columns:
                raise _core.Error(f"the frame has a column of its own named {name}")
            buffers = [None, pa.py_buffer(answer["confidences"])]
            chances = pa.Array.from_buffers(pa.float64(), len(self.frame), buffers)
            arrays[name] = pc.if_else(pc.is_nan(chances), None, chances)
        return _with_columns(self.frame, arrays)


def require_fit(answer: dict[str, Any], best: object) -> None:
    outcome = Outcome(**answer["outcome"])
    if outcome.status != "solved":
        raise NoFitError(outcome, best, [answer["obstacle"]] if answer["obstacle"] else [])


def settle(rule: _core.Rule, dask_frame: Any) -> _core.Rule:
    """A date in one partition can decide how all others are read, so this reads them all."""
    names = rule.columns()
    survey = _core.Survey(len(names))
    present = [name for name in names if name in dask_frame.columns]
    for partition in dask_frame[present].partitions:
        part = wrap(partition.compute())
        blank = pa.nulls(len(part), _TEXT)
        texts = [_as_text(_to_arrow(part[name])) if name in present else blank for name in names]
        survey.add(_for_engine(names, texts, len(part)))
    return survey.settle(rule)
