"""Token programs, and domains written in Python."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from . import _core
from ._call import NoFitError, Outcome, Progress, Value, settings
from ._saved import Path, Saved

_RESERVED = ("If", "LoopWhile")


class Program(Saved[_core.Program]):
    """A program of actions, `If` and `LoopWhile`."""

    def __init__(
        self, native: _core.Program, outcome: Outcome | None = None, domain: Domain | None = None
    ) -> None:
        super().__init__(native, outcome)
        self._domain = domain

    @classmethod
    def _open(cls, text: str, file: str, domain: Domain | None = None) -> Program:
        native = domain._native.load(text, file) if domain else _core.Program.load(text, file)
        return cls(native, domain=domain)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._open, (self._native.save(), "the pickle", self._domain)

    def __call__(self, start: Any) -> Any:
        """The state in which it ends. Raises `Error` if it fails.

        A state is a string in the string domain, and a term `w(...)` for a robot or a picture.
        """
        if self._domain:
            return self._domain._native.run(self._native, start)
        if not isinstance(start, str):
            raise TypeError("a state is a str: the text itself, or a term such as 'w(1,1,2,2,0,4)'")
        return self._native.run(start)


class Domain:
    """A token domain of your own, on which every search runs.

    States are hashable values. An action takes a state and returns the next, or None if it cannot
    be done. `cost(state, goal)` is zero only where the state is right. `per_token` is about how
    much of that cost one token of a good program removes. The functions must be pure: each is
    called once for a state, and its answer is remembered. The search runs on one thread.
    """

    def __init__(
        self,
        name: str,
        *,
        actions: Mapping[str, Callable[[Any], Hashable | None]],
        conditions: Mapping[str, Callable[[Any], object]] | None = None,
        cost: Callable[[Any, Any], float],
        per_token: float = 0.1,
    ) -> None:
        self._parts = (name, dict(actions), dict(conditions or {}), cost, per_token)
        for word in (*actions, *(conditions or ())):
            if not (word.isascii() and word.isidentifier()) or word in _RESERVED:
                raise _core.Error(f"{word!r} cannot name a token: use letters, digits and _")

    @property
    def _native(self) -> _core.Domain:
        # Made for each use, since the garbage collector cannot see the functions that it holds.
        return _core.Domain(*self._parts)

    def learn(self, examples: Iterable[tuple[Hashable, object]], **options: Value) -> Program:
        """Finds a program that takes each start to its goal, or raises `NoFitError`."""
        with Progress() as progress:
            fields, native, notes = self._native.learn(list(examples), settings(options), progress)
        program = Program(native, outcome := Outcome(**fields), self)
        if outcome.status != "solved":
            raise NoFitError(outcome, program, notes)
        return program

    def load(self, path: Path) -> Program:
        """Reads a program of this domain that `Program.save` wrote."""
        return Program._open(_core.read_program(os.fspath(path)), os.fspath(path), self)

    def __repr__(self) -> str:
        return f"<ostend.Domain {self._parts[0]}>"
