"""Grammars: of SyGuS files, and of your own types and functions."""

from __future__ import annotations

import typing
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from . import _core
from ._call import NoFitError, Outcome, Progress, Value, settings
from ._saved import Saved

Body = TypeVar("Body", bound=Callable[..., Any])


class Expression(Saved[_core.Expression]):
    """The answer to a SyGuS problem. Call it with bools, ints and strs; a bit-vector is an int."""

    @classmethod
    def parse(cls, notation: str) -> Expression:
        """Reads `define-fun`s. The last is the function, and may call the others."""
        return cls(_core.Expression.parse(notation, "the program"))

    @classmethod
    def _open(cls, text: str, file: str) -> Expression:
        return cls(_core.Expression.load(text, file))

    @property
    def size(self) -> int:
        return self._native.size()

    def __call__(self, *arguments: bool | int | str) -> bool | int | str:
        return self._native.apply(*arguments)


def learn_sygus(text: str, **options: Value) -> Expression:
    """Solves the SyGuS problem in the text, or raises `NoFitError`. `learn` takes a path."""
    with Progress() as progress:
        fields, native, notes = _core.learn_expression(text, settings(options), progress)
    outcome = Outcome(**fields)
    best = None if native is None else Expression(native, outcome)
    if best is None or outcome.status != "solved":
        raise NoFitError(outcome, best, notes)
    return best


class Function:
    """What a `Grammar` has learned. It prints as the calls that it makes."""

    def __init__(self, native: _core.ObjectTerm, parameters: int, outcome: Outcome) -> None:
        self._native, self._parameters, self.outcome = native, parameters, outcome

    @property
    def size(self) -> int:
        return self._native.size()

    def __call__(self, *arguments: Any) -> Any:
        if len(arguments) != self._parameters:
            raise TypeError(f"it takes {self._parameters} arguments, not {len(arguments)}")
        return self._native.apply(*arguments)

    def __str__(self) -> str:
        return self._native.notation()

    def __repr__(self) -> str:
        return f"<ostend.Function {self}>"


class Grammar:
    """The functions from `inputs` to `output` that your functions and constants compose into.

    A type is any hashable label, such as `list[int]`. It only says what may be passed to what.
    A function must not change its arguments. It has no result where it raises an ArithmeticError,
    a LookupError or a ValueError; any other exception ends the search.
    """

    def __init__(self, inputs: Mapping[str, Hashable], output: Hashable) -> None:
        self._types: dict[Hashable, int] = {}
        self._inputs = [(name, self._number(label)) for name, label in inputs.items()]
        self._output = self._number(output)
        self._functions: list[tuple[str, list[int], int, Any, int, Any]] = []

    def constant(
        self, value: Any, label: Hashable = None, *, name: str | None = None, cost: int = 1
    ) -> None:
        """Adds a value, of its own class unless a type is given. It may be a function."""
        name = name or getattr(value, "__name__", None) or repr(value)
        own_class: Any = type(value)
        self._add(name, [], own_class if label is None else label, lambda: value, cost, None)

    def function(
        self,
        body: Body,
        takes: Sequence[Hashable] | None = None,
        gives: Hashable = None,
        *,
        name: str | None = None,
        cost: int = 1,
        inverse: Callable[..., Any] | None = None,
    ) -> Body:
        """Adds a function, with the types of its annotations unless they are given.

        An `inverse` lets the search work backwards. It takes a result, and the first argument if
        there are two, and returns a last argument that gives that result.
        """
        name = name or body.__name__
        if takes is None or gives is None:
            import inspect  # Slow to import, and seldom needed.

            try:
                hints = typing.get_type_hints(body)
                if takes is None:
                    takes = [hints[parameter] for parameter in inspect.signature(body).parameters]
                gives = hints["return"] if gives is None else gives
            except (KeyError, NameError, TypeError, ValueError):
                raise _core.Error(f"annotate {name!r}, or say what it takes and gives") from None
        self._add(name, takes, gives, body, cost, inverse)
        return body

    def branch(self, label: Hashable, *, cost: int = 1) -> None:
        """Adds `if(condition, a, b)` for values of a type. The condition is of the type `bool`."""
        self._add("if", [bool, label, label], label, None, cost, None)

    def learn(
        self,
        examples: Iterable[Any],
        oracle: Callable[..., Any] | None = None,
        **options: Value,
    ) -> Function:
        """Finds a function that fits pairs of input and output, or raises `NoFitError`.

        With an `oracle`, the examples are inputs alone, and the status is "tested" at best.
        Several inputs are a tuple.
        """
        pairs = []
        for example in examples:
            given, output = (example, None) if oracle else example
            inputs = (given,) if len(self._inputs) == 1 else tuple(given)
            pairs.append((inputs, oracle(*inputs) if oracle else output))
        with Progress() as progress:
            fields, native, notes = _core.learn_function(
                len(self._types),
                self._inputs,
                self._output,
                self._functions,
                pairs,
                oracle is not None,
                settings(options),
                progress,
            )
        outcome = Outcome(**fields)
        best = None if native is None else Function(native, len(self._inputs), outcome)
        if best is None or outcome.status not in ("solved", "tested"):
            raise NoFitError(outcome, best, notes)
        return best

    def _number(self, label: Hashable) -> int:
        return self._types.setdefault(label, len(self._types))

    def _add(
        self,
        name: str,
        takes: Sequence[Hashable],
        gives: Hashable,
        body: Callable[..., Any] | None,
        cost: int,
        inverse: Callable[..., Any] | None,
    ) -> None:
        parameters = [self._number(label) for label in takes]
        self._functions.append((name, parameters, self._number(gives), body, max(cost, 0), inverse))
