import pytest
from fewest.runners.cpsat.horizons import Horizons
from fewest.runners.cpsat.relay import Question, Relay
from random_boards import random_board, true_distances
from random_puzzles import for_seeds, random_puzzle

from fewest import Impossible, ModelError, Shortest, Solved, Undecided, check, solve, trace
from fewest.analysis.goals import OutOfReach
from fewest.analysis.survey import survey
from fewest.language.puzzle import draft_of


def nothing(*arguments):
    pass


@for_seeds(120)
def test_every_runner_agrees_with_the_brute_force(runner, seed):
    case = random_puzzle(seed)
    result = solve(case.puzzle, runner, time_limit=60)
    if case.optimum is None:
        assert isinstance(result, Impossible)
    else:
        assert isinstance(result, Shortest)
        assert result.cost == case.optimum == case.cost_of(map(str, result.plan))
        assert isinstance(check(case.puzzle, result.plan), Solved)


def test_cpsat_ends_where_a_least_sum_of_costs_is_hard_to_prove_within_one_horizon():
    case = random_puzzle(848)
    assert (case.costs, solve(case.puzzle, "cpsat", time_limit=60).lower_bound) == ("mixed", case.optimum)


@for_seeds(60)
def test_a_limit_on_moves_never_gives_a_wrong_verdict_or_bound(runner, seed):
    case, limit = random_puzzle(seed), seed % 5
    result = solve(case.puzzle, runner, max_moves=limit)
    if isinstance(result, Impossible):
        assert case.optimum is None
        return
    if result.plan is not None:
        assert len(result.plan) <= limit
        assert case.cost_of(map(str, result.plan)) == result.cost
    assert case.optimum is None or result.lower_bound <= case.optimum
    if case.costs == "unit":
        assert isinstance(result, Undecided) == (case.optimum is None or case.optimum > limit)
        assert isinstance(result, Shortest) or result.lower_bound > limit


@for_seeds(150)
def test_the_cpsat_model_of_each_horizon_has_the_brute_force_optimum(seed):
    """This goes round the second argument, which would settle small impossible puzzles before CP-SAT saw them."""
    case = random_puzzle(seed)
    try:
        known = survey(draft_of(case.puzzle).freeze(), nothing)
    except OutOfReach:
        assert case.optimum is None
        return
    assert case.optimum is None or known.cost.least <= case.optimum
    assert known.length.least == 0 or case.cheapest_within(min(8, known.length.least - 1)) is None
    horizons = Horizons(known, nothing)
    for horizon in (1, 2, 3, 6):
        solution = Relay(horizons, nothing).answer(Question(horizon), None, nothing).solution
        assert (solution is None) == (case.cheapest_within(horizon) is None)
        if solution is not None:
            state, paid = case.start, 0
            for move in horizons.plan(horizon, solution):
                state, cost = case.step(state, case.moves[move.index])
                paid += cost
            assert case.solved(state)
            assert paid == case.cheapest_within(horizon)


@for_seeds(70)
def test_pruning_the_order_of_moves_keeps_a_cheapest_plan(seed):
    """Boards are rich in moves that commute, undo each other or add up to a third."""
    puzzle = random_board(seed)
    assert getattr(solve(puzzle, "cpsat"), "cost", None) == next(iter(true_distances(puzzle).values()))


@for_seeds(300)
def test_a_model_is_refused_just_when_a_fault_can_be_reached(seed):
    case = random_puzzle(seed, faults=True)
    if case.faulty:
        with pytest.raises(ModelError):
            solve(case.puzzle, "search")
    else:
        assert getattr(solve(case.puzzle, "search"), "cost", None) == case.optimum


@for_seeds(80)
def test_a_trace_finds_a_plan_just_when_there_is_one(seed):
    case = random_puzzle(seed)
    *_, last = trace(case.puzzle)
    assert last.kind == ("exhausted" if case.optimum is None else "solved")
    assert last.plan is None or case.cost_of(map(str, last.plan)) >= case.optimum
    *_, last = trace(case.puzzle, max_moves=3)
    assert (last.kind == "solved") == (case.cheapest_within(3) is not None)
