"""Fewest: state a puzzle's rules; get a provably shortest solution, or a proof that there is none.

The names in `__all__` are the public API. Every submodule is internal.
"""

import os

from .checking import Illegal, Solved, Unfinished, check
from .errors import FewestError, InputError, InternalError, ModelError
from .language.arrays import Array
from .language.expr import Expr
from .language.functions import all_of, any_of, count, greatest, if_else, implies, least
from .language.move import MoveBuilder
from .language.puzzle import Puzzle
from .language.state import State
from .language.table import Table
from .loading import load
from .options import require_between
from .progress import Status
from .results import Impossible, Interrupted, Result, Shortest, Undecided
from .rules.parts import Move
from .solving import solve
from .tracing import TraceEvent, trace

__version__ = "0.1.0"

__all__ = [
    "Array",
    "Expr",
    "FewestError",
    "Illegal",
    "Impossible",
    "InputError",
    "InternalError",
    "Interrupted",
    "ModelError",
    "Move",
    "MoveBuilder",
    "Puzzle",
    "Result",
    "Shortest",
    "Solved",
    "State",
    "Status",
    "Table",
    "TraceEvent",
    "Undecided",
    "Unfinished",
    "all_of",
    "any_of",
    "check",
    "count",
    "greatest",
    "if_else",
    "implies",
    "least",
    "load",
    "require_between",
    "solve",
    "trace",
]

# In a checkout, `models` and `runners` lie beside this package; once installed they lie inside it.
if not os.path.isdir(os.path.join(__path__[0], "runners")):
    __path__.append(os.path.dirname(__path__[0]))
