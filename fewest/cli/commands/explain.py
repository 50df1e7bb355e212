"""`fewest explain`."""

from collections.abc import Sequence
from dataclasses import asdict

from ...formats.result_json import result_json
from ...teaching.explaining import explain
from ..arguments import Grammar, add_json
from ..exits import Exit
from ..invocation import STATUSES, Invocation, with_puzzle
from ..terminal import live_progress, say, say_json

_FROM_RESULT = "puzzle", "verdict", "cost", "lower_bound", "plan", "reason"
_LISTS = "complete", "obstacles", "unusable_moves", "needless_rules", "left_out"


def main(words: Sequence[str]) -> Exit:
    return with_puzzle(Grammar("explain", add_json), words, _explain)


def _explain(call: Invocation) -> Exit:
    puzzle, given, deadline = call
    with live_progress() as watch:
        found = explain(
            puzzle, given.runner, given.max_moves, deadline.left, memory_limit=given.memory_limit, watch=watch
        )
    if given.json:
        verdict = result_json(found.result)
        say_json(
            {
                **{key: verdict[key] for key in _FROM_RESULT},
                "layers": [{"distance": distance, "states": states} for distance, states in found.layers],
                "without": list(map(asdict, found.without)),
                **{key: getattr(found, key) for key in _LISTS},
            }
        )
    else:
        say(str(found))
    return STATUSES[type(found.result)]
