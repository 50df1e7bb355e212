"""Chooses the methods for a puzzle, and runs them.

Methods take turns in rounds of fixed work, and a round's calls share the two cores. So what happens, and which plan
comes out, depends on work done and never on the clock.
"""

import contextlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from fewest.analysis import counting
from fewest.errors import InputError

from . import patterns
from .methods import BestFirst, BreadthFirst, Deepening
from .native.records import OutOfRoom
from .patterns import Guide
from .space import Method, Space

# After so many rounds of plain sweeping, it is worth looking for dead ends and for estimates.
_ROUNDS_UNGUIDED = 12
_SAMPLE = 400
_WATCHER_BITS = 12
# The bits of each pattern, whether to cut a second sum, and how many rounds to search before building the next size.
_PATTERN_SIZES = [(16, True, 15), (20, True, 100), (24, True, None)]
_ROUNDS_OF_TRIAL = 10


def search(space: Space, forced: str | None) -> None:
    with (
        ThreadPoolExecutor(1) as helper,
        contextlib.closing(_forced(space, forced) if forced else _chosen(space)) as method,
    ):
        for calls in method:
            space.progress.tick()
            pending = helper.submit(_make, calls[1::2]) if len(calls) > 1 else None
            _make(calls[::2])
            if pending is not None:
                pending.result()


def _make(calls: Iterable[Callable[[], object]]) -> None:
    for call in calls:
        call()


def _chosen(space: Space) -> Method:
    rules, progress = space.rules, space.progress
    if counting.all_plans_cost_the_same(space.survey.programme, space.survey.prices, progress.tick):
        with contextlib.suppress(OutOfRoom):
            yield from BestFirst(space, Guide(space), diving=True).rounds()
    if not progress.settled and rules.cheapest_move == 0:
        yield from _sweeping(space, BestFirst(space, Guide(space)))
    elif not progress.settled:
        yield from _sweeping_and_deepening(space)


def _sweeping(space: Space, sweeper: BreadthFirst | BestFirst) -> Method:
    """Visit states in order of cost. If that takes a while, learn to spot dead ends."""
    rounds = sweeper.rounds()
    yield from islice(rounds, _ROUNDS_UNGUIDED)
    if not space.progress.settled:
        sweeper.guide = Guide(space, (yield from patterns.watchers(space, _WATCHER_BITS, sweeper.sample(_SAMPLE))))
        yield from rounds


def _sweeping_and_deepening(space: Space) -> Method:
    """Sweep, and try IDA* beside it. The one that falls behind is dropped, and IDA* goes on if the memory runs out."""
    progress = space.progress
    sweeper = BreadthFirst(space, both_ends=True) if space.rules.equal_costs else BestFirst(space, Guide(space))
    sweeping, deepener = _sweeping(space, sweeper), Deepening(space, Guide(space))
    deepening = _deepening(space, deepener)
    with contextlib.suppress(OutOfRoom):
        yield from islice(sweeping, 2 * _ROUNDS_UNGUIDED)
        for number, calls in enumerate(_side_by_side(space, sweeping, deepening)):
            yield calls
            if number > _ROUNDS_OF_TRIAL and deepener.bound > 1.2 * sweeper.bound:
                break
            if number > _ROUNDS_OF_TRIAL and 0 < deepener.bound < 0.8 * sweeper.bound:
                yield from sweeping
    del sweeper, sweeping
    if not progress.settled:
        deepener.workers, progress.states = 2, None
        yield from deepening


def _side_by_side(space: Space, first: Method, second: Method) -> Method:
    while not space.progress.settled and (ours := next(first, None)) and (theirs := next(second, None)):
        yield [*ours, *theirs]


def _deepening(space: Space, deepener: Deepening) -> Method:
    """IDA*, with larger databases as the work grows, while there is room for them."""
    rounds = deepener.rounds()
    with contextlib.suppress(OutOfRoom):
        for bits, both_ways, patience in _PATTERN_SIZES:
            if not space.progress.settled:
                deepener.guide = Guide(space, (yield from patterns.sums(space, bits, both_ways)))
                yield from islice(rounds, patience or 0)
    yield from rounds


def _forced(space: Space, name: str) -> Method:
    """One method alone, for tests and benchmarks. Where it does not apply, cheapest-first search stands in."""
    rules, guide = space.rules, Guide(space)
    if name not in ("breadth-first", "both-ends", "cheapest-first", "depth-first", "a-star", "ida-star"):
        raise InputError(f"FEWEST_METHOD is {name!r}, which is no method. Unset it.")
    if name.endswith("star"):
        guide = Guide(space, (yield from patterns.sums(space, _PATTERN_SIZES[0][0], both_ways=True)))
    if name in ("breadth-first", "both-ends") and rules.equal_costs and rules.cheapest_move:
        yield from BreadthFirst(space, both_ends=name == "both-ends").rounds()
    elif name == "ida-star" and rules.cheapest_move:
        yield from Deepening(space, guide).rounds()
    elif name == "depth-first":
        yield from BestFirst(space, guide, diving=True).rounds()
    if not space.progress.settled:
        yield from BestFirst(space, guide).rounds()
