"""Incremental clingo: ground one more step, solve, and keep what was learnt.

Usage: python benchmarks/clingo_loop.py PROGRAM.lp [FACTS.lp] [clingo options]. It prints the fewest moves.
"""

import itertools
import sys

from clingo import Control, Function, Number


def fewest_moves(arguments: list[str]) -> int:
    files = [word for word in arguments if word.endswith(".lp")]
    control = Control([word for word in arguments if word not in files])
    for file in files:
        control.load(file)
    for horizon in itertools.count():
        time = [Number(horizon)]
        control.ground([("step", time) if horizon else ("base", []), ("check", time)])
        control.assign_external(Function("query", time), True)
        if control.solve().satisfiable:
            break
        control.release_external(Function("query", time))
        control.cleanup()
    return horizon


if __name__ == "__main__":
    print(fewest_moves(sys.argv[1:]))
