import pytest
from random_boards import random_board, true_distances
from random_puzzles import for_seeds

from fewest.analysis import pairs
from fewest.analysis.goals import OutOfReach
from fewest.analysis.survey import survey
from fewest.language.puzzle import draft_of


@pytest.mark.parametrize(("in_layers", "in_all"), [(10**6, 10**7), (400, 10**7), (400, 900), (0, 0)])
@for_seeds(25)
def test_the_layers_cover_every_state_however_soon_the_budget_runs_out(monkeypatch, in_layers, in_all, seed):
    monkeypatch.setattr(pairs, "_WORK_IN_LAYERS", in_layers)
    monkeypatch.setattr(pairs, "_WORK_IN_ALL", in_all)
    puzzle = random_board(seed)
    rules, distances = draft_of(puzzle).freeze(), true_distances(puzzle)
    try:
        known = survey(rules, lambda: None)
    except OutOfReach:
        assert distances[rules.start] is None
        return
    assert distances[rules.start] is None or known.cost.least <= distances[rules.start]
    for state, distance in list(distances.items())[:200]:
        allowed = {variable: frozenset([state[variable.index]]) for variable in rules.variables}
        assert pairs.distance(known.facts, known.from_start, allowed) is not None
        if distance is not None:
            assert pairs.distance(known.facts, known.from_goal, allowed) * rules.cheapest_move <= distance
