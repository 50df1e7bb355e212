"""The `search` runner: breadth-first or cheapest-first search on the interpreter."""

import math

from fewest.analysis.exploration import Exploration
from fewest.progress import LimitReached, Progress
from fewest.rules.interpreter import Interpreter


def run(interpreter: Interpreter, progress: Progress) -> None:
    exploration = Exploration(interpreter, progress.max_moves)
    why = None if interpreter.rules.counts_moves else "no state that is cheaper to reach meets the goal"
    while not progress.settled:
        if exploration.exhausted:
            raise progress.out_of_moves()
        if len(exploration) > exploration.capacity:
            raise LimitReached(f"{len(exploration):,} states are as many as the search will hold")
        progress.tick()
        exploration.expand()
        progress.states = len(exploration)
        if exploration.goal is not None and exploration.goal_cost != progress.best_cost:
            progress.offer(interpreter, exploration.moves_to(exploration.goal))
        if exploration.lower_bound == math.inf:
            progress.refute(exploration.why_impossible())
        else:
            progress.raise_bound(int(exploration.lower_bound), why)
