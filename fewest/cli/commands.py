"""The commands. Each calls the library and prints."""

import contextlib
import json
import shlex
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from enum import IntEnum

from ..checking import Illegal, Solved, check
from ..formats import report
from ..formats.plan_file import read_plan
from ..formats.result_json import result_json
from ..language.puzzle import Puzzle, draft_of
from ..loading import built_in_names, find_model
from ..progress import OUT_OF_TIME
from ..results import Impossible, Interrupted, Result, Shortest, Undecided
from ..scaffold import new_model
from ..solving import solve, states_along
from ..tracing import trace
from ..wording import plural
from . import arguments
from .deadline import Deadline, Overdue
from .terminal import live_progress, say


class Exit(IntEnum):
    YES = 0
    INTERNAL_ERROR = 1
    BAD_INPUT = 2
    NO = 3
    LIMIT = 4
    INTERRUPTED = 130
    BROKEN_PIPE = 141


_STATUSES = {Shortest: Exit.YES, Impossible: Exit.NO, Undecided: Exit.LIMIT}
_TONES = {Shortest: "good", Impossible: "bad", Undecided: "unsure"}


def run(command: str, words: Sequence[str]) -> Exit:
    if command == "list":
        arguments.parse(command, words, None)
        return _list()
    if command == "new":
        given, _ = arguments.parse(command, words, None)
        path = new_model(given.name, given.copy_of)
        say(f"Wrote {path}. Solve it with: fewest solve {shlex.quote(str(path))}")
        return Exit.YES
    name, early = arguments.find_puzzle(command, words)
    # For `check`, a limit costs only the comparison with the optimum.
    deadline = Deadline(None if command == "check" else early.time_limit)
    try:
        with deadline.enforced():
            with _model_output():
                model = find_model(name)
            given, options = arguments.parse(command, words, model)
            with _model_output():
                puzzle = model.build(**options)
    except (Overdue, KeyboardInterrupt) as stop:
        overdue = isinstance(stop, Overdue)
        reason = f"{OUT_OF_TIME if overdue else 'the work was interrupted'} while the model was being built"
        result = Undecided(puzzle=name, reason=reason, runner=early.runner, seconds=deadline.spent, lower_bound=0)
        _show(result, getattr(early, "json", False))
        return Exit.LIMIT if overdue else Exit.INTERRUPTED
    if command == "check":
        return _check(puzzle, given, Deadline(given.time_limit))
    return _solve(puzzle, given, deadline) if command == "solve" else _trace(puzzle, given, deadline)


def _model_output() -> contextlib.AbstractContextManager[object]:
    """What a model prints must not mix with the result."""
    return contextlib.redirect_stdout(sys.stderr)


def _drawn(text_of: Callable[..., str], *arguments: object) -> str:
    """Text for which the model's drawing is run."""
    with _model_output():
        return text_of(*arguments)


def _list() -> Exit:
    rows = []
    for name in built_in_names():
        story = find_model(name).story.split("\n")
        examples = (line.removeprefix("Example: ") for line in story if line.startswith("Example: "))
        rows += [[name, story[0]], ["", "  " + next(examples, f"fewest solve {name}")]]
    say(report.columns(rows))
    return Exit.YES


def _optimum(puzzle: Puzzle, given: Namespace, deadline: Deadline) -> tuple[Result, Exit]:
    try:
        with live_progress() as watch:
            result = solve(
                puzzle, given.runner, given.max_moves, deadline.left, memory_limit=given.memory_limit, watch=watch
            )
    except Interrupted as interrupt:
        return interrupt.result, Exit.INTERRUPTED
    return result, _STATUSES[type(result)]


def _solve(puzzle: Puzzle, given: Namespace, deadline: Deadline) -> Exit:
    result, status = _optimum(puzzle, given, deadline)
    _show(result, given.json)
    return status


def _show(result: Result, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result_json(result)))
        return
    plan = _drawn(report.plan_text, result)
    say(f"{result.puzzle}\n" + (f"\n{plan}\n" if plan else ""))
    say(report.verdict_text(result), _TONES[type(result)])


def _check(puzzle: Puzzle, given: Namespace, deadline: Deadline) -> Exit:
    replay = check(puzzle, read_plan(given.plan, puzzle))
    size = report.size_of(len(replay.plan), replay.cost)
    if not isinstance(replay, Solved):
        if isinstance(replay, Illegal):
            say(f"Illegal at step {replay.step}, {replay.move}: {replay.reason}.", "bad")
        else:
            say(f"Unfinished after {size}: {replay.reason}.", "bad")
        heading = "The state before that move:" if isinstance(replay, Illegal) else "The state at the end:"
        say(f"\n{heading}\n{report.indented(_drawn(str, replay.states[-1]), 2)}")
        return Exit.NO
    say(f"Accepted: the plan solves the puzzle in {size}.", "good")
    sys.stdout.flush()
    result, status = _optimum(puzzle, given, deadline)
    say(report.distance_text(replay.cost, result, draft_of(puzzle).freeze().counts_moves))
    return Exit.INTERRUPTED if status is Exit.INTERRUPTED else Exit.YES


def _trace(puzzle: Puzzle, given: Namespace, deadline: Deadline) -> Exit:
    start = states_along(draft_of(puzzle), [])[0]
    counts = dict.fromkeys(("made", "refused", "undone"), 0)
    for number, event in enumerate(trace(puzzle, given.max_moves, deadline.left)):
        if number == 0:
            say(f"{puzzle.name}: depth-first backtracking\n\n{_drawn(report.pictured, 'start', start)}")
        if event.move is None:
            break
        counts[event.kind] += 1
        if number < given.limit:
            say(_drawn(report.trace_line, event), "faint" if event.kind == "refused" else None)
    if number > given.limit:
        say(f"... and {plural(number - given.limit, 'more line')}; raise --limit to see them.")
    say("\nMoves " + ", ".join(f"{kind}: {total:,}" for kind, total in counts.items()) + ".\n")

    if event.plan is None:
        say(f"No plan {'exists' if event.kind == 'exhausted' else 'was found'}: {event.reason}.", "bad")
        return Exit.NO if event.kind == "exhausted" else Exit.LIMIT
    first = check(puzzle, event.plan)
    result, status = _optimum(puzzle, given, deadline)
    say(report.side_by_side(first.plan, first.cost, result) + "\n")
    say(report.distance_text(first.cost, result, draft_of(puzzle).freeze().counts_moves))
    return status
