"""TerpreT sketches."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from . import _core
from ._call import NoFitError, Outcome, Progress, Value, settings
from ._saved import Path, Saved

Json = Mapping[str, Any] | Sequence[Mapping[str, Any]]


def _to_json(value: object) -> str:
    return json.dumps(value, default=lambda array: array.tolist())


class Solution(Saved[_core.SketchProgram]):
    """A sketch with a value for each `Param`."""

    def __init__(self, native: _core.SketchProgram, outcome: Outcome | None = None) -> None:
        super().__init__(native, outcome)
        self.scores: dict[str, tuple[int, int]] = {}
        """For each batch of the data, the instances that it gets right and their number."""
        self.others: list[Solution] = []
        """Other answers, if more than one was asked for."""

    @classmethod
    def _open(cls, text: str, file: str) -> Solution:
        return cls(_core.SketchProgram.load(text, file))

    @property
    def params(self) -> dict[str, int]:
        """By flat name, such as `gate_0`."""
        return self._native.params()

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


def solve(
    model: Path,
    data: Path | Json | None = None,
    hypers: Path | Json | None = None,
    *,
    batch: str = "",
    solutions: int = 1,
    **options: Value,
) -> Solution:
    """Fills the holes of a sketch, or raises `NoFitError`.

    `model` is a path, or the model's text if it has several lines. `data` and `hypers` are paths,
    or what those JSON files would hold.
    """
    path = os.fspath(model)
    source = (path, "the model") if "\n" in path else (None, path)
    files = source, _source(data, "the data"), _source(hypers, "the hypers")
    with Progress() as progress:
        answer = _core.solve(*files, batch, solutions, settings(options), progress)
    for warning in answer["warnings"]:
        warnings.warn(warning, stacklevel=2)
    outcome = Outcome(**answer["outcome"])
    found = [Solution(native, outcome) for native in answer["programs"]]
    if outcome.status != "solved":
        raise NoFitError(outcome, found[0] if found else None)
    found[0].scores, found[0].others = answer["scores"], found[1:]
    return found[0]
