"""The `cpsat` runner: the unrolled model, solved by CP-SAT for longer and longer horizons.

The loop is in `runners/horizon.py`. Here, `encoding` and `expressions` turn one step into constraints, `pruning` adds
what the survey found, `horizons` stamps the steps out, and `portfolio` runs `solver`.
"""

from collections.abc import Sequence

from fewest.analysis.survey import Survey, survey
from fewest.progress import Progress
from fewest.rules.interpreter import Interpreter
from fewest.rules.parts import Move

from ..horizon import Stalled, raise_horizon
from ..second_argument import SecondArgument
from .horizons import Horizons
from .portfolio import best_solution, quick_solution


def run(interpreter: Interpreter, progress: Progress) -> None:
    second = SecondArgument(interpreter, progress)
    second.begin()
    known = survey(interpreter.rules, progress.tick)
    progress.raise_bound(*known.cost)
    if progress.max_moves is not None and progress.max_moves < known.length.least:
        raise progress.out_of_moves()
    finder = _Finder(known, interpreter, progress, second)
    raise_horizon(interpreter, progress, second, finder.cheapest_plan, max(1, known.length.least))


class _Finder:
    def __init__(self, known: Survey, interpreter: Interpreter, progress: Progress, second: SecondArgument) -> None:
        self._horizons = Horizons(known, second.tick)
        self._interpreter, self._progress, self._second = interpreter, progress, second
        # Kept apart from the bound in `progress`, which may depend on the clock, so that the models never do.
        self._least = known.cost.least
        # Proving a least sum of unequal costs can be hopeless for CP-SAT even where the states are few.
        self._may_stall = not interpreter.rules.equal_costs

    def cheapest_plan(self, horizon: int) -> list[Move] | None:
        def offer(solution: Sequence[int]) -> None:
            self._progress.offer(self._interpreter, self._horizons.plan(horizon, solution))

        if self._second.optimum is not None:
            self._least, self._may_stall = self._second.optimum.cost, False
        model = self._horizons.model(horizon, self._least, cheaper_than=self._progress.best_cost)
        if self._may_stall:
            decided, solution = quick_solution(model, self._second.tick)
            if not decided:
                self._may_stall = False
                if solution is not None:
                    offer(solution)
                raise Stalled
        else:
            solution = best_solution(model, self._second.tick, salvage=offer)
        self._least = max(self._least, (horizon + 1) * self._interpreter.rules.cheapest_move)
        return None if solution is None else self._horizons.plan(horizon, solution)
