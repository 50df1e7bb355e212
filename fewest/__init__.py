"""Fewest: state a puzzle's rules; get a provably shortest solution, or a proof that there is none.

The names in `__all__` are the public API. Every submodule is internal.
"""

import os

from .board import DIRECTIONS, Board, Cell
from .certificates import Accepted, Rejected, certify, verify
from .checking import Illegal, Solved, Unfinished, check
from .errors import FewestError, InputError, InternalError, LimitError, ModelError
from .exports import export
from .formats.blocks import read_blocks
from .formats.boards import read_board, read_tiles
from .formats.rush_hour import read_rush_hour
from .formats.sokoban import SokobanLevel, read_sokoban
from .language.arrays import Array
from .language.expr import Expr
from .language.functions import all_of, any_of, count, greatest, if_else, implies, least
from .language.move import MoveBuilder
from .language.puzzle import Puzzle
from .language.state import State
from .language.table import Table
from .loading import load
from .options import require_between, require_length
from .plans import all_plans, count_plans
from .progress import Status
from .results import Impossible, Interrupted, Result, Shortest, Undecided
from .rules.parts import Move
from .scaffold import new_model
from .solving import solve
from .tracing import TraceEvent, trace

__version__ = "0.1.0"

__all__ = [
    "DIRECTIONS",
    "Accepted",
    "Array",
    "Board",
    "Cell",
    "Expr",
    "FewestError",
    "Illegal",
    "Impossible",
    "InputError",
    "InternalError",
    "Interrupted",
    "LimitError",
    "ModelError",
    "Move",
    "MoveBuilder",
    "Puzzle",
    "Rejected",
    "Result",
    "Shortest",
    "SokobanLevel",
    "Solved",
    "State",
    "Status",
    "Table",
    "TraceEvent",
    "Undecided",
    "Unfinished",
    "all_of",
    "all_plans",
    "any_of",
    "certify",
    "check",
    "count",
    "count_plans",
    "export",
    "greatest",
    "if_else",
    "implies",
    "least",
    "load",
    "new_model",
    "read_blocks",
    "read_board",
    "read_rush_hour",
    "read_sokoban",
    "read_tiles",
    "require_between",
    "require_length",
    "solve",
    "trace",
    "verify",
]

# In a checkout, `models` and `runners` lie beside this package; once installed they lie inside it.
if not os.path.isdir(os.path.join(__path__[0], "runners")):
    __path__.append(os.path.dirname(__path__[0]))
