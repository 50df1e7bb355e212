"""The `cpsat` runner: the unrolled model, solved by CP-SAT for longer and longer horizons.

The loop is in `runners/horizon.py`. Here, `encoding` and `expressions` turn one step into constraints, `pruning` adds
what the survey found, `horizons` stamps the steps out, and `portfolio` runs `solver`.
"""

from collections.abc import Sequence

from fewest.analysis.survey import survey
from fewest.progress import Progress
from fewest.rules.interpreter import Interpreter
from fewest.rules.parts import Move

from ..horizon import raise_horizon
from ..second_argument import SecondArgument
from .horizons import Horizons
from .portfolio import best_solution


def run(interpreter: Interpreter, progress: Progress) -> None:
    second = SecondArgument(interpreter, progress)
    second.begin()
    known = survey(interpreter.rules, progress.tick)
    progress.raise_bound(*known.cost)
    if progress.max_moves is not None and progress.max_moves < known.length.least:
        raise progress.out_of_moves()
    horizons = Horizons(known, second.tick)
    # Kept apart from the bound in `progress`, which may depend on the clock, so that the models never do.
    least = known.cost.least

    def cheapest_plan(horizon: int) -> list[Move] | None:
        nonlocal least

        def salvage(solution: Sequence[int]) -> None:
            progress.offer(interpreter, horizons.plan(horizon, solution))

        model = horizons.model(horizon, least, cheaper_than=progress.best_cost)
        solution = best_solution(model, second.tick, salvage)
        least = max(least, (horizon + 1) * interpreter.rules.cheapest_move)
        return None if solution is None else horizons.plan(horizon, solution)

    raise_horizon(interpreter, progress, second, cheapest_plan, max(1, known.length.least))
