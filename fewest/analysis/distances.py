"""Lists states in order of their distance from the start, which is the least cost of reaching them."""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..rules.interpreter import Interpreter, Step
from ..rules.parts import Values


class Visit(NamedTuple):
    state: Values
    distance: int
    is_goal: bool
    steps: list[Step]  # its legal moves; none from a goal, where a plan ends


def visits(
    interpreter: Interpreter, tick: Callable[[], None], wanted: Callable[[Values, int], bool] | None = None
) -> Iterator[Visit]:
    """Each state once, nearest first. A state is passed over at any distance at which `wanted` refuses it."""
    start = interpreter.rules.start
    best, waiting, distances = {start: 0}, {0: [start]}, [0]
    while distances:
        distance = heapq.heappop(distances)
        # Free moves add to this list while it is being read.
        for state in waiting[distance]:
            if best[state] < distance:
                continue
            tick()
            is_goal = interpreter.unmet_goal(state) is None
            steps = [] if is_goal else list(interpreter.successors(state))
            for _, after, cost in steps:
                there = distance + cost
                if there < best.get(after, there + 1) and (wanted is None or wanted(after, there)):
                    best[after] = there
                    if there not in waiting:
                        heapq.heappush(distances, there)
                    waiting.setdefault(there, []).append(after)
            yield Visit(state, distance, is_goal, steps)
        del waiting[distance]
