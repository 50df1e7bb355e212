"""Plan files: the JSON that `fewest solve --json` prints, or text with one move on each line, in brackets or not."""

import json
import re
from collections.abc import Iterator

from ..checking import MoveNames
from ..errors import InputError, Place
from ..language.draft import Notation
from ..language.puzzle import Puzzle, draft_of
from ..results import Shortest
from ..rules.parts import Move, folded
from .result_json import FORMAT
from .saving import save
from .text import read_text, shown

_NUMBERING = re.compile(r"(?:(?:step|move)\s*)?(?:\(?\d+\s*[.):,-]\s*|\d+\s+)|[-*•]\s+", re.IGNORECASE)
_COMMENT = re.compile(r"#|(?:^|(?<=\s))(?://|;|%)")
_TIMED = re.compile(r"(?:[\d.]+\s*:\s*)?\((.*)\)(?:\s*\[[\d.]+\])?")  # as some planners write: 0.001: (move a b) [1]
_FENCE = "```"


def write_plan(file: str, result: Shortest, puzzle: Puzzle) -> None:
    """In the format of the International Planning Competition."""
    kind = "unit" if draft_of(puzzle).freeze().counts_moves else "general"
    lines = [*(f"({move})" for move in result.plan), f"; cost = {result.cost} ({kind} cost)"]
    save(file, "".join(f"{line}\n" for line in lines).encode())


def read_plan(file: str, puzzle: Puzzle) -> list[Move]:
    """The moves in a file. Its first line may be the puzzle's name, or any heading that ends in a colon."""
    draft = draft_of(puzzle)
    names = MoveNames(draft.freeze())
    by_letter = {letter: name for name, letter in draft.notation.letters.items()} if draft.notation else {}
    text, file = read_text(file), shown(file)
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    moves: list[Move] = []
    for number, line in lines:
        readings = list(_readings(line))
        move = next(filter(None, map(names.get, readings)), None)
        if move is None and line.endswith(":"):
            move = next(filter(None, map(names.get, _readings(line[:-1]))), None)
        heading = not moves and (line.endswith(":") or folded(line) == folded(puzzle.name))
        if move is not None:
            moves.append(move)
        elif draft.notation and (letters := _letters(readings[-1], draft.notation)):
            moves.extend(names.find(by_letter[letter]) for letter in letters)
        elif not moves and line.startswith(("{", "[")):
            rest = "\n".join(text.split("\n")[number - 1 :]).rstrip().removesuffix(_FENCE)
            return [names.find(name, Place(file)) for name in _json_plan("\n" * (number - 1) + rest, file)]
        elif not heading and not _COMMENT.match(line) and not line.startswith(_FENCE):
            names.find(readings[-1], Place(file, number))
    return moves


def _letters(line: str, notation: Notation) -> str:
    """The line's letters, if all of it is in the notation, with or without the notation's name before it."""
    letters = "".join(line.removeprefix(f"{notation.name}:").split())
    return letters if set(letters) <= set(notation.letters.values()) else ""


def _readings(line: str) -> Iterator[str]:
    """What the line may mean, the most literal first, since a move's name may itself have a number or a # in it."""
    numbering = _NUMBERING.match(line)
    for text in (line, line[numbering.end() :]) if numbering else (line,):
        comments = [comment.start() for comment in _COMMENT.finditer(text, 0, 1000)]
        for end in (len(text), *reversed(comments)):
            whole = text[:end].strip()
            bare = whole.rstrip(".,;").rstrip()
            yield whole
            yield bare
            # A quote goes only with its partner: R' is not R.
            bare = bare.replace("’", "'").replace("‘", "'").replace("′", "'")
            yield bare
            if len(bare) > 2 and bare[0] + bare[-1] in ('""', "''", "``", "()"):
                yield bare[1:-1]
            elif timed := _TIMED.fullmatch(bare):
                yield timed[1]


def _json_plan(text: str, file: str) -> list[str]:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        place = Place(file, getattr(error, "lineno", None))
        cause = getattr(error, "msg", "it is too deep or too large")
        raise InputError(f"this is not valid JSON: {cause}. Save it again from `fewest solve --json`.", place) from None
    if isinstance(content, dict):
        if str(content.get("format", FORMAT)) != str(FORMAT):
            raise InputError(
                f"its format is {content['format']!r}, and this version reads format {FORMAT}. Upgrade Fewest.",
                Place(file),
            )
        content = content.get("plan")
    if not isinstance(content, list) or not all(isinstance(name, str) for name in content):
        raise InputError('it holds no plan. "plan" must be a list of the names of moves.', Place(file))
    return content
