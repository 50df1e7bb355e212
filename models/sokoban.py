"""Sokoban: push every box onto a goal.

The player walks, or pushes one box ahead, and never pulls. With --metric pushes
walking is free; with moves, every step counts. Levels come from an XSB, SOK or
SLC file, or are typed as a board with rows split by /.

Example: fewest solve sokoban --board '######/#@$ .#/######' --metric moves
"""

from pathlib import Path
from typing import Literal

from fewest import DIRECTIONS, Cell, Picture, Puzzle, State, Table, read_sokoban, sokoban_levels

LEVELS = sokoban_levels
EXTENSIONS = [".xsb", ".sok", ".slc"]
EXAMPLE = "######/#    #/#@$$ #/# .# #/# .  #/######"


def puzzle(
    file: Path | None = None, level: int = 1, metric: Literal["pushes", "moves"] = "pushes", board: str | None = None
) -> Puzzle:
    room = read_sokoban(file, level, board=EXAMPLE if board is None and file is None else board)
    puzzle = Puzzle("Sokoban")
    player = puzzle.var("player", room.floor, start=room.player)
    box = puzzle.array("box", bool, start={cell: cell in room.boxes for cell in room.floor})
    floor = set(room.floor)
    letters: dict[str, str] = {}

    for direction, by in DIRECTIONS.items():
        ahead = {cell: cell.step(by) for cell in room.floor if cell.step(by) in floor}
        if not ahead:
            continue
        step = Table(direction, ahead)
        with puzzle.move(direction, cost=int(metric == "moves")) as move:
            move.next[player] = there = move.lookup(step, player, otherwise="a wall is in the way")
            move.needs(~box[there], otherwise="a box is in the way")
        with puzzle.move("push", direction) as move:
            move.next[player] = there = move.lookup(step, player, otherwise="a wall is in the way")
            move.needs(box[there], otherwise="there is no box to push")
            beyond = move.lookup(step, there, otherwise="a wall is behind the box")
            move.needs(~box[beyond], otherwise="another box is behind the box")
            move.next[box[there]] = False
            move.next[box[beyond]] = True
        letters |= {direction: direction[0], f"push {direction}": direction[0].upper()}

    puzzle.goal(box.equals({cell: cell in room.goals for cell in room.floor}), otherwise="some box is not on a goal")
    puzzle.notation("LURD", letters)

    @puzzle.draw
    def position(state: State) -> str:
        def mark(cell: Cell) -> str:
            marks = "@+" if cell == state[player] else "$*" if cell in floor and state[box[cell]] else " ."
            return "#" if room.board[cell] == "#" else marks[cell in room.goals]

        return room.board.draw(mark, gap="")

    @puzzle.paint
    def warehouse(state: State, picture: Picture) -> None:
        picture.grid(room.floor)
        picture.grid(room.board.cells("#"), "#7b838e")
        for y, x in room.goals:
            picture.polygon(x, y, [(-0.25, 0), (0, -0.25), (0.25, 0), (0, 0.25)], "green")
        for cell in (cell for cell in room.floor if state[box[cell]]):
            picture.piece([cell], *(("green", "✓") if cell in room.goals else ("orange", "×")))
        y, x = state[player]
        picture.box(x, y + 0.2, 0.56, 0.44, "blue")
        picture.disc(x, y - 0.2, 0.38, "sand")

    return puzzle
