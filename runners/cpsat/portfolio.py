"""Runs two settings of CP-SAT side by side, and picks the answer by work done, so that the clock cannot change it."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .solver import Attempt, Model

_POLL = 0.01  # seconds
_PATIENCE = 0.25  # seconds


class _Setting(NamedTuple):
    """A solution found after `work` is ranked at `delay + handicap * work`, and the lowest rank wins."""

    parameters: str
    handicap: float
    delay: float

    def rank(self, attempt: Attempt) -> float:
        return self.delay + self.handicap * attempt.work


# The model is clauses already: presolve, symmetry detection and the linear relaxation cost more than they save.
_LEAN = "cp_model_presolve: false symmetry_level: 0 linearization_level: 0"
_FIRST = _Setting(f"{_LEAN} use_sat_inprocessing: false", handicap=1, delay=0)
_SECOND = _Setting(_LEAN, handicap=2, delay=0.5)
_SECOND_STARTS_AFTER = 0.15  # seconds


def best_solution(
    model: Model, tick: Callable[[], None], salvage: Callable[[Sequence[int]], None]
) -> Sequence[int] | None:
    """A best solution, or None if there is none. If the work is cut short, `salvage` gets those found so far."""
    attempts: dict[_Setting, Attempt] = {}
    try:
        solution = _race(model, attempts, tick)
    except BaseException:
        Attempt.stop_all(attempts.values(), patience=_PATIENCE)
        for attempt in attempts.values():
            if attempt.solution is not None:
                salvage(attempt.solution)
        raise
    Attempt.stop_all(attempts.values())
    return solution


def quick_solution(model: Model, work: float, tick: Callable[[], None]) -> Attempt:
    """The first setting alone, for at most so much work."""
    attempt = Attempt(model, f"{_FIRST.parameters} max_deterministic_time: {work:f}", threading.Event())
    try:
        while not attempt.wait(_POLL):
            tick()
    finally:
        Attempt.stop_all([attempt], patience=_PATIENCE)
    return attempt


def _race(model: Model, attempts: dict[_Setting, Attempt], tick: Callable[[], None]) -> Sequence[int] | None:
    finished, began = threading.Event(), time.monotonic()
    attempts[_FIRST] = Attempt(model, _FIRST.parameters, finished)
    while not finished.wait(_POLL):
        tick()
        if _SECOND not in attempts and time.monotonic() - began > _SECOND_STARTS_AFTER:
            attempts[_SECOND] = Attempt(model, _SECOND.parameters, finished)
    leader, rival = (_FIRST, _SECOND) if attempts[_FIRST].ended else (_SECOND, _FIRST)
    attempts[leader].require_decided()
    if attempts[leader].solution is None:
        return None

    # Solutions differ, so the rival goes on until it has done too much work to win. CP-SAT tells its work only once
    # it has stopped; if that was too soon, it runs again for longer.
    rank = leader.rank(attempts[leader])
    patience = 0.0 if leader is _FIRST else 2 * (time.monotonic() - began) + _SECOND.delay
    while rank > rival.delay:
        if rival in attempts:
            deadline = time.monotonic() + patience
            while not attempts[rival].wait(min(_POLL, patience)) and time.monotonic() < deadline:
                tick()
            Attempt.stop_all([attempts[rival]])
            if (rival.rank(attempts[rival]), rival.delay) > (rank, leader.delay):
                break
            if attempts[rival].decided:
                return attempts[rival].solution
        patience = max(2 * patience, time.monotonic() - began)
        attempts[rival] = Attempt(model, rival.parameters, threading.Event())
    return attempts[leader].solution
