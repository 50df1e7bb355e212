"""The jealous husbands: couples cross a river in a small boat.

No wife may be with another man unless her own husband is there, on a bank or
in the boat. H1 and W1 are the first husband and wife.

Example: fewest solve couples --couples 4 --boat 3
"""

from itertools import combinations
from math import comb

from fewest import InputError, Picture, Puzzle, State, all_of, if_else, implies, require_between

HULL = [(-0.8, -0.25), (0.8, -0.25), (0.5, 0.25), (-0.5, 0.25)]


def puzzle(couples: int = 3, boat: int = 2) -> Puzzle:
    require_between(0, 20, couples=couples)
    require_between(1, 8, boat=boat)
    if sum(comb(2 * couples, size) for size in range(1, boat + 1)) > 200_000:
        raise InputError("there are over 200,000 ways to fill the boat. Give fewer --couples or a smaller --boat.")
    puzzle = Puzzle("The jealous husbands")
    husband_of = {f"W{number}": f"H{number}" for number in range(1, couples + 1)}
    people = [*husband_of.values(), *husband_of]
    bank = {name: puzzle.var(name, ["left", "right"], start="left") for name in people}
    side = puzzle.var("boat", ["left", "right"], start="left")

    for wife, husband in husband_of.items():
        no_man = all_of(bank[man] != bank[wife] for man in husband_of.values())
        puzzle.always(
            implies(bank[wife] != bank[husband], no_man), otherwise=f"{wife} is with a man, without {husband}"
        )

    for group in (group for size in range(1, boat + 1) for group in combinations(people, size)):
        if group[0] in husband_of or all(husband_of[one] in group for one in group if one in husband_of):
            with puzzle.move("row", *group) as move:
                move.next[side] = across = if_else(side == "left", "right", "left")
                for one in group:
                    move.needs(bank[one] == side, otherwise=f"{one} is not by the boat")
                    move.next[bank[one]] = across

    puzzle.goal(all_of(bank[one] == "right" for one in people), otherwise="someone is still on the left bank")

    @puzzle.draw
    def banks(state: State) -> str:
        left, right = (" ".join(one for one in people if state[one] == where) for where in ("left", "right"))
        return f"{left:>{len(' '.join(people))}} |{'<>~~~' if state[side] == 'left' else '~~~<>'}| {right}"

    @puzzle.paint
    def river(state: State, picture: Picture) -> None:
        picture.box(0, 0.5, 3.4 + 2 * couples, 2.4, "faint")
        picture.box(0, 0.5, 2.6, 2.4, "sky")
        picture.polygon(-0.4 if state[side] == "left" else 0.4, 0.5, HULL, "brown")
        for place, (wife, husband) in enumerate(husband_of.items()):
            x = {"left": -2 - place, "right": 2 + place}
            picture.box(x[state[husband]], 0, 0.84, 0.84, place, husband)
            picture.disc(x[state[wife]], 1, 0.94, place, wife)

    return puzzle
