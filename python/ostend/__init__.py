"""Finds programs from examples.

>>> import ostend
>>> rule = ostend.learn([("Ada Lovelace", "Lovelace, A."), ("Alan Turing", "Turing, A.")])
>>> rule("Grace Hopper")
'Hopper, G.'

Every function that searches takes the options of `ostend.options()` as keywords, with an
underscore for the dot: `time=0.5, search="metropolis", metropolis_alpha=1.2`.
"""

from typing import TYPE_CHECKING

from ._call import NoFitError, Option, Outcome, options
from ._core import Error
from ._core import version as __version__
from ._grammar import Expression, Function, Grammar, learn_sygus
from ._learn import fill, learn, load
from ._rule import Code, Coverage, Explanation, Rule, Rules
from ._session import Question, Report, Session
from ._sketch import Least, Solution, Wrong, solve
from ._tokens import Domain, Program

if TYPE_CHECKING:
    from ._compare import compare
else:

    def __getattr__(name):
        """`compare` comes on demand, as what it imports takes as long as all the rest."""
        if name != "compare":
            raise AttributeError(f"module 'ostend' has no attribute {name!r}")
        from ._compare import compare

        return compare


__all__ = [
    "Code",
    "Coverage",
    "Domain",
    "Error",
    "Explanation",
    "Expression",
    "Function",
    "Grammar",
    "Least",
    "NoFitError",
    "Option",
    "Outcome",
    "Program",
    "Question",
    "Report",
    "Rule",
    "Rules",
    "Session",
    "Solution",
    "Wrong",
    "__version__",
    "compare",
    "fill",
    "learn",
    "learn_sygus",
    "load",
    "options",
    "solve",
]
