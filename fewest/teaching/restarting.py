"""The same rules, starting from another state."""

from dataclasses import replace

from ..rules.nodes import Among, Family, Node, Op, Read, Select
from ..rules.parts import Condition, Effect, Rules, Values


def starting_at(rules: Rules, state: Values) -> Rules:
    """A variable knows its start, so every expression is built again on new variables."""
    variables = tuple(replace(variable, start=value) for variable, value in zip(rules.variables, state, strict=True))
    arrays: dict[Family, Family] = {}

    def rebuilt(node: Node) -> Node:
        match node:
            case Read(variable):
                return Read(variables[variable.index])
            case Among(part, allowed):
                return Among(rebuilt(part), allowed)
            case Select(family, key):
                if not family.is_table and family not in arrays:
                    arrays[family] = replace(family, members={k: rebuilt(one) for k, one in family.members.items()})
                return Select(arrays.get(family, family), rebuilt(key), node.place)
            case Op(operator, parts):
                return Op(operator, tuple(map(rebuilt, parts)), node.place)
        return node

    def conditions(old: tuple[Condition, ...]) -> tuple[Condition, ...]:
        return tuple(replace(condition, node=rebuilt(condition.node)) for condition in old)

    def effect(old: Effect) -> Effect:
        target = rebuilt(old.target)
        assert isinstance(target, Read | Select)
        return Effect(target, rebuilt(old.value), old.place)

    moves = tuple(
        replace(move, needs=conditions(move.needs), effects=tuple(map(effect, move.effects)), cost=rebuilt(move.cost))
        for move in rules.moves
    )
    return Rules(rules.name, variables, moves, conditions(rules.safety), conditions(rules.goal))
