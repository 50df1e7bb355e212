import itertools
import random

import pytest
from fewest.runners.cpsat.horizons import Horizons
from fewest.runners.cpsat.relay import Question, Relay
from random_boards import true_distances
from random_puzzles import for_seeds

from fewest import Puzzle, load
from fewest.analysis.goals import OutOfReach
from fewest.analysis.survey import survey
from fewest.analysis.symmetry import mirrors
from fewest.language.puzzle import draft_of


def nothing(*arguments):
    pass


def surveyed(puzzle):
    return survey(draft_of(puzzle).freeze(), nothing)


@pytest.mark.parametrize(
    ("name", "options", "number"),
    [("couples", {"couples": 4, "boat": 3}, 6), ("hanoi", {"pegs": 4}, 1), ("hanoi", {}, 0), ("frogs", {}, 1)],
)
def test_exchanging_two_couples_two_spare_pegs_or_left_and_right_is_a_mirror(name, options, number):
    known = surveyed(load(name, **options))
    assert len(mirrors(known.unrolling, known.facts, nothing)) == number


def triplets(seed):
    """Three tokens with the same moves. Often a cost, a safety rule or the goal sets one apart."""
    chance, puzzle = random.Random(seed), Puzzle("Triplets")
    tokens = puzzle.array("token", "abcd", start=["a"] * 3).values()
    for number in range(chance.randint(5, 9)):
        old, new, beside, pushed = chance.choices("abcd", k=4)
        dear = chance.choice([*[None] * 9, 0])
        for (index, one), (_, other) in itertools.permutations(enumerate(tokens), 2):
            with puzzle.move(number, one, other, cost=3 if index == dear else 1) as move:
                move.needs((one == (old if number else "a")) & other.among(beside, "a"))
                move.next[one] = new
                if number % 3 == 2:
                    move.next[other] = pushed
    pairs = list(itertools.permutations(tokens, 2))
    first, second = chance.choices("bcd", k=2)
    for one, other in chance.choice([pairs, pairs[:1], pairs[-2:], []]):
        puzzle.always((one != first) | (other != second))
    wanted = chance.choice("bcd")
    puzzle.goal(chance.choice([tokens[0] == wanted, tokens[2] == wanted, (tokens[1] == wanted) | (tokens[2] == "b")]))
    for one, other in chance.choice([pairs, pairs[-1:], []]):
        puzzle.goal(one == other)
    return puzzle


@for_seeds(150)
def test_skipping_mirror_images_keeps_a_cheapest_plan(seed):
    puzzle = triplets(seed)
    optimum = next(iter(true_distances(puzzle).values()))
    try:
        horizons = Horizons(surveyed(puzzle), nothing)
    except OutOfReach:
        assert optimum is None
        return
    horizon = optimum or 4
    solution = Relay(horizons, nothing).answer(Question(horizon), None, nothing).solution
    assert optimum == (solution and sum(move.cost.value for move in horizons.plan(horizon, solution)))
