import re

import pytest

from fewest import ModelError, load, solve

HEAD = """\
puzzle = Puzzle("Faults")
x, y = (puzzle.var(name, range({size}), start=start) for name, start in [("x", 0), ("y", {size} - 1)])
row = puzzle.array("row", range(3), start=[0, 1, 2])
puzzle.goal(x == 1)
with puzzle.move("up") as move:
    move.needs(x < {size} - 1)
    move.next[x] = x + 1
"""
# Far more states than can be explored, so that only a proof from the rules will do.
NOISE = """\
for switch in puzzle.array("noise", bool, start=[False] * 40).values():
    with puzzle.move("flip", switch) as move:
        move.next[switch] = ~switch
"""


def puzzle_with(model, body, size=5, cost="1", noise=""):
    return load(model(f"{HEAD.format(size=size)}with puzzle.move('test', cost={cost}) as move:\n    {body}\n{noise}"))


@pytest.mark.parametrize(
    ("body", "cost", "message"),
    [
        (
            "move.next[y] = x + 3",
            "1",
            "y is set to 5, outside its domain (0..4). The moves that lead to it: up, up, test",
        ),
        ("move.needs(row[x] > 0)", "1", "key 3, which the array lacks. The moves that lead to it: up, up, up, test"),
        ("move.needs(y // (x - 1) > 0)", "1", "divides by zero. The moves that lead to it: up, test"),
        ("move.needs(x < 3); move.next[row[x]] = 0; move.next[row[2]] = 0", "1", "both set row[2]"),
        ("move.needs(Table('t', [0, 0])(x + 0) == 0)", "1", "key 2, which the table lacks"),
        ("puzzle.always(row[x] >= 0)", "1", "key 3"),
        ("pass", "2 - x", "the cost is -1"),
    ],
)
def test_a_fault_that_can_be_reached_is_an_error_with_its_moves(model, runner, body, cost, message):
    with pytest.raises(ModelError, match=re.escape(message)) as caught:
        solve(puzzle_with(model, body, cost=cost), runner)
    assert caught.value.place.line == (9 if body == "pass" else 10)


@pytest.mark.parametrize(
    "body",
    [
        "move.needs((x < 3) & (row[x] == 0))",
        "move.needs((x > 2) | (row[x] == 0))",
        "move.needs(implies(x != 0, y // x > 0))",
        "move.next[y] = if_else(y > 0, y - 1, 7)",
        "move.needs(y >= x); move.next[y] = y - x",
        "amount = least(y, 99_999 - x); move.next[x] = x + amount; move.next[y] = y - amount",
        "puzzle.always(y > 0); move.next[y] = y - 1",
        "move.needs((x < 3) & (y < 3) & (x != y)); move.next[row[x]] = 0; move.next[row[y]] = 0",
        "move.needs(row[0] * row[1] == 1); move.next[row[0]] = row[0] + row[1]",
    ],
)
def test_needs_guards_and_safety_rules_exclude_faults_without_exploring(model, body):
    assert solve(puzzle_with(model, body, size=100_000, noise=NOISE), "search").cost == 1


def test_a_fault_that_no_state_reaches_is_none(model):
    puzzle = puzzle_with(model, "move.needs(row[0] > 0); move.next[row[0]] = row[1] + 9")
    assert solve(puzzle, "search").cost == 1


def test_where_the_budget_runs_out_the_offered_need_mends_the_model(model, monkeypatch):
    monkeypatch.setattr("fewest.analysis.faults._MOST_STATES", 500)
    body = "move.next[y] = y - x // 500 * row[0]"
    with pytest.raises(ModelError, match="not enough") as caught:
        solve(puzzle_with(model, body, size=1000, noise=NOISE))
    need = re.search(r"Add (move.needs.*) to the move `test`", str(caught.value))[1]
    assert solve(puzzle_with(model, f"{need}; {body}", size=1000, noise=NOISE), "search").cost == 1
