"""`fewest export`."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from ...errors import InputError
from ...exports import TARGETS, export
from ...formats.saving import save
from ..arguments import Grammar, add_json, require_outputs
from ..exits import Exit
from ..invocation import Invocation, with_puzzle


def main(words: Sequence[str]) -> Exit:
    return with_puzzle(Grammar("export", _flags, solves=False), words, _export)


def _flags(parser: ArgumentParser) -> None:
    parser.add_argument("--to", choices=list(TARGETS), type=str.lower, help="the kind of program to write (required)")
    parser.add_argument("--out", metavar="FILE", help="write the program to FILE rather than print it")
    add_json(parser)


def _export(call: Invocation) -> Exit:
    puzzle, given, deadline = call
    if given.to is None:
        raise InputError(f"say what to export to. Add --to and one of {', '.join(TARGETS)}.")
    require_outputs(given, given.out)
    program = export(puzzle, given.to, time_limit=deadline.left, memory_limit=given.memory_limit)
    if given.out is not None:
        save(given.out, program.encode())
    if given.json:
        print(json.dumps({"format": 1, "puzzle": puzzle.name, "to": given.to, "file": given.out, "program": program}))
    elif given.out is None:
        # A program is UTF-8 whatever the terminal is, since an escaped name would be another name.
        sys.stdout.buffer.write(program.encode())
    return Exit.YES
