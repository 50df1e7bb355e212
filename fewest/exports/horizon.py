"""A short look at the reachable states, for the targets that must be told how many moves to allow."""

from collections.abc import Callable
from typing import NamedTuple

from ..analysis.exploration import Exploration
from ..rules.interpreter import Interpreter
from ..rules.parts import Rules

_MOST_WORK = 6_000_000  # a few seconds; counted in work, so that the same rules always give the same program


class Horizon(NamedTuple):
    """`enough` is the length of a plan of least cost. It is None if the puzzle is `impossible`, or too large to say."""

    enough: int | None
    impossible: bool = False


def find_horizon(rules: Rules, tick: Callable[[], None]) -> Horizon:
    exploration = Exploration(Interpreter(rules))
    while exploration.lower_bound < exploration.goal_cost:
        if exploration.work > _MOST_WORK:
            return Horizon(None)
        tick()
        exploration.expand()
    if exploration.goal is None:
        return Horizon(None, impossible=True)
    return Horizon(len(exploration.moves_to(exploration.goal)))
