"""`export`: a puzzle's rules as a standalone program for another tool."""

from importlib import import_module

from ..errors import InputError, did_you_mean
from ..language.puzzle import Puzzle, draft_of
from ..progress import Progress, limits_as_errors
from ..solving import checked_rules

# Each target's module, imported only when it is needed. Its `program(rules, tick)` gives the text.
TARGETS = {
    "prolog": "fewest.exports.prolog",
    "asp": "fewest.exports.asp",
    "cpsat": "fewest.exports.cpsat",
}


def export(puzzle: Puzzle, to: str, *, time_limit: float | None = None, memory_limit: int | None = None) -> str:
    """The text of a program that prints a shortest plan. `to` is "prolog", "asp" or "cpsat". Save it as UTF-8.

    Raises `InputError` for rules that the target cannot express, and `LimitError` on reaching a limit.
    """
    draft = draft_of(puzzle)
    if not isinstance(to, str) or to not in TARGETS:
        hint = did_you_mean(str(to), TARGETS)
        raise InputError(f"there is no target {to!r}.{hint} The targets are {', '.join(TARGETS)}.")
    tick = Progress(None, time_limit, memory_limit).tick
    with limits_as_errors("nothing was exported"):
        text: str = import_module(TARGETS[to]).program(checked_rules(draft, tick), tick)
    return text
