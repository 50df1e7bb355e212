"""Missionaries and cannibals cross a river in a small boat.

The missionaries must never be outnumbered, on a bank or in the boat, and the
boat cannot cross empty.

Example: fewest solve missionaries --missionaries 5 --cannibals 5 --boat 3
"""

from itertools import product

from fewest import InputError, Picture, Puzzle, State, if_else, require_between

HULL = [(-0.8, -0.25), (0.8, -0.25), (0.5, 0.25), (-0.5, 0.25)]


def puzzle(missionaries: int = 3, cannibals: int = 3, boat: int = 2) -> Puzzle:
    require_between(0, 1000, missionaries=missionaries, cannibals=cannibals)
    require_between(1, 100, boat=boat)
    if cannibals > missionaries > 0:
        raise InputError("the missionaries are outnumbered from the start. Give no more cannibals than missionaries.")
    puzzle = Puzzle("Missionaries and cannibals")
    left_m = puzzle.var("missionaries on the left", range(missionaries + 1), start=missionaries)
    left_c = puzzle.var("cannibals on the left", range(cannibals + 1), start=cannibals)
    side = puzzle.var("boat", ["left", "right"], start="left")
    right_m, right_c, going = missionaries - left_m, cannibals - left_c, side == "left"

    puzzle.always((left_m == 0) | (left_m >= left_c), otherwise="the missionaries on the left are outnumbered")
    puzzle.always((right_m == 0) | (right_m >= right_c), otherwise="the missionaries on the right are outnumbered")

    for m, c in product(range(min(boat, missionaries) + 1), range(min(boat, cannibals) + 1)):
        if 1 <= m + c <= boat and (m == 0 or m >= c):
            with puzzle.move("row", f"{m}M", f"{c}C") as move:
                move.needs(if_else(going, left_m, right_m) >= m, otherwise="too few missionaries are by the boat")
                move.needs(if_else(going, left_c, right_c) >= c, otherwise="too few cannibals are by the boat")
                move.next[left_m] = left_m + if_else(going, -m, m)
                move.next[left_c] = left_c + if_else(going, -c, c)
                move.next[side] = if_else(going, "right", "left")

    puzzle.goal((left_m == 0) & (left_c == 0), otherwise="someone is still on the left bank")

    @puzzle.draw
    def banks(state: State) -> str:
        left, right = ("M" * state[m] + "C" * state[c] for m, c in ((left_m, left_c), (right_m, right_c)))
        return f"{left:>{missionaries + cannibals}} |{'<>~~~' if state[going] else '~~~<>'}| {right}"

    @puzzle.paint
    def river(state: State, picture: Picture) -> None:
        picture.box(0, 0.5, 3.4 + 2 * max(missionaries, cannibals), 2.4, "faint")
        picture.box(0, 0.5, 2.6, 2.4, "sky")
        picture.polygon(-0.4 if state[going] else 0.4, 0.5, HULL, "brown")
        for way, m, c in (-1, left_m, left_c), (+1, right_m, right_c):
            for place in range(state[m]):
                picture.disc(way * (place + 2), 0, 0.88, "blue", "M")
            for place in range(state[c]):
                picture.box(way * (place + 2), 1, 0.8, 0.8, "orange", "C")

    return puzzle
