"""What the commands that take a puzzle share: building it within the time limit, solving it, and showing a verdict."""

import contextlib
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..errors import LimitError
from ..formats import report
from ..formats.result_json import result_json
from ..language.puzzle import Puzzle
from ..loading import find_model
from ..progress import OUT_OF_MEMORY, OUT_OF_TIME
from ..results import Impossible, Interrupted, Result, Shortest, Undecided
from ..solving import DEFAULT_RUNNER, solve
from . import arguments
from .arguments import Grammar
from .deadline import Deadline, Overdue
from .exits import Exit
from .terminal import live_progress, say

STATUSES = {Shortest: Exit.YES, Impossible: Exit.NO, Undecided: Exit.LIMIT}
_TONES = {Shortest: "good", Impossible: "bad", Undecided: "unsure"}


class Invocation(NamedTuple):
    puzzle: Puzzle
    given: Namespace
    deadline: Deadline

    def optimum(self) -> tuple[Result, Exit]:
        given, left = self.given, self.deadline.left
        try:
            with live_progress() as watch:
                result = solve(
                    self.puzzle, given.runner, given.max_moves, left, memory_limit=given.memory_limit, watch=watch
                )
        except Interrupted as interrupt:
            return interrupt.result, Exit.INTERRUPTED
        return result, STATUSES[type(result)]


def with_puzzle(
    grammar: Grammar, words: Sequence[str], action: Callable[[Invocation], Exit], timed: bool = True
) -> Exit:
    """Build the puzzle that the words name, and act on it. Unless `timed`, the clock starts once it is built."""
    name, early = arguments.find_puzzle(grammar, words)
    deadline = Deadline(early.time_limit if timed else None)
    try:
        with deadline.enforced():
            with model_output():
                model = find_model(name, early.memory_limit)
            given, options = arguments.parse(grammar, words, model)
            with model_output():
                puzzle = model.build(**options)
    except (Overdue, LimitError, KeyboardInterrupt) as stop:
        limit = OUT_OF_TIME if isinstance(stop, Overdue) else OUT_OF_MEMORY if isinstance(stop, LimitError) else None
        reason = f"{limit or 'the work was interrupted'} while the model was being built"
        runner = getattr(early, "runner", DEFAULT_RUNNER)
        result = Undecided(puzzle=name, reason=reason, runner=runner, seconds=deadline.spent, lower_bound=0)
        if getattr(early, "json", False):
            print(json.dumps(result_json(result)))
        else:
            show(result)
        return Exit.LIMIT if limit else Exit.INTERRUPTED
    return action(Invocation(puzzle, given, deadline if timed else Deadline(given.time_limit)))


def show(result: Result) -> None:
    plan = drawn(report.plan_text, result)
    say(f"{result.puzzle}\n" + (f"\n{plan}\n" if plan else ""))
    say(report.verdict_text(result), _TONES[type(result)])


def model_output() -> contextlib.AbstractContextManager[object]:
    """What a model prints must not mix with the result."""
    return contextlib.redirect_stdout(sys.stderr)


def drawn(text_of: Callable[..., str], *arguments: object) -> str:
    """Text for which the model's drawing is run."""
    with model_output():
        return text_of(*arguments)
