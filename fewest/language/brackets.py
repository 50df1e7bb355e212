"""Reads the user's source to tell `a == b & c` from `a == (b & c)`, which build the same expression."""

import ast
import linecache
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import TypeAlias

from ..errors import user_frame

# First line, last line, first column, last column, as a code object gives them.
_Span: TypeAlias = tuple[int | None, ...]


def lacks_brackets() -> bool:
    """Whether the comparison that is running now has a bare & or | beside it. Without source, it has not."""
    frame = user_frame()
    spans = _suspects(_Running(frame.f_code))
    return bool(spans) and next(islice(frame.f_code.co_positions(), frame.f_lasti // 2, None)) in spans


class _Running:
    """A code object as a key. Its own hash takes as long as the code is long, and this is asked at each comparison."""

    __slots__ = ("code",)

    def __init__(self, code: CodeType) -> None:
        self.code = code

    def __hash__(self) -> int:
        return id(self.code)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Running) and other.code is self.code


@lru_cache(maxsize=256)
def _suspects(running: _Running) -> frozenset[_Span]:
    linecache.checkcache(running.code.co_filename)
    return _bare_comparisons("".join(linecache.getlines(running.code.co_filename)))


@lru_cache(maxsize=16)
def _bare_comparisons(source: str) -> frozenset[_Span]:
    try:
        nodes = ast.walk(ast.parse(source)) if "&" in source or "|" in source else ()
    except (SyntaxError, ValueError, RecursionError):
        return frozenset()
    return frozenset(
        (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset)
        for node in nodes
        if isinstance(node, ast.Compare) and _is_bare(node)
    )


def _is_bare(comparison: ast.Compare) -> bool:
    """A bracket round the first or last operand keeps it off the edge of the comparison."""
    left, right = comparison.left, comparison.comparators[-1]
    at_edge = [
        (left, (left.lineno, left.col_offset) == (comparison.lineno, comparison.col_offset)),
        (right, (right.end_lineno, right.end_col_offset) == (comparison.end_lineno, comparison.end_col_offset)),
    ]
    return any(
        bare and isinstance(side, ast.BinOp) and isinstance(side.op, ast.BitAnd | ast.BitOr) for side, bare in at_edge
    )
