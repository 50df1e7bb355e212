"""The limits on one piece of work, and the record of what a runner has proved so far."""

import contextlib
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from .errors import InputError, InternalError, LimitError
from .memory import Memory
from .rules.evaluation import Fault
from .rules.interpreter import Interpreter, Step
from .rules.parts import Move
from .wording import plural, quoted

OUT_OF_TIME = "the time limit was reached"
OUT_OF_MEMORY = "the memory limit was reached"

_REPORT_EVERY = 0.1  # seconds
_WEIGH_FROM, _WEIGH_EVERY = 0.5, 0.02  # seconds
_MOST_MEMORY = 0.88  # of the limit; the rest is for what is taken between two weighings


class LimitReached(Exception):
    """Ends the work without a verdict. The message names the limit."""


@dataclass(frozen=True)
class Status:
    """A glimpse of work in hand. `horizon` and `states` are None where the runner has none."""

    seconds: float
    lower_bound: int
    best_cost: int | None
    horizon: int | None
    states: int | None


class Progress:
    """A runner calls `tick` often, and records plans, bounds and refutations. The verdict is read from the record."""

    def __init__(
        self,
        max_moves: int | None,
        time_limit: float | None,
        memory_limit: int | None = None,
        watch: Callable[[Status], None] | None = None,
    ) -> None:
        check_limits(max_moves, time_limit, memory_limit)
        self.memory = Memory(memory_limit)
        self.runner = ""  # who is at work, and so in the end who decided
        self.on_tick: Callable[[], None] | None = None
        self.max_moves = max_moves
        self.memory_limit = memory_limit
        self.lower_bound = 0
        self.why_bound: str | None = None
        self.why_impossible: str | None = None
        self.best: list[Step] | None = None
        self.best_cost: int | None = None
        self.horizon: int | None = None
        self.states: int | None = None
        self._began = time.monotonic()
        self._time_limit = math.inf if time_limit is None else time_limit
        self._watch = watch
        self._next_report = _REPORT_EVERY
        self._next_weighing = _WEIGH_FROM if memory_limit is None else 0.0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def time_left(self) -> float:
        return max(0.0, self._time_limit - self.seconds)

    @property
    def settled(self) -> bool:
        return self.why_impossible is not None or (self.best_cost is not None and self.best_cost <= self.lower_bound)

    def tick(self) -> None:
        if self.on_tick is not None:
            self.on_tick()
        seconds = self.seconds
        if seconds >= self._time_limit:
            raise LimitReached(OUT_OF_TIME)
        if seconds >= self._next_weighing:
            self._next_weighing = seconds + _WEIGH_EVERY
            if self.memory.used_share() > _MOST_MEMORY:
                raise LimitReached(OUT_OF_MEMORY)
        if self._watch is not None and seconds >= self._next_report:
            self._next_report = seconds + _REPORT_EVERY
            self._watch(Status(seconds, self.lower_bound, self.best_cost, self.horizon, self.states))

    def out_of_moves(self) -> LimitReached:
        return LimitReached(f"the limit of {plural(self.max_moves or 0, 'move')} was reached")

    def raise_bound(self, bound: int, why: str | None = None) -> None:
        """Record that no plan costs less than `bound`."""
        if bound > self.lower_bound:
            self.lower_bound, self.why_bound = bound, why
        self._check_consistent()

    def refute(self, why: str) -> None:
        """Record that there is no plan."""
        self.why_impossible = why
        self._check_consistent()

    def offer(self, interpreter: Interpreter, moves: Iterable[Move]) -> None:
        """Replay a plan as far as the first state that meets the goal, and keep it if it is the cheapest so far."""
        steps: list[Step] = []
        state, remaining = interpreter.rules.start, iter(moves)
        try:
            while interpreter.unmet_goal(state) is not None:
                move = next(remaining, None)
                step = None if move is None else interpreter.attempt(move, state)
                if not isinstance(step, Step):
                    raise InternalError(f"a runner's plan fails on the interpreter after {plural(len(steps), 'move')}")
                steps.append(step)
                state = step.state
        except Fault as fault:
            raise InternalError(f"a fault was not settled: {fault}") from fault
        cost = sum(step.cost for step in steps)
        if self.best_cost is None or cost < self.best_cost:
            self.best, self.best_cost = steps, cost
        self._check_consistent()

    def _check_consistent(self) -> None:
        if self.best_cost is not None and (self.why_impossible is not None or self.best_cost < self.lower_bound):
            raise InternalError(f"a plan of cost {self.best_cost} exists, against what a runner claimed to prove")


@contextlib.contextmanager
def limits_as_errors(outcome: str) -> Iterator[None]:
    """For work that has no `Undecided` to give."""
    try:
        yield
    except (LimitReached, MemoryError) as limit:
        raise LimitError(f"{outcome}: {limit if isinstance(limit, LimitReached) else OUT_OF_MEMORY}.") from None


def check_limits(max_moves: object, time_limit: object, memory_limit: object) -> None:
    if memory_limit is not None and not (isinstance(memory_limit, int | float) and 1 <= memory_limit < math.inf):
        raise InputError(f"the memory limit must be a number of bytes, more than 0, not {quoted(memory_limit)}.")
    if max_moves is not None and (type(max_moves) is not int or max_moves < 0):
        raise InputError(f"the limit on moves must be a whole number, 0 or more, not {quoted(max_moves)}.")
    if time_limit is not None and not (isinstance(time_limit, int | float) and time_limit >= 0):
        raise InputError(f"the time limit must be a number of seconds, 0 or more, not {quoted(time_limit)}.")
