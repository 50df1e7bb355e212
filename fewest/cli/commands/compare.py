"""`fewest compare`. A puzzle option goes to each of the two models that has it."""

from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict, replace

from ...errors import LimitError
from ...loading import find_model
from ...progress import OUT_OF_TIME
from ...teaching.comparing import compare
from ..arguments import Grammar, add_json, find_puzzle, parse, whole_number
from ..deadline import Deadline, Overdue
from ..exits import Exit
from ..invocation import model_output
from ..terminal import say, say_json

_STATUSES = {"equivalent": Exit.YES, "different": Exit.NO, "undecided": Exit.LIMIT}


def main(words: Sequence[str]) -> Exit:
    grammar = Grammar("compare", _flags, operands=[("OTHER", "the puzzle to hold against it")], solves=False)
    first, early = find_puzzle(grammar, words)
    rest = list(words)
    rest.remove(first)
    if not set(rest) - {"--json", "-h", "--help"}:
        parse(grammar, words, None)
    names, deadline = (first, find_puzzle(grammar, rest)[0]), Deadline(early.time_limit)
    puzzles = []
    try:
        with deadline.enforced():
            with model_output():
                models = [find_model(name, early.memory_limit) for name in names]
            for model, other in zip(models, models[::-1], strict=True):
                own = {option.name for option in model.options}
                either = [*model.options, *(option for option in other.options if option.name not in own)]
                given, options = parse(grammar, words, replace(model, options=either))
                with model_output():
                    puzzles.append(model.build(**{name: options[name] for name in options.keys() & own}))
    except Overdue:
        raise LimitError(f"{OUT_OF_TIME} while the models were being built.") from None
    ours, theirs = puzzles
    outcome = compare(ours, theirs, given.max_moves, deadline.left, memory_limit=given.memory_limit, names=names)
    if given.json:
        say_json(asdict(outcome))
    else:
        say(str(outcome))
    return _STATUSES[outcome.verdict]


def _flags(parser: ArgumentParser) -> None:
    parser.add_argument("--max-moves", type=whole_number, metavar="N", help="look at sequences of at most N moves")
    add_json(parser)
