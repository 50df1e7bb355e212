"""Reads conditions and effects, against the names that the task declares."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .. import limits
from ..errors import InputError, Place, did_you_mean
from .syntax import Group, Item, Word, expected, group, operands, word
from .task import Atom, Effect, Formula, Junction, Not, Parameters

TOTAL_COST = "total-cost"
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII)

_NUMERIC = "numeric fluents"
_UNSUPPORTED = {
    **dict.fromkeys(("<", "<=", ">", ">=", "+", "-", "*", "/"), _NUMERIC),
    **dict.fromkeys(("assign", "increase", "decrease", "scale-up", "scale-down"), _NUMERIC),
    **dict.fromkeys(("oneof", "probabilistic", "unknown"), "uncertain states and effects"),
    **dict.fromkeys(("always", "sometime", "within", "at-most-once"), "trajectory constraints"),
    "preference": "preferences",
}


def unsupported(what: str, place: Place) -> InputError:
    return InputError(f"Fewest does not support {what}. Rewrite the task without, or use another planner.", place)


def amount_of(item: Item) -> int:
    if isinstance(item, Group) or not NUMBER.fullmatch(item.text):
        raise unsupported("object fluents, or sums as values", item.place)
    whole, _, fraction = item.text.partition(".")
    if not whole.isdecimal() or fraction.strip("0") or len(whole) > 12 or int(whole) > limits.NUMBER:
        message = f"{item.text[:40]} is not a whole number from 0 to 999,999,999,999, as a cost must be."
        raise InputError(f"{message} Scale all costs to such numbers.", item.place)
    return int(whole)


def typed(items: Sequence[Item]) -> Iterator[tuple[Item, list[Word]]]:
    """Each item of a list such as `a b - type c`, with the types that it may have."""
    waiting: list[Item] = []
    rest = iter(items)
    for item in rest:
        if not isinstance(item, Word) or not item.text.startswith("-"):
            waiting.append(item)
            continue
        kind = Word(item.text[1:], item.place) if item.text != "-" else next(rest, item)
        either = kind.items[1:] if isinstance(kind, Group) and kind.head == "either" else [kind]
        if kind is item or not all(isinstance(one, Word) for one in either):
            raise expected("a type", kind)
        yield from ((one, [name for name in either if isinstance(name, Word)]) for one in waiting)
        waiting = []
    yield from ((one, [Word("object", one.place)]) for one in waiting)


@dataclass
class Vocabulary:
    """`objects` has the objects of each type, and `predicates` and `functions` how many arguments each takes."""

    objects: dict[str, dict[str, None]] = field(default_factory=lambda: {"object": {}})
    predicates: dict[str, int] = field(default_factory=lambda: {"=": 2})
    functions: dict[str, int] = field(default_factory=lambda: {TOTAL_COST: 0})

    def type_of(self, name: Word) -> str:
        if name.text not in self.objects:
            hint = did_you_mean(name.text, self.objects)
            raise InputError(f"there is no type `{name.text}`.{hint} Declare it in (:types ...).", name.place)
        return name.text

    def parameters(self, items: Sequence[Item]) -> Parameters:
        found: dict[str, list[str]] = {}
        for item, kinds in typed(items):
            if not (name := word(item, "a parameter")).startswith("?") or name in found:
                raise expected("a new parameter, such as ?x,", item)
            found[name] = list({one: None for kind in kinds for one in self.objects[self.type_of(kind)]})
        return found

    def atom(self, item: Item, scope: dict[str, str], of_function: bool = False) -> Atom:
        """`scope` gives each parameter in force a name that no other has."""
        form, known = group(item, "an atom in brackets"), self.functions if of_function else self.predicates
        if form.head not in known:
            if form.head in _UNSUPPORTED or form.head in self.functions:
                raise unsupported(f"{_UNSUPPORTED.get(form.head, _NUMERIC)} (`{form.head}`)", form.place)
            if not form.head or form.head in ("and", "or", "not", "imply", "forall", "exists", "when"):
                raise expected("an atom", form)
            kind, hint = "function" if of_function else "predicate", did_you_mean(form.head, known)
            raise InputError(f"there is no {kind} `{form.head}`.{hint} Declare it in (:{kind}s ...).", form.place)
        arguments = []
        for argument in operands(form, known[form.head]):
            if isinstance(argument, Group) and (form.head == "=" or argument.head in self.functions):
                raise unsupported(f"{_NUMERIC} or object fluents", form.place)
            name = word(argument, "an object or a parameter")
            if name not in scope and name not in self.objects["object"]:
                hint = did_you_mean(name, scope if name.startswith("?") else self.objects["object"])
                raise InputError(f"`{name}` is not declared.{hint} Declare it, or mend its name.", argument.place)
            arguments.append(scope.get(name, name))
        return Atom(form.head, tuple(arguments))

    def condition(self, item: Item, scope: dict[str, str]) -> Formula:
        form = group(item, "a condition in brackets")
        match form.head:
            case "" if not form.items:
                return True
            case "and" | "or":
                return Junction(form.head == "and", tuple(self.condition(part, scope) for part in form.items[1:]))
            case "not":
                return Not(self.condition(operands(form, 1)[0], scope))
            case "imply":
                first, second = (self.condition(part, scope) for part in operands(form, 2))
                return Junction(False, (Not(first), second))
            case "forall" | "exists":
                parameters, scope, body = self._quantified(form, scope)
                return Junction(form.head == "forall", (self.condition(body, scope),), parameters)
        return self.atom(form, scope)

    def effects(self, item: Item, scope: dict[str, str], around: Effect) -> Iterator[Effect]:
        """`around` holds the conditions and parameters of the enclosing `when` and `forall`."""
        form = group(item, "an effect in brackets")
        match form.head:
            case "and" | "" if form.head or not form.items:
                for part in form.items[1:]:
                    yield from self.effects(part, scope, around)
            case "forall":
                parameters, scope, body = self._quantified(form, scope)
                yield from self.effects(
                    body, scope, around._replace(parameters={**(around.parameters or {}), **parameters})
                )
            case "when":
                condition, body = operands(form, 2)
                both = Junction(True, (around.condition, self.condition(condition, scope)))
                yield from self.effects(body, scope, around._replace(condition=both))
            case "increase" if is_total_cost(operands(form, 2)[0]):
                if is_total_cost(amount := form.items[2]):
                    raise unsupported(f"{_NUMERIC} (a cost that depends on the cost so far)", form.place)
                if isinstance(amount, Group):
                    yield around._replace(atom=self.atom(amount, scope, of_function=True))
                else:
                    yield around._replace(amount=amount_of(amount))
            case _:
                atom = self.atom(operands(form, 1)[0] if form.head == "not" else form, scope)
                if atom.name == "=":
                    raise expected("an effect", form)
                yield around._replace(atom=atom, value=form.head != "not")

    def _quantified(self, form: Group, scope: dict[str, str]) -> tuple[Parameters, dict[str, str], Item]:
        declared, body = operands(form, 2)
        parameters = self.parameters(group(declared, "a list of parameters").items)
        renamed = {name: f"{scope[name]} inner" if name in scope else name for name in parameters}
        return {renamed[name]: objects for name, objects in parameters.items()}, scope | renamed, body


def is_total_cost(item: Item) -> bool:
    return (item.text if isinstance(item, Word) else item.head * (len(item.items) == 1)) == TOTAL_COST
