"""Problems for the domains in pddl/. Each generator takes the options of the Fewest model for the same puzzle."""

from collections.abc import Callable
from itertools import combinations, pairwise, product
from pathlib import Path
from typing import NamedTuple

import layouts
from layouts import Fact, Permutations, each, neighbours, rows

from fewest import DIRECTIONS, Cell, read_blocks, read_board, read_rush_hour, read_sokoban


class Problem(NamedTuple):
    domain: str
    start: list[Fact]
    goal: list[Fact]
    has_costs: bool = False

    def text(self) -> str:
        objects = dict.fromkeys(str(word) for fact in self.start for word in fact[1:])
        start, goal = ("".join(f"\n    {_written(fact)}" for fact in facts) for facts in (self.start, self.goal))
        zero, metric = (" (= (total-cost) 0)", "\n  (:metric minimize (total-cost))") if self.has_costs else ("", "")
        return (
            f"(define (problem benchmark) (:domain {self.domain})\n  (:objects {' '.join(objects)})\n"
            f"  (:init{zero}{start})\n  (:goal (and{goal})){metric})\n"
        )


def _written(fact: Fact) -> str:
    words = (_written(word) if fact[0] == "not" and isinstance(word, tuple) else str(word) for word in fact)
    return f"({' '.join(words)})"


def frogs(frogs: int, toads: int) -> Problem:
    cells = [f"c{number}" for number in range(frogs + toads + 1)]
    start = ["frog"] * frogs + ["empty"] + ["toad"] * toads
    facts: list[Fact] = [("gap", "empty"), ("other", "frog", "toad"), ("other", "toad", "frog")]
    facts += rows("at", zip(cells, start, strict=True))
    # With a second gap, off the row, the translator makes no variable for the gap's place, which slows SymK.
    facts.append(("at", "aside", "empty"))
    for left, right in pairwise(cells):
        facts += rows("ahead", [("frog", left, right), ("toad", right, left)])
    return Problem("frogs", facts, rows("at", zip(cells, start[::-1], strict=True)))


def hanoi(discs: int, pegs: int) -> Problem:
    pile, bases = [f"d{number}" for number in range(discs)], [f"p{number}" for number in range(pegs)]
    facts = rows("fits", [*combinations(pile, 2), *product(pile, bases)]) + each("clear", [pile[0], *bases[1:]])
    return Problem("hanoi", facts + rows("on", pairwise([*pile, bases[0]])), rows("on", pairwise([*pile, bases[-1]])))


def hanoi_adl(discs: int, pegs: int) -> Problem:
    pile, bases = [f"d{number}" for number in range(discs)], [f"p{number}" for number in range(pegs)]
    facts = rows("smaller", combinations(pile, 2)) + each("peg", bases)
    return Problem("hanoi-adl", facts + rows("on", product(pile, bases[:1])), rows("on", product(pile, bases[-1:])))


def tiles(board: str, goal: str | None = None) -> Problem:
    def position(places: dict[int, Cell]) -> list[Fact]:
        return [("at", f"tile{tile}", cell) for tile, cell in places.items() if tile]

    start, end = layouts.tile_places(board, goal)
    beside = rows("beside", (pair for _, *pair in neighbours(start.values())))
    return Problem("tiles", [*beside, ("blank", start[0]), *position(start)], position(end))


def rush_hour(board: str) -> Problem:
    lot = read_rush_hour(board=board)
    road = [cell for cell in lot if lot[cell] != "x"]
    facts = rows("next", neighbours(road)) + each("free", lot.cells("."))
    ends = [(rear, rear.step(by, reach)) for rear in road for by in DIRECTIONS.values() for reach in (1, 2)]
    facts += [("span", min(rear, front), rear, front) for rear, front in ends if front in road]
    for name, body in layouts.vehicles(lot).items():
        ways = ("left", "right") if body[0].row == body[1].row else ("up", "down")
        facts += [({2: "car", 3: "truck"}[len(body)], name), ("at", name, body[0])]
        facts += rows("drives", product([name], ways))
    red = lot.cells("A")
    return Problem("rush-hour", facts, [("at", "A", Cell(red[0].row, lot.width - len(red)))])


def klotski(board: str) -> Problem:
    tray, blocks, _ = read_blocks(board)
    facts = each("free", tray.cells(".")) + rows("at", ((cell, f"s{shape}") for cell, shape in blocks.items()))
    for shape, source, target, takes, leaves in layouts.block_steps(board):
        facts.append(({1: "narrow", 2: "broad"}[len(takes)], f"s{shape}", source, target, *takes, *leaves))
    return Problem("klotski", facts, [("at", layouts.block_home(tray), "s2x2")])


