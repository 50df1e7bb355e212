"""Expressions written out again as a model would write them, for messages."""

from ..wording import quoted, some
from .nodes import Among, Const, Node, Op, Read, Select, is_tuple

_LONGEST = 200
_FUNCTIONS = {"abs": "abs", "min": "least", "max": "greatest", "if": "if_else"}
_MIRRORED = {"==": "==", "<": ">", "<=": ">="}


def spell(node: Node) -> str:
    text = _spell(node)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 3] + "..."


def _spell(node: Node) -> str:
    match node:
        case Const(value):
            return quoted(value)
        case Read(variable):
            return variable.name
        case Among(part, allowed) if allowed.size == 1:
            return f"{_operand(part)} == {allowed}"
        case Op("not", (Among(part, allowed),)) if allowed.size == 1:
            return f"{_operand(part)} != {allowed}"
        case Among(part, allowed) if allowed.is_interval and allowed.size > 2:
            return f"{_operand(part)}.among(range({allowed.low}, {allowed.high + 1}))"
        case Among(part, allowed):
            return f"{_operand(part)}.among({some(map(quoted, allowed.ordered()), _LONGEST)})"
        case Select(family, key) if family.is_table:
            return f"{family.name}({_spell(key)})"
        case Select(family, key):
            return f"{family.name}[{_spell(key)[1:-1] if is_tuple(key) else _spell(key)}]"
        case Op("not", (Op("==", (left, right)),)):
            return f"{_operand(left)} != {_operand(right)}"
        case Op("not" | "neg" as operator, (part,)):
            return ("~" if operator == "not" else "-") + _operand(part)
        case Op("and" | "or" as operator, ()):
            return "all_of([])" if operator == "and" else "any_of([])"
        case Op("and" | "or" as operator, parts):
            return (" & " if operator == "and" else " | ").join(map(_operand, parts[:_LONGEST]))
        case Op("==" | "<" | "<=" as operator, (Const() as left, right)):
            return f"{_side(right)} {_MIRRORED[operator]} {_side(left)}"
        case Op("==" | "<" | "<=" as operator, (left, right)):
            return f"{_side(left)} {operator} {_side(right)}"
        case Op("+", (first, *rest)):
            return _operand(first) + "".join(map(_term, rest[:_LONGEST]))
        case Op("*" | "//" | "%" as operator, (left, right)):
            return f"{_operand(left)} {operator} {_operand(right)}"
        case Op(operator, parts):
            return f"{_FUNCTIONS.get(operator, '')}({', '.join(map(_spell, parts[:_LONGEST]))})"
    raise AssertionError(node)


def _operand(node: Node) -> str:
    """A part, in brackets unless it stands alone."""
    alone = isinstance(node, Const | Read | Select) or (
        isinstance(node, Op) and (node.operator in _FUNCTIONS or node.operator == "tuple")
    )
    return _spell(node) if alone else f"({_spell(node)})"


def _side(node: Node) -> str:
    """One side of a comparison: arithmetic needs no brackets there."""
    arithmetic = isinstance(node, Op) and node.operator in ("+", "neg", "*", "//", "%")
    return _spell(node) if arithmetic else _operand(node)


def _term(node: Node) -> str:
    match node:
        case Op("neg", (part,)):
            return f" - {_operand(part)}"
        case Const(value) if value < 0:
            return f" - {-value}"
    return f" + {_operand(node)}"
