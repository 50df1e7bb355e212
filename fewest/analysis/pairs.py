"""Which values, and which pairs of values, can occur within so many moves of the start or of the goal (h²).

A *fact* is a listed variable with one of its values, and a set of facts is an int with a bit for each. A *layer* gives
each fact the set of facts that may hold beside it; a fact that may hold at all is beside itself.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ..rules.extent import Value
from ..rules.nodes import Variable
from .cases import Allowed, is_listed
from .outlines import Outline

MOST_FACTS = 3000
_MOST_WORK = 1_500_000  # in sets of facts combined

Layer: TypeAlias = Sequence[int]


def members(facts: int) -> Iterator[int]:
    while facts:
        lowest = facts & -facts
        yield lowest.bit_length() - 1
        facts ^= lowest


class Facts:
    """Numbers the facts. Variables are taken while there is room; analyses treat the rest as unknown."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.listed: list[tuple[Variable, Value]] = []
        self.of_variable: dict[Variable, int] = {}
        for variable in variables:
            if is_listed(variable) and len(self.listed) + len(variable.values) <= MOST_FACTS:
                self.of_variable[variable] = (2 ** len(variable.values) - 1) << len(self.listed)
                self.listed.extend((variable, value) for value in variable.values)
        self.all: int = 2 ** len(self.listed) - 1
        self._bits = {fact: 1 << number for number, fact in enumerate(self.listed)}

    def sets(self, allowed: Allowed) -> dict[Variable, int]:
        return {
            variable: sum(self._bits[variable, value] for value in values)
            for variable, values in allowed.items()
            if variable in self.of_variable
        }

    def values(self, facts: int) -> frozenset[Value]:
        return frozenset(self.listed[fact][1] for fact in members(facts))

    def layer_of(self, allowed: Allowed, within: Layer | None = None) -> Layer:
        """The layer of the states in which the variables have allowed values."""
        possible = self.all
        for variable, facts in self.sets(allowed).items():
            possible &= ~self.of_variable[variable] | facts
        if within is not None:
            possible &= beside(within, held(within), list(self.sets(allowed).values())) or 0
        layer = [0] * len(self.listed)
        for fact in members(possible):
            layer[fact] = possible & ~self.of_variable[self.listed[fact][0]] | 1 << fact
        return layer if within is None else [ours & theirs for ours, theirs in zip(layer, within, strict=True)]


@dataclass(frozen=True)
class Reach:
    """`layers[t]` covers every state within t moves, and the last layer covers every distance."""

    layers: Sequence[Layer]
    first_use: Sequence[int | None]  # by case: the first layer in which it may apply, if any

    def at(self, moves: int) -> Layer:
        return self.layers[min(moves, len(self.layers) - 1)]


def held(layer: Layer) -> int:
    """The facts that may hold."""
    return sum(row & 1 << fact for fact, row in enumerate(layer))


def beside(layer: Layer, possible: int, choices: Sequence[int]) -> int | None:
    """The facts that may hold beside one fact from each choice. None if the choices cannot be met together."""
    for choice in choices:
        choice &= possible
        if choice & (choice - 1):
            companions = 0
            for fact in members(choice):
                companions |= layer[fact]
            possible &= companions
        elif choice:
            possible &= layer[choice.bit_length() - 1]
        else:
            return None
    return possible if all(choice & possible for choice in choices) else None


def distance(facts: Facts, reach: Reach, allowed: Allowed) -> int | None:
    """No state with the allowed values is nearer than this. None if there is no such state."""
    choices = list(facts.sets(allowed).values())
    found = (moves for moves, layer in enumerate(reach.layers) if beside(layer, held(layer), choices) is not None)
    return next(found, None)


def spread(facts: Facts, first: Layer, outlines: Sequence[Outline], limit: Layer, tick: Callable[[], None]) -> Reach:
    """Grow layers from the first, never past `limit`, until they stop changing or the budget is spent."""
    cases = []
    for outline in outlines:
        after = facts.sets(outline.after)
        changed = sum(facts.of_variable[variable] for variable in after)
        made = [(fact, facts.of_variable[variable]) for variable, choice in after.items() for fact in members(choice)]
        cases.append((list(facts.sets(outline.before).values()), changed, sum(after.values()), made))
    effort = 3 * len(first) + sum(1 + sum(map(int.bit_count, before)) + len(made) for before, _, _, made in cases)

    layers = [first]
    first_use: list[int | None] = [None] * len(cases)
    for moves in range(_MOST_WORK // max(1, effort)):
        tick()
        layer, possible = layers[-1], held(layers[-1])
        grown = list(layer)
        for number, (before, changed, all_made, made) in enumerate(cases):
            kept = beside(layer, possible, before)
            if kept is None:
                continue
            if first_use[number] is None:
                first_use[number] = moves
            together = kept & ~changed | all_made
            for fact, rivals in made:
                grown[fact] |= (together & ~rivals | 1 << fact) & limit[fact]
        for fact, row in enumerate(layer):
            for other in members(grown[fact] & ~row):
                grown[other] |= 1 << fact
        if grown == list(layer):
            return Reach(layers, first_use)
        layers.append(grown)
    return Reach([*layers, limit], [len(layers) - 1 if use is None else use for use in first_use])


def sharpen(facts: Facts, always: Layer, possible: int, allowed: Allowed, wanted: Sequence[Variable]) -> Allowed:
    """Narrow the allowed values of the `wanted` variables to those that can stand beside the rest."""
    kept = beside(always, possible, list(facts.sets(allowed).values())) or 0
    narrowed = {one: facts.values(kept & facts.of_variable[one]) for one in wanted if one in facts.of_variable}
    return {**allowed, **narrowed}


def reversed_outline(outline: Outline) -> Outline:
    """The case run backwards."""
    found = {variable: outline.before.get(variable, frozenset(variable.values)) for variable in outline.after}
    return Outline({**outline.before, **outline.after}, found)
