"""Reads Sokoban levels, and checks that each is a closed room with one player and a goal for every box."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .. import limits
from ..board import DIRECTIONS, Board, Cell
from ..errors import InputError, Place
from ..wording import plural
from .levels import File, find_level
from .sokoban_files import Drawing, Row, text_drawings, xml_drawings

_RUN = re.compile(r"(\d*)(\D)|\d+")
_PLAYER = re.compile("[@+pP]")
_SLC = re.compile(r"\s*<(?:\?xml|sokobanlevels)|.*?<l>[^<\n]*</l>\s*<l>", re.IGNORECASE | re.DOTALL)
_MARKS = dict(zip(" -_#.$*@+bBpP", "   #.$*@+$*@+", strict=True))


@dataclass(frozen=True)
class SokobanLevel:
    """`board` has the marks of XSB. `floor` is the room's cells, row by row, and any box or goal that is shut out."""

    board: Board
    floor: tuple[Cell, ...]
    player: Cell
    boxes: frozenset[Cell]
    goals: frozenset[Cell]


def read_sokoban(file: File | None = None, level: int = 1, *, board: str | None = None) -> SokobanLevel:
    """A level of an XSB, SOK or SLC file, or a typed board with rows split by `/` or `|`."""
    looks_like = "A level is rows of # for walls, @ for the player, $ for boxes, . for goals."
    drawing, name = find_level(file, level, board, sokoban_levels, _typed, looks_like)
    try:
        return _level(drawing)
    except _Broken as broken:
        message = str(broken) if file is None else f"level {level}: {broken}"
        raise InputError(message, Place(name, broken.line)) from None


def sokoban_levels(lines: Iterable[str]) -> Iterator[Drawing]:
    """A `LEVELS` for models that call `read_sokoban`. How the file is laid out shows only in the whole of it."""
    text = "\n".join(lines)
    return xml_drawings(text) if _SLC.match(text) else _mended(_bridged(text_drawings(text)))


def _typed(board: str) -> Drawing:
    return Drawing([Row(None, row) for row in re.split(r"[/|\n]", board) if row.strip()])


class _Broken(Exception):
    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message)
        self.line = line


def _bridged(drawings: Iterator[Drawing]) -> Iterator[Drawing]:
    """Between two parts of one level, a line such as `#### 0` is a damaged row and not a title."""
    held = next(drawings, None)
    if held is None:
        return
    for drawing in drawings:
        if drawing.bridge and _players(held.rows + drawing.rows) <= 1 and not any(map(_is_whole, (held, drawing))):
            held.rows += [drawing.bridge, *drawing.rows]
        else:
            yield held
            held = drawing
    yield held


def _players(rows: list[Row]) -> int:
    return sum(len(_PLAYER.findall(row.text)) for row in rows)


def _mended(drawings: Iterator[Drawing]) -> Iterator[Drawing]:
    """Join drawings that make no sense apart and one whole level together: blank lines have strayed between."""
    pieces: list[Drawing] = []
    for drawing in drawings:
        whole = _is_whole(drawing)
        if whole or not drawing.follows_blank:
            yield from (piece for piece in pieces if not piece.is_ornament)
            pieces.clear()
        pieces.append(drawing)
        if whole or _join_last(pieces):
            yield from (piece for piece in pieces[:-1] if not piece.is_ornament)
            yield pieces[-1]
            pieces.clear()
    yield from (piece for piece in pieces if not piece.is_ornament)


def _join_last(pieces: list[Drawing]) -> bool:
    """Join as few of the last pieces as make one room, so that a broken level before them is not swallowed."""
    rows: list[Row] = []
    players = 0
    for taken, piece in enumerate(reversed(pieces), 1):
        rows = piece.rows + rows
        players += _players(piece.rows)
        if players > 1 or len(rows) > limits.BOARD_SIDE:
            break
        if players and taken > 1 and _is_one_room(Drawing(rows)):
            pieces[-taken:] = [Drawing(rows)]
            return True
    return False


def _is_whole(drawing: Drawing) -> bool:
    try:
        _level(drawing)
    except _Broken:
        return False
    return True


def _is_one_room(drawing: Drawing) -> bool:
    if not _is_whole(drawing):
        return False
    level = _level(drawing)
    # Boxes on goals may be walled in, as decoration.
    return level.boxes ^ level.goals <= set(_room(level.board, level.player))


def _level(drawing: Drawing) -> SokobanLevel:
    rows, line = drawing.rows, drawing.rows[0].line if drawing.rows else drawing.line
    if drawing.damage:
        raise _Broken(drawing.damage, line)
    if len(rows) > limits.BOARD_SIDE:
        raise _Broken(f"it has more than {limits.BOARD_SIDE} rows, which is the limit.", line)
    lines = [_expanded(row).rstrip() for row in rows]
    margin = min((len(text) - len(text.lstrip()) for text in lines if text), default=0)
    board = Board([text[margin:] for text in lines])

    players, boxes, goals = board.cells("@", "+"), board.cells("$", "*"), board.cells(".", "*", "+")
    if not players:
        raise _Broken("there is no player. Mark one with @, or with + on a goal.", line)
    if len(players) > 1:
        raise _Broken("there is a second player. Leave only one @ or +.", rows[players[1].row].line)
    room = _room(board, players[0])
    for cell in room:
        if any(cell.step(by) not in board for by in DIRECTIONS.values()):
            raise _Broken(
                f"the wall is open at {cell}, so the player could leave. Close it with #.", rows[cell.row].line
            )
    if len(boxes) != len(goals):
        counts = f"{len(boxes)} box{'' if len(boxes) == 1 else 'es'} and {plural(len(goals), 'goal')}"
        raise _Broken(f"there are {counts}. Give it as many boxes ($) as goals (.).", line)
    floor = tuple(sorted({*room, *boxes, *goals}))
    return SokobanLevel(board, floor, players[0], frozenset(boxes), frozenset(goals))


def _room(board: Board, player: Cell) -> list[Cell]:
    """The cells that walls do not cut off from the player, nearest first."""
    room, seen = [player], {player}
    for cell in room:
        for beside in (cell.step(by) for by in DIRECTIONS.values()):
            if beside not in seen and board.get(beside, "#") != "#":
                seen.add(beside)
                room.append(beside)
    return room


def _expanded(row: Row) -> str:
    """A row with its runs, such as `3#` and `2(#-)`, written out in the plain marks."""
    groups: list[tuple[int, str]] = []
    text = ""
    for run in _RUN.finditer(row.text.rstrip()):
        digits, mark = run[1], run[2]
        if mark is None:
            raise _Broken("a row ends in a number. Follow it with the mark to repeat.", row.line)
        times = int(digits.lstrip("0")[:4] or "0") if digits else 1
        if mark == "(":
            groups.append((times, text))
            text = ""
        elif mark == ")" and groups and not digits:
            times, before = groups.pop()
            text = before + text * times
        elif mark in _MARKS:
            text += _MARKS[mark] * times
        elif mark == "\t":
            raise _Broken("a row has a tab, whose width is unknown. Use spaces.", row.line)
        else:
            raise _Broken(f"{mark!r} is not a mark of Sokoban. Use # @ + $ * . and a space or - for floor.", row.line)
        if len(text.rstrip()) > limits.BOARD_SIDE or max(len(text), len(groups)) > 10 * limits.BOARD_SIDE:
            raise _Broken(f"a row has more than {limits.BOARD_SIDE} cells, which is the limit.", row.line)
    if groups:
        raise _Broken("a row opens a bracket and does not close it. Close it.", row.line)
    return text
