"""A farmer ferries a wolf, a goat and a cabbage across a river.

The boat holds the farmer and one of the three. Left without him, the wolf eats
the goat, and the goat eats the cabbage.
"""

from fewest import Expr, Picture, Puzzle, State, Table, all_of

puzzle = Puzzle("Wolf, goat and cabbage")
opposite = Table("opposite", {"left": "right", "right": "left"})
everyone = farmer, wolf, goat, cabbage = [
    puzzle.var(name, ["left", "right"], start="left") for name in ("farmer", "wolf", "goat", "cabbage")
]


def safe(eater: Expr, eaten: Expr) -> Expr:
    return (eater != eaten) | (eater == farmer)


puzzle.always(safe(wolf, goat), otherwise="the wolf eats the goat")
puzzle.always(safe(goat, cabbage), otherwise="the goat eats the cabbage")

with puzzle.move("cross alone") as move:
    move.next[farmer] = opposite(farmer)

for cargo in wolf, goat, cabbage:
    with puzzle.move("transport", cargo) as move:
        move.needs(cargo == farmer, otherwise=f"the {cargo} is on the other bank")
        move.next[farmer] = opposite(farmer)
        move.next[cargo] = opposite(cargo)

puzzle.goal(all_of(one == "right" for one in everyone), otherwise="someone is still on the left bank")


@puzzle.draw
def banks(state: State) -> str:
    left, right = (" ".join(str(one) for one in everyone if state[one] == bank) for bank in ("left", "right"))
    return f"{left:>24} |~~~| {right}"


@puzzle.paint
def scene(state: State, picture: Picture) -> None:
    picture.box(0, 1.2, 8, 3.4, "faint")
    picture.box(0, 1.2, 2.4, 3.4, "sky")
    hull = [(-0.7, -0.25), (0.7, -0.25), (0.4, 0.25), (-0.4, 0.25)]
    picture.polygon(-0.4 if state[farmer] == "left" else 0.4, 0.1, hull, "brown")
    for row, (one, colour) in enumerate(zip(everyone, ["blue", "grey", "white", "green"], strict=True)):
        picture.box(-2.6 if state[one] == "left" else 2.6, 0.8 * row, 2.4, 0.66, colour, one)
