"""The 2x2x2 cube: undo a scramble, to a cube that is solved in any orientation.

A scramble may turn all six faces, U D L R F B: clockwise, anticlockwise (R') or
by half a turn (R2). Plans turn only R, U and F, so that one corner stays fixed,
and a half turn is one move.

Example: fewest solve cube --scramble "L2 D B' R"
"""

import re
from itertools import product

from fewest import Board, InputError, Picture, Puzzle, State

# Each face's four stickers are numbered by rows, as the unfolded cube shows them.
NET = "..UU..../..UU..../LLFFRRBB/LLFFRRBB/..DD..../..DD...."
# A clockwise turn carries each of these stickers round a face to the place of the one two further on.
RINGS = {
    "U": "F1 F0 L1 L0 B1 B0 R1 R0",
    "D": "F2 F3 R2 R3 B2 B3 L2 L3",
    "R": "F3 F1 U3 U1 B0 B2 D3 D1",
    "L": "F0 F2 D0 D2 B3 B1 U0 U2",
    "F": "U2 U3 R0 R2 D1 D0 L3 L1",
    "B": "U1 U0 L0 L2 D2 D3 R3 R1",
}
QUARTERS = {"": 1, "2": 2, "'": 3}
COLOURS, OPPOSITE = dict(zip("UDRLFB", "WYROGB", strict=True)), dict(zip("WYROGB", "YWORBG", strict=True))
PAINTS = {"W": "white", "Y": "yellow", "R": "red", "O": "orange", "G": "green", "B": "blue"}


def turn(face: str, quarters: int) -> dict[str, str]:
    """For each sticker that the turn changes, the sticker whose colour it gets."""
    ring, own = RINGS[face].split(), [face + corner for corner in "0132"]
    return {ring[n]: ring[(n - 2 * quarters) % 8] for n in range(8)} | {own[n]: own[n - quarters] for n in range(4)}


def puzzle(scramble: str = "R U F'") -> Puzzle:
    start = {face + corner: colour for face, colour in COLOURS.items() for corner in "0123"}
    for face, amount, stray in re.findall(r"([UDLRFB])(2'?|'?)|([^\s,])", scramble.upper().replace("’", "'")):
        if stray:
            raise InputError(f"the scramble has {stray!r}. A turn is U, D, L, R, F or B, and then ' or 2 if need be.")
        start |= {sticker: start[source] for sticker, source in turn(face, QUARTERS[amount[:1]]).items()}
    puzzle = Puzzle("The 2x2x2 cube")
    colour = puzzle.array("colour", OPPOSITE, start=start)

    for face, (amount, quarters) in product("RUF", QUARTERS.items()):
        with puzzle.move(face + amount) as move:
            for sticker, source in turn(face, quarters).items():
                move.next[colour[sticker]] = colour[source]

    # The corner that never moves settles the colour of every face.
    wanted = {"D": start["D2"], "L": start["L2"], "B": start["B3"]}
    wanted |= {"U": OPPOSITE[wanted["D"]], "R": OPPOSITE[wanted["L"]], "F": OPPOSITE[wanted["B"]]}
    puzzle.goal(colour.equals({sticker: wanted[sticker[0]] for sticker in start}), "some face has two colours")

    net = Board([[face.strip(".") for face in row] for row in NET.split("/")])
    sticker_at = {cell: f"{face}{cell.row % 2 * 2 + cell.column % 2}" for cell, face in net.items()}

    @puzzle.draw
    def unfolded(state: State) -> str:
        return net.draw(lambda cell: state[colour[sticker_at[cell]]])

    @puzzle.paint
    def stickers(state: State, picture: Picture) -> None:
        for cell, sticker in sticker_at.items():
            letter = state[colour[sticker]]
            x, y = (place + place // 2 * 0.15 for place in (cell.column, cell.row))  # with a gap between faces
            picture.box(x, y, 0.92, 0.92, PAINTS[letter], letter)

    return puzzle
