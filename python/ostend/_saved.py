"""What rules, token programs, solved sketches and expressions have in common."""

from __future__ import annotations

import os
from typing import Any, Generic, TypeVar

from . import _core
from ._call import Outcome

Path = str | os.PathLike[str]
Native = TypeVar("Native", _core.Rule, _core.Program, _core.SketchProgram, _core.Expression)


class Saved(Generic[Native]):
    """It prints as its notation, and saves and pickles in the format of the command's `--save`."""

    def __init__(self, native: Native, outcome: Outcome | None = None) -> None:
        self._native: Native = native
        self.outcome = outcome
        """How the search that found it ended; None once it has been saved and loaded."""

    @classmethod
    def _open(cls, text: str, file: str) -> Any:
        raise NotImplementedError

    def save(self, path: Path) -> None:
        """Writes it whole or not at all. `ostend.load` and `ostend run` read the file."""
        _core.write_file(os.fspath(path), self._native.save())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._open, (self._native.save(), "the pickle")

    def __str__(self) -> str:
        return self._native.notation()

    def __repr__(self) -> str:
        return f"<ostend.{type(self).__name__} {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Saved) and self._native.save() == other._native.save()

    def __hash__(self) -> int:
        return hash(self._native.save())

    def _repr_html_(self) -> str:
        import html

        return f"<b>{type(self).__name__}</b><pre>{html.escape(str(self))}</pre>"
