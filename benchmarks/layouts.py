"""The geometry that the PDDL problems and the ASP facts share. It is worked out here, apart from Fewest's models."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from fewest import DIRECTIONS, Board, Cell, read_blocks, read_board, read_tiles

Fact = tuple[object, ...]
Sticker = tuple[tuple[int, ...], int]  # A corner of the cube, and the axis along which the sticker faces.

PEG_BOARDS = {
    "english": "##ooo##/##ooo##/ooooooo/ooo.ooo/ooooooo/##ooo##/##ooo##",
    "triangle": ".####/oo###/ooo##/oooo#/ooooo",
}
AXES = {"R": 0, "U": 1, "F": 2}
QUARTERS = {"": 1, "2": 2, "'": 3}


class Step(NamedTuple):
    """A block's step from one first cell to another, with the cells that it takes and leaves."""

    shape: str
    source: Cell
    target: Cell
    takes: list[Cell]
    leaves: list[Cell]


class Permutations(NamedTuple):
    """Each piece's place at the start and in the goal, and where each move sends each place."""

    start: dict[str, str]
    goal: dict[str, str]
    moves: dict[str, dict[str, str]]


def each(predicate: str, things: Iterable[object]) -> list[Fact]:
    return [(predicate, thing) for thing in things]


def rows(predicate: str, tuples: Iterable[Iterable[object]]) -> list[Fact]:
    return [(predicate, *row) for row in tuples]


def neighbours(cells: Collection[Cell]) -> list[tuple[str, Cell, Cell]]:
    return [(way, cell, cell.step(by)) for cell in cells for way, by in DIRECTIONS.items() if cell.step(by) in cells]


def crosses(lights: Board) -> dict[Cell, list[Cell]]:
    """The lights that each press switches."""
    return {one: [one, *(other for other in map(one.step, DIRECTIONS.values()) if other in lights)] for one in lights}


def tile_places(board: str, goal: str | None) -> tuple[dict[int, Cell], dict[int, Cell]]:
    frame = read_tiles(board)
    start = {int(tile): cell for cell, tile in frame.items()}
    if goal is None:
        return start, dict(zip([*sorted(start)[1:], 0], frame, strict=True))
    return start, {int(tile): cell for cell, tile in read_tiles(goal, like=frame).items()}


def vehicles(lot: Board) -> dict[str, list[Cell]]:
    return {mark: lot.cells(mark) for mark in sorted(set(lot.values()) - {".", "x"})}


def peg_lines(board: str) -> tuple[Board, list[tuple[Cell, Cell, Cell]]]:
    holes = read_board(PEG_BOARDS.get(board, board), "o.")
    ways = [*DIRECTIONS.values(), *([(1, 1), (-1, -1)] if board == "triangle" else [])]
    lines = [(hole, hole.step(by), hole.step(by, 2)) for hole in holes for by in ways]
    return holes, [line for line in lines if all(hole in holes for hole in line)]


def block_steps(board: str) -> Iterator[Step]:
    tray, _, shapes = read_blocks(board)
    for shape, (_, source, target) in product(shapes, neighbours(tray)):
        old, new = ({first.step(offset) for offset in shapes[shape]} for first in (source, target))
        if old | new <= set(tray):
            yield Step(shape, source, target, sorted(new - old), sorted(old - new))


def block_home(tray: Board) -> Cell:
    return Cell(tray.height - 2, tray.width // 2 - 1)


def pancake_flips(stack: str) -> Permutations:
    sizes = [int(size) for size in stack.split(",")]
    depths = range(1, len(sizes) + 1)
    start, goal = ({f"p{size}": f"d{n}" for n, size in enumerate(order, 1)} for order in (sizes, sorted(sizes)))
    flips = {f"flip{top}": {f"d{n}": f"d{top + 1 - n if n <= top else n}" for n in depths} for top in depths[1:]}
    return Permutations(start, goal, flips)


def cube_turns(scramble: str) -> Permutations:
    """A corner's place is that of its up or down sticker. The scramble may turn only R, U and F, as plans do."""
    corners = [corner for corner in product((-1, 1), repeat=3) if 1 in corner]
    stickers = list(product(corners, range(3)))
    names = {sticker: f"s{number}" for number, sticker in enumerate(stickers)}
    moves = {
        f"{face.lower()}{quarters}": {names[one]: names[_turned(one, axis, quarters)] for one in stickers}
        for (face, axis), quarters in product(AXES.items(), QUARTERS.values())
    }
    start = goal = {f"c{number}": names[corner, AXES["U"]] for number, corner in enumerate(corners)}
    for turn in scramble.split():
        sends = moves[f"{turn[0].lower()}{QUARTERS[turn[1:]]}"]
        start = {corner: sends[place] for corner, place in start.items()}
    return Permutations(start, goal, moves)


def _turned(sticker: Sticker, axis: int, quarters: int) -> Sticker:
    corner, facing = list(sticker[0]), sticker[1]
    second, third = (axis + 1) % 3, (axis + 2) % 3
    for _ in range(quarters if corner[axis] == 1 else 0):
        corner[second], corner[third] = corner[third], -corner[second]
        facing = {second: third, third: second}.get(facing, facing)
    return tuple(corner), facing
