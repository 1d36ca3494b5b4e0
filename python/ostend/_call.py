"""What every call into the engine shares: options, progress, and how it ended."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from . import _core

Value = str | int | float | bool

_SECONDS_BEFORE_A_BAR = 1.0


class Option(NamedTuple):
    """A row of the option table."""

    name: str
    default: str
    takes: str
    help: str


def options() -> list[Option]:
    """Every option that `learn`, `fill`, `solve` and `compare` take as a keyword."""
    return [Option(name.replace(".", "_"), *rest) for name, *rest in _core.option_table()]


_DOTTED = {name.replace(".", "_"): name for name, *_ in _core.option_table()}


def option_name(keyword: str) -> str:
    return _DOTTED.get(keyword, keyword)


def settings(keywords: Mapping[str, Value]) -> dict[str, str]:
    return {option_name(keyword): str(value) for keyword, value in keywords.items()}


def listed(values: Any) -> list[Any]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return list(values) if several else [values]


def reading(
    domain: str | None, column: str | None, inputs: Sequence[str] | None, keywords: dict[str, Any]
) -> dict[str, Any]:
    """How to read files of examples. It takes the keywords about tables out of the others."""
    return {
        "domain": domain or "",
        "column": "" if column is None else column,
        "inputs": listed(inputs or ()),
        "delimiter": keywords.pop("delimiter", ""),
        "header_row": keywords.pop("header_row", None),
        "encoding": keywords.pop("encoding", ""),
        "sheet": keywords.pop("sheet", ""),
        "missing": keywords.pop("missing", ""),
        "references": [],
    }


class Outcome(NamedTuple):
    """How a search ended: `status` is solved, tested, limit or impossible; `stop` says why."""

    status: str
    stop: str
    search: str
    seed: int
    seconds: float
    evaluations: int


class NoFitError(_core.Error):
    """No program fits the examples. `best` is the best one so far, or None."""

    def __init__(self, outcome: Outcome, best: Any, notes: Sequence[str] = ()) -> None:
        super().__init__(outcome, best, notes)
        self.outcome, self.best, self.notes = outcome, best, list(notes)

    def __str__(self) -> str:
        if self.outcome.status == "tested":
            verdict = "no program was proved"
        elif self.outcome.status == "impossible":
            verdict = "no program can fit the examples"
        elif self.outcome.stop in ("time", "evaluations", "memory"):
            verdict = f"no program that fits was found within the limit on {self.outcome.stop}"
        else:
            verdict = "no program that fits was found"
        return "\n".join([verdict, *self.notes])


class Progress:
    """A progress bar, in a terminal or a notebook, for work that turns out to be long."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Progress:
        self._start = time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None

    def __call__(self, text: str, share: float | None) -> None:
        if time.monotonic() - self._start < _SECONDS_BEFORE_A_BAR:
            return
        if self._bar is None:
            from tqdm.auto import tqdm

            # None hides the bar where the stream is no terminal, which a notebook's is not.
            hidden = False if "ipykernel" in sys.modules else None
            self._bar = tqdm(total=100, leave=False, disable=hidden)
        bar = "{percentage:3.0f}%|{bar}| " if share is not None else ""
        self._bar.bar_format = bar + "{desc} [{elapsed}]"
        self._bar.n = 100 * (share or 0)
        self._bar.set_description_str(text)
