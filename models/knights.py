"""Black and white knights change places.

They move as in chess, in any order of play, and never capture. On the board, B
and W are knights, . is an empty square and # is no square.

Example: fewest solve knights --board B../.../..W
"""

from itertools import permutations

from fewest import Picture, Puzzle, State, read_board, require_length

HORSE = [(-0.25, 0.38), (-0.2, 0.2), (0, -0.03), (-0.26, 0.06), (-0.36, -0.06), (-0.12, -0.3), (-0.08, -0.42)]
HORSE += [(0.02, -0.33), (0.2, -0.24), (0.3, 0), (0.31, 0.38)]


def puzzle(board: str = "B.B/.../W.W") -> Puzzle:
    squares = read_board(board, "BW.")
    require_length(0, 2500, board=squares)
    puzzle = Puzzle("Knights change places")
    on = puzzle.array("on", "BW.", start=squares)
    leaps = [(down, right) for down, right in permutations((-2, -1, 1, 2), 2) if abs(down) != abs(right)]

    for source in squares:
        for target in (source.step(leap) for leap in leaps):
            if target in squares:
                with puzzle.move(source, "to", target) as move:
                    move.needs(on[source] != ".", otherwise=f"there is no knight on {source}")
                    move.needs(on[target] == ".", otherwise=f"{target} is taken")
                    move.next[on[target]] = on[source]
                    move.next[on[source]] = "."

    exchanged = {square: {"B": "W", "W": "B", ".": "."}[mark] for square, mark in squares.items()}
    puzzle.goal(on.equals(exchanged), otherwise="the knights have not changed places")

    @puzzle.draw
    def position(state: State) -> str:
        return squares.draw(lambda square: state[on[square]], labels=True)

    @puzzle.paint
    def chessboard(state: State, picture: Picture) -> None:
        picture.grid(squares, "sand", labels=True)
        picture.grid([square for square in squares if (square.row + square.column) % 2], "#b98d5f")
        for (y, x), mark in state[on].items():
            if mark != ".":
                picture.polygon(x, y, HORSE, "black" if mark == "B" else "white")

    return puzzle