def pegs(board: str) -> Problem:
    """The last peg must end in the hole that starts empty, as on the English board."""
    holes, lines = layouts.peg_lines(board)
    full, empty = holes.cells("o"), holes.cells(".")
    start = each("peg", full) + each("empty", empty)
    return Problem("pegs", rows("line", lines) + start, each("peg", empty) + each("empty", full))


def lights_out(board: str) -> Problem:
    lights = read_board(board, "10")
    facts = rows("opposite", [("on", "off"), ("off", "on")])
    facts += [({3: "corner", 4: "edge", 5: "middle"}[len(cross)], *cross) for cross in layouts.crosses(lights).values()]
    facts += [("is", light, "on" if mark == "1" else "off") for light, mark in lights.items()]
    return Problem("lights-out", facts, [("is", light, "off") for light in lights])


def lights_out_adl(board: str) -> Problem:
    lights = read_board(board, "10")
    facts = rows("switches", ((one, other) for one, cross in layouts.crosses(lights).items() for other in cross))
    return Problem("lights-out-adl", facts + each("lit", lights.cells("1")), each("not", each("lit", lights)))


def permutation(pieces: Permutations) -> Problem:
    order = list(pieces.start)
    facts = each("move", pieces.moves) + rows("at", pieces.start.items())
    facts += [("sends", move, *pair) for move, sends in pieces.moves.items() for pair in sends.items()]
    facts += [("idle",), ("first", order[0]), *rows("next", pairwise(order)), ("last", order[-1])]
    return Problem("permutation", facts, [("idle",), *rows("at", pieces.goal.items())], has_costs=True)


def permutation_adl(pieces: Permutations) -> Problem:
    bits = range(len(pieces.start).bit_length())
    sent = [(move, old, new) for move, sends in pieces.moves.items() for old, new in sends.items() if old != new]

    def set_bits(places: dict[str, str]) -> list[Fact]:
        numbered = enumerate(sorted(places), 1)
        return [("set", places[piece], f"b{bit}") for number, piece in numbered for bit in bits if number >> bit & 1]

    # Moves keep the number of set bits, so the goal implies the unset ones. Backward search does better if told.
    goal = set_bits(pieces.goal)
    every = rows("set", product(dict.fromkeys(old for _, old, _ in sent), (f"b{bit}" for bit in bits)))
    facts = each("move", pieces.moves) + each("bit", (f"b{bit}" for bit in bits)) + rows("sends", sent)
    unset = [("not", fact) for fact in every if fact not in goal]
    return Problem("permutation-adl", facts + set_bits(pieces.start), goal + unset)


def sokoban(file: Path | None = None, level: int = 1, board: str | None = None) -> Problem:
    room = read_sokoban(file, level, board=board)

    def position(boxes: frozenset[Cell]) -> list[Fact]:
        return [("box" if cell in boxes else "clear", cell) for cell in room.floor]

    facts = [*rows("next", neighbours(room.floor)), ("player", room.player)]
    return Problem("sokoban", facts + position(room.boxes), position(room.goals), has_costs=True)


def sokoban_named(file: Path | None = None, level: int = 1, board: str | None = None) -> Problem:
    room = read_sokoban(file, level, board=board)
    boxes = {f"box{number}": cell for number, cell in enumerate(sorted(room.boxes))}
    facts = [*rows("next", neighbours(room.floor)), ("player", room.player), *rows("at", boxes.items())]
    facts += [("goal" if cell in room.goals else "plain", cell) for cell in room.floor]
    facts += each("clear", (cell for cell in room.floor if cell not in room.boxes))
    facts += each("home", (box for box, cell in boxes.items() if cell in room.goals))
    return Problem("sokoban-named", facts, each("home", boxes), has_costs=True)


# Each puzzle's encodings. The domains whose names end in -adl need conditional effects or axioms.
ENCODINGS: dict[str, list[Callable[..., Problem]]] = {
    "frogs": [frogs],
    "hanoi": [hanoi, hanoi_adl],
    "tiles": [tiles],
    "rush-hour": [rush_hour],
    "klotski": [klotski],
    "pegs": [pegs],
    "lights-out": [lights_out, lights_out_adl],
    "pancakes": [
        lambda stack: permutation(layouts.pancake_flips(stack)),
        lambda stack: permutation_adl(layouts.pancake_flips(stack)),
    ],
    "cube": [
        lambda scramble: permutation(layouts.cube_turns(scramble)),
        lambda scramble: permutation_adl(layouts.cube_turns(scramble)),
    ],
    "sokoban": [sokoban, sokoban_named],
}
