"""Random PDDL tasks, as nested lists, with a brute force that interprets them lifted and shares no code with Fewest.

Most actions carry a token from place to place, so groups of facts abound. Some are spoilt, so that a group just fails.
"""

import heapq
import itertools
import random

OBJECTS = {"token": ["t1", "t2"], "place": ["home", "p1", "p2"]}
OBJECTS["object"] = OBJECTS["token"] + OBJECTS["place"]
PREDICATES = {"at": ["token", "place"], "held": ["token"], "lit": ["place"], "free": [], "road": ["place", "place"]}
PARAMETERS = {"?t": "token", "?a": "place", "?b": "place"}
CARRYING = [
    ([["at", "?t", "?a"]], [["at", "?t", "?b"]]),
    ([["at", "?t", "?a"], ["free"]], [["held", "?t"]]),
    ([["held", "?t"]], [["at", "?t", "?a"], ["free"]]),
    ([["lit", "?a"]], [["lit", "?b"]]),
]


def text(form):
    return f"({' '.join(map(text, form))})" if isinstance(form, list) else str(form)


class RandomTask:
    def __init__(self, seed):
        chance = self.chance = random.Random(seed)
        self.costs = chance.random() < 0.5
        self.actions = {
            f"act{number}": self._action(*chance.choice(CARRYING)) for number in range(chance.randint(3, 5))
        }
        roads = [("road", *ends) for ends in itertools.product(OBJECTS["place"], repeat=2) if chance.random() < 0.7]
        places = [("at", token, chance.choice(OBJECTS["place"])) for token in [*OBJECTS["token"], "t1"]]
        self.start = frozenset([*roads, *places[: chance.choice([2, 2, 2, 3])], ("free",), ("lit", "home")])
        self.tolls = {place: chance.choice([0, 1, 4]) for place in OBJECTS["place"][chance.choice([0, 0, 1]) :]}
        self.goal = ["and", self._atom({}), self._atom({}), self._condition({}, chance.choice([0, 0, 2]))]

    def write(self, folder):
        declared = [[name, *(f"?x{n} - {kind}" for n, kind in enumerate(kinds))] for name, kinds in PREDICATES.items()]
        parameters = [f"{name} - {kind}" for name, kind in PARAMETERS.items()]
        domain = ["define", ["domain", "random"], [":types", "token place"], [":constants", "home - place"]]
        domain += [[":predicates", *declared], [":functions", ["total-cost"], ["toll", "?p - place"]]]
        for name, (precondition, effect) in self.actions.items():
            domain.append(
                [":action", name, ":parameters", parameters, ":precondition", precondition, ":effect", effect]
            )
        start = [*map(list, sorted(self.start)), *(["=", ["toll", place], toll] for place, toll in self.tolls.items())]
        problem = ["define", ["problem", "one"], [":domain", "RANDOM"], [":objects", "t1 t2 - token p1 p2 - place"]]
        problem += [[":init", *start], [":goal", self.goal], *[[":metric minimize (total-cost)"]] * self.costs]
        for name, form in ("domain", domain), ("problem", problem):
            (folder / f"{name}.pddl").write_text(text(form))
        return folder / "domain.pddl", folder / "problem.pddl"

    # The brute force.

    def successors(self, state):
        """From each move's name to the state after it and its cost."""
        found = {}
        for name, (precondition, effect) in self.actions.items():
            for objects in itertools.product(*(OBJECTS[kind] for kind in PARAMETERS.values())):
                binding = dict(zip(PARAMETERS, objects, strict=True))
                if self.holds(precondition, state, binding):
                    changes = list(self._changes(effect, state, binding))
                    added, deleted, paid = ([one for kind, one in changes if kind == wanted] for wanted in "+-$")
                    if not self.costs or None not in paid:
                        after = state - set(deleted) | set(added)
                        found[" ".join((name, *objects))] = after, sum(paid) if self.costs else 1
        return found

    def optimum(self):
        order, seen = itertools.count(1), set()
        queue = [(0, 0, self.start)]
        while queue:
            paid, _, state = heapq.heappop(queue)
            if self.holds(self.goal, state, {}):
                return paid
            for after, cost in () if state in seen else self.successors(state).values():
                heapq.heappush(queue, (paid + cost, next(order), after))
            seen.add(state)
        return None

    def holds(self, form, state, binding):
        head, *rest = form
        if head in ("forall", "exists"):
            (name, _, kind), body = rest
            return (all if head == "forall" else any)(
                self.holds(body, state, binding | {name: one}) for one in OBJECTS[kind]
            )
        if head in ("and", "or", "not", "imply"):
            values = [self.holds(part, state, binding) for part in rest]
            return {"and": all(values), "or": any(values), "not": not any(values), "imply": values != [True, False]}[
                head
            ]
        objects = [binding.get(term, term) for term in rest]
        return objects[0] == objects[1] if head == "=" else (head, *objects) in state

    def _changes(self, form, state, binding):
        match form:
            case ["and", *parts]:
                for part in parts:
                    yield from self._changes(part, state, binding)
            case ["when", condition, body]:
                yield from self._changes(body, state, binding) if self.holds(condition, state, binding) else ()
            case ["forall", [name, _, kind], body]:
                for one in OBJECTS[kind]:
                    yield from self._changes(body, state, binding | {name: one})
            case ["increase", _, amount]:
                yield "$", amount if isinstance(amount, int) else self.tolls.get(binding[amount[1]])
            case ["not", atom]:
                yield "-", tuple(binding.get(term, term) for term in atom)
            case atom:
                yield "+", tuple(binding.get(term, term) for term in atom)

    # The parts of the task.

    def _action(self, before, after):
        chance = self.chance.random
        needs = [atom for atom in before if chance() > 0.05]
        needs += [self._condition(PARAMETERS, 2)] * (chance() < 0.4) + [["road", "?a", "?b"]] * (chance() < 0.5)
        changes = [["not", atom] for atom in before if chance() > 0.05] + [atom for atom in after if chance() > 0.05]
        if chance() < 0.25:
            changes = [["when", self._condition(PARAMETERS, 1), one] if chance() < 0.4 else one for one in changes]
        elif chance() < 0.15:
            changes = [["when", ["and", *needs], ["and", *changes]]]
            needs = []
        if chance() < 0.2:
            name, kind = self.chance.choice([("?a", "place"), ("?u", "token")])
            scope = PARAMETERS | {name: kind}
            atom = self._atom(scope)
            body = ["when", self._condition(scope, 0), self.chance.choice([atom, ["not", atom]])]
            changes.append(["forall", [name, "-", kind], body])
        payment = ["increase", ["total-cost"], self.chance.choice([0, 1, 3, ["toll", "?b"]])]
        changes += self.chance.choice([[], [payment], [payment], [["when", ["free"], payment], payment]])
        return ["and", *needs], ["and", *changes]

    def _term(self, kind, scope):
        names = [name for name in scope if scope[name] == kind]
        return self.chance.choice(names + ["home"] * (kind == "place") if "?t" in scope else names + OBJECTS[kind])

    def _atom(self, scope):
        name = self.chance.choice(["at", "at", "held", "lit", "free"])
        return [name, *(self._term(kind, scope) for kind in PREDICATES[name])]

    def _condition(self, scope, depth):
        head = self.chance.choice(["atom", "atom", "not", "="] + ["and", "or", "imply", "forall", "exists"] * depth)
        if head in ("forall", "exists"):
            name, kind = self.chance.choice([("?a", "place"), ("?u", "token")])
            return [head, [name, "-", kind], self._condition(scope | {name: kind}, depth - 1)]
        if head == "=":
            return ["not", ["=", self._term("place", scope), self._term("place", scope)]]
        if head == "atom":
            return self._atom(scope)
        return [head, *(self._condition(scope, max(0, depth - 1)) for _ in range(1 if head == "not" else 2))]
