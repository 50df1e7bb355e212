"""What the readers of level files share: where a level comes from, and picking one by its number."""

import os
from collections.abc import Iterable
from typing import TypeAlias, TypeVar

from ..errors import InputError, Place
from ..wording import plural, quoted
from .text import read_text, shown

File: TypeAlias = str | os.PathLike[str]
Level = TypeVar("Level")


def source(file: File | None, board: str | None) -> tuple[str, str]:
    """The text to read, from a file or typed as a board, and what to call it in messages."""
    if file is not None and board is None:
        return read_text(os.fspath(file)), shown(os.fspath(file))
    if board is not None and file is None:
        return board, "the board"
    raise InputError("give either a board or a file of levels, not both.")


def pick(levels: Iterable[Level], number: int, name: str, looks_like: str) -> Level:
    """The level with this number, counting from 1. Broken levels count too."""
    total = 0
    for total, level in enumerate(levels, 1):
        if total == number:
            return level
    if not total:
        raise InputError(f"it holds no level. {looks_like}", Place(name))
    raise InputError(
        f"there is no level {quoted(number)}: it holds {plural(total, 'level')}. Give a level from 1 to {total}.",
        Place(name),
    )
