"""Reads Rush Hour boards: one on each line, bare or as MOVES BOARD CLUSTER."""

import re
from collections.abc import Iterable, Iterator

from ..board import Board
from ..errors import InputError, Place
from .levels import File, find_level

_SIDE = 6
_FIELD = re.compile(r"[^\s,;/\"']+")
# Signs of a board, sound or broken, that words do not have.
_LEVEL = re.compile(r"AA[o._x]|[o._x]AA|[B-Z]AA[B-Z]|(?=[._]{0,35}[A-Za-z])[A-Za-z._]{24}|^\d+\W+\S{12,}\W+\d+$")
_COMMENT = re.compile(r"#|^\s*(?:;|//|%|```)")
_RULE = re.compile(r"[-=_*~\s]*")


def read_rush_hour(file: File | None = None, level: int = 1, *, board: str | None = None) -> Board:
    """A level of a file, or a typed board. Its marks are a capital letter for a car, `.`, and `x` for a wall."""
    looks_like = "A level is a line with 36 cells, such as ooooooooooooAAoooo..."
    (number, line), name = find_level(file, level, board, rush_hour_levels, lambda text: (None, text), looks_like)
    try:
        return _board(line)
    except InputError as error:
        raise InputError(error.message if file is None else f"level {level}: {error}", Place(name, number)) from None


def rush_hour_levels(lines: Iterable[str]) -> Iterator[tuple[int | None, str]]:
    """A `LEVELS` for models that call `read_rush_hour`.

    Every line counts from the first that looks like a board, except comments. So a broken board keeps its number.
    """
    begun = False
    for number, whole in enumerate(lines, 1):
        line = _COMMENT.split(whole, maxsplit=1)[0].strip()
        begun = begun or _looks_like_level(line)
        if begun and _FIELD.search(line) and not _RULE.fullmatch(line):
            yield number, line


def _looks_like_level(line: str) -> bool:
    """It has a sign of a board, or a board's size: in one piece, in rows, or cell by cell."""
    sizes = [len(field) for field in _FIELD.findall(line)]
    whole = _SIDE**2 in sizes and any(map(str.isalpha, line))
    split = sizes.count(1) >= 30 or (len(sizes) <= 8 and sizes.count(_SIDE) >= 5)
    return whole or split or bool(_LEVEL.search(line))


def _board(line: str) -> Board:
    fields = _FIELD.findall(line)
    if fields and fields[0].rstrip(".):").isdigit():
        del fields[0]
    if fields and fields[-1].isdigit():
        del fields[-1]
    cells = "".join(fields)
    if stray := re.search(r"[^A-Za-z._]", cells):
        raise InputError(f"{stray[0]!r} is not a cell. Use a letter for a car, o or . for empty, and x for a wall.")
    if len(cells) != _SIDE**2:
        raise InputError(f"it has {len(cells):,} cells. Give {_SIDE**2}: {_SIDE} rows of {_SIDE}.")
    board = Board(re.findall("." * _SIDE, _normal(cells)))
    for car in dict.fromkeys(mark for mark in board.values() if mark.isupper()):
        body = board.cells(car)
        first, last = body[0], body[-1]
        if first == last:
            raise InputError(f"car {car} has only one cell, {first}. A car is at least two cells long.")
        if body != [first.step((0, 1) if first.row == last.row else (1, 0), n) for n in range(len(body))]:
            where = ", ".join(map(str, body))
            raise InputError(f"car {car} is bent or in pieces ({where}). A car is one straight line of cells.")
    if len({cell.row for cell in board.cells("A")}) != 1:
        raise InputError("there is no car A lying along a row. A is the car that must reach the right edge.")
    return board


def _normal(cells: str) -> str:
    """In a board that has been put into one letter case, o and x still mean empty and wall."""
    dotted = "." in cells or "_" in cells
    if cells.isupper() and not dotted:
        cells = cells.lower()
    elif cells.isupper() and "X" in cells and "W" not in cells:
        raise InputError("X could be a car or a wall. Write x for a wall, or give the car another letter.")
    if cells.islower() and "n" in cells and "o" in cells:
        raise InputError("with so many cars, o could be car O or empty. Write the cars, and only them, in capitals.")
    if twins := sorted(mark for mark in set(cells) - set("ox") if mark.islower() and mark.upper() in cells):
        raise InputError(f"{twins[0]} and {twins[0].upper()} could be one car or two. Give each car its own capital.")
    return "".join("." if mark in "o._" else mark if mark == "x" else mark.upper() for mark in cells)
