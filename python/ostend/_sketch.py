"""TerpreT sketches."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from . import _core
from ._call import NoFitError, Outcome, Progress, Value, settings
from ._saved import Path, Saved

Json = Mapping[str, Any] | Sequence[Mapping[str, Any]]


def _to_json(value: object) -> str:
    import json

    return json.dumps(value, default=lambda array: array.tolist())


class Least(NamedTuple):
    """The least value of a hyper for which an answer was found."""

    name: str
    value: int
    proved: bool
    """Whether the value below is proved to have no answer."""


class Wrong(NamedTuple):
    """The examples that an answer gives up."""

    indices: list[int]
    """In the batch that was solved, from 0."""
    fewest: bool
    """Whether it is proved that no answer gives up fewer."""


class Solution(Saved[_core.SketchProgram]):
    """A sketch with a value for each `Param`."""

    def __init__(self, native: _core.SketchProgram, outcome: Outcome | None = None) -> None:
        super().__init__(native, outcome)
        self.scores: dict[str, tuple[int, int]] = {}
        """For each batch of the data, the instances that it gets right and their number."""
        self.others: list[Solution] = []
        """Other answers, if more than one was asked for."""
        self.least: Least | None = None
        """With `minimize`."""
        self.wrong: Wrong | None = None
        """With `errors`."""

    @classmethod
    def _open(cls, text: str, file: str) -> Solution:
        return cls(_core.SketchProgram.load(text, file))

    @property
    def params(self) -> dict[str, int]:
        """By flat name, such as `gate_0`."""
        return self._native.params()

    @property
    def unread(self) -> list[str]:
        """The `Param`s that no example reads, so that any value would do."""
        return self._native.unread()

    def __call__(self, /, **inputs: int | Sequence[int | None] | None) -> dict[str, int | None]:
        """The outputs by flat name. Raises `Error` if the program fails on these inputs."""
        outputs, remarks = self._native.run(_to_json(inputs))
        for remark in remarks:
            warnings.warn(remark, stacklevel=2)
        if outputs is None:
            raise _core.Error("the program reads an unset cell or leaves a range on these inputs")
        return outputs


def _source(value: Path | Json | None, name: str) -> tuple[str | None, str] | None:
    if value is None:
        return None
    if isinstance(value, str | os.PathLike):
        return None, os.fspath(value)
    return _to_json(value), name


def _solution(answer: dict[str, Any]) -> Solution:
    outcome = Outcome(**answer["outcome"])
    found = [Solution(native, outcome) for native in answer["programs"]]
    if outcome.status != "solved":
        raise NoFitError(outcome, found[0] if found else None)
    first = found[0]
    first.scores, first.others = answer["scores"], found[1:]
    first.least = Least(*answer["least"]) if "least" in answer else None
    first.wrong = Wrong(*answer["wrong"]) if "wrong" in answer else None
    return first


def solve(
    model: Path,
    data: Path | Json | None = None,
    hypers: Path | Json | None = None,
    *,
    batch: str = "",
    hyper: Mapping[str, int] | None = None,
    solutions: int = 1,
    errors: int = 0,
    minimize: str = "",
    on_smaller: Callable[[Solution], object] | None = None,
    **options: Value,
) -> Solution:
    """Fills the holes of a sketch, or raises `NoFitError`.

    `model` is a path, or the model's text if it has several lines. `data` and `hypers` are paths,
    or what those JSON files would hold. `hyper` sets single hypers. An answer may get `errors`
    examples wrong. `minimize` names a hyper to lower for as long as there is an answer, and
    `on_smaller` gets each of those answers as it is found.
    """
    if errors < 0:
        raise _core.Error("errors cannot be negative")

    def show(answer: dict[str, Any]) -> None:
        if on_smaller is not None:
            on_smaller(_solution(answer))

    path = os.fspath(model)
    source = (path, "the model") if "\n" in path else (None, path)
    files = source, _source(data, "the data"), _source(hypers, "the hypers")
    with Progress() as progress:
        request = *files, batch, dict(hyper or {}), solutions, errors, minimize, show
        answer = _core.solve(*request, settings(options), progress)
    for warning in answer["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return _solution(answer)
