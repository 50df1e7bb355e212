"""Reads the user's source to tell `a == b & c` from `a == (b & c)`, which build the same expression."""

import linecache
from functools import lru_cache
from itertools import islice
from types import CodeType

from ..errors import user_frame


def lacks_brackets() -> bool:
    """Whether the comparison that is running now has a bare & or | beside it. Without source, it has not."""
    frame = user_frame()
    return _lacks_brackets(frame.f_code, frame.f_code.co_filename, frame.f_lasti)


@lru_cache(maxsize=256)
def _lacks_brackets(code: CodeType, file: str, instruction: int) -> bool:
    import ast

    first, last, start, end = next(islice(code.co_positions(), instruction // 2, None))
    if first is None or last is None:
        return False
    linecache.checkcache(file)
    lines = [line.encode() for line in linecache.getlines(file)[first - 1 : last]]
    if not lines:
        return False
    lines[-1] = lines[-1][:end]
    lines[0] = lines[0][start:]
    source = b"(" + b"".join(lines) + b")"
    try:
        comparison = ast.parse(source, mode="eval").body
    except SyntaxError:
        return False
    if not isinstance(comparison, ast.Compare):
        return False

    # A bracket round the first or last operand keeps it off the edge of the comparison.
    left, right = comparison.left, comparison.comparators[-1]
    at_edge = [
        (left, (left.lineno, left.col_offset) == (comparison.lineno, comparison.col_offset)),
        (right, (right.end_lineno, right.end_col_offset) == (comparison.end_lineno, comparison.end_col_offset)),
    ]
    return any(
        bare and isinstance(side, ast.BinOp) and isinstance(side.op, ast.BitAnd | ast.BitOr) for side, bare in at_edge
    )
