"""Frogs and toads by the textbook CP-SAT loop: integer positions, a fresh model for each horizon, default parameters.

Usage: python benchmarks/textbook.py FROGS TOADS. It prints the fewest moves.
"""

import itertools
import sys

from ortools.sat.python import cp_model

EMPTY, FROG, TOAD = range(3)


def has_plan(frogs: int, toads: int, horizon: int) -> bool:
    start = [FROG] * frogs + [EMPTY] + [TOAD] * toads
    cells = range(len(start))
    model = cp_model.CpModel()
    rows = [[model.new_int_var(0, 2, f"row_{time}_{cell}") for cell in cells] for time in range(horizon + 1)]
    for cell in cells:
        model.add(rows[0][cell] == start[cell])
        model.add(rows[-1][cell] == start[-1 - cell])

    for before, after in itertools.pairwise(rows):
        moves = []
        for (animal, other, forward), cell, distance in itertools.product(
            [(FROG, TOAD, 1), (TOAD, FROG, -1)], cells, (1, 2)
        ):
            landing = cell + forward * distance
            if landing not in cells:
                continue
            move = model.new_bool_var("")
            moves.append(move)
            model.add(before[cell] == animal).only_enforce_if(move)
            model.add(before[landing] == EMPTY).only_enforce_if(move)
            if distance == 2:
                model.add(before[cell + forward] == other).only_enforce_if(move)
            for place in cells:
                value = EMPTY if place == cell else animal if place == landing else before[place]
                model.add(after[place] == value).only_enforce_if(move)
        model.add_exactly_one(moves)
    return cp_model.CpSolver().solve(model) == cp_model.OPTIMAL


if __name__ == "__main__":
    frogs, toads = map(int, sys.argv[1:])
    print(next(horizon for horizon in itertools.count() if has_plan(frogs, toads, horizon)))
