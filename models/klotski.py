"""Klotski: slide the blocks until the 2x2 block is at the bottom centre.

Each letter of the board is a block, and . is empty. Blocks of one shape are
interchangeable, so a move names a shape (height x width) and its first cell.
With --metric pieces, a run of steps by one block counts once.

Example: fewest solve klotski --board ABBC/ABBC/.DE./F..G --metric pieces
"""

from itertools import product
from typing import Literal

from fewest import DIRECTIONS, Cell, InputError, Picture, Puzzle, State, all_of, if_else, read_blocks, require_length

EMPTY, COVERED = ".", "+"


def puzzle(board: str = "ABBC/ABBC/DEEF/DGHF/I..J", metric: Literal["steps", "pieces"] = "steps") -> Puzzle:
    tray, blocks, shapes = read_blocks(board)
    require_length(0, 300, board=tray)
    home = Cell(tray.height - 2, tray.width // 2 - 1)
    if "2x2" not in shapes or tray.width % 2 or home not in tray:
        raise InputError("the board needs a 2x2 block, and an even width so that it has a bottom centre.")
    puzzle = Puzzle("Klotski")
    # A block's first cell holds its shape, and its other cells are just covered.
    start = {cell: blocks.get(cell, EMPTY if mark == "." else COVERED) for cell, mark in tray.items()}
    at = puzzle.array("at", [EMPTY, COVERED, *shapes], start=start)
    last = puzzle.var("last moved", [None, *tray], start=None) if metric == "pieces" else None

    for shape, first, (direction, by) in product(shapes, tray, DIRECTIONS.items()):
        old, new = ([corner.step(offset) for offset in shapes[shape]] for corner in (first, first.step(by)))
        if not all(cell in tray for cell in old + new):
            continue
        cost = 1 if last is None else if_else(last == first, 0, 1)
        with puzzle.move(shape, "at", first, direction, cost=cost) as move:
            move.needs(at[first] == shape, otherwise=f"no {shape} block starts at {first}")
            move.needs(all_of(at[cell] == EMPTY for cell in new if cell not in old), otherwise="a block is in the way")
            for cell in dict.fromkeys(old + new):
                move.next[at[cell]] = shape if cell == new[0] else COVERED if cell in new else EMPTY
            if last is not None:
                move.next[last] = new[0]

    puzzle.goal(at[home] == "2x2", otherwise="the 2x2 block is not at the bottom centre")

    @puzzle.draw
    def position(state: State) -> str:
        placed = [(first, shape) for first, shape in state[at].items() if shape in shapes]
        marks = {"2x2": "##", "1x1": "()", "1x2": "==", "2x1": "||"}
        cells = {
            first.step(offset): marks.get(shape, shape[-2:]) for first, shape in placed for offset in shapes[shape]
        }
        return tray.draw(lambda cell: cells.get(cell, EMPTY), labels=True)

    @puzzle.paint
    def sliding(state: State, picture: Picture) -> None:
        picture.grid(tray, labels=True)
        picture.box(home.column + 0.5, tray.height - 0.35, 2, 0.12, "red")
        for first, shape in state[at].items():
            if shape in shapes:
                colour = "red" if shape == "2x2" else list(shapes).index(shape)
                picture.piece([first.step(offset) for offset in shapes[shape]], colour)

    return puzzle
