import subprocess
import sys

import pytest
from unified_planning import shortcuts as up
from unified_planning.io import PDDLReader

from fewest.unified_planning import register


@pytest.fixture
def planner():
    register()
    register()
    return up.OneshotPlanner(name="fewest")


def trip(roads):
    """Names that PDDL cannot hold, so that they must be mapped back."""
    place, problem = up.UserType("Place"), up.Problem("trip")
    at = problem.add_fluent("at", default_initial_value=False, where=place)
    road = problem.add_fluent("road", default_initial_value=False, a=place, b=place)
    length = problem.add_fluent("length", up.IntType(), default_initial_value=0, a=place, b=place)
    places = {name: problem.add_object(name, place) for name in ("Žába", "and", "A", "a")}
    drive = up.InstantaneousAction("Drive on", a=place, b=place)
    drive.add_precondition(up.And(at(drive.a), road(drive.a, drive.b)))
    drive.add_effect(at(drive.a), False)
    drive.add_effect(at(drive.b), True)
    problem.add_action(drive)
    for (start, end), cost in roads.items():
        problem.set_initial_value(road(places[start], places[end]), True)
        problem.set_initial_value(length(places[start], places[end]), cost)
    problem.set_initial_value(at(places["Žába"]), True)
    problem.add_goal(at(places["a"]))
    problem.add_quality_metric(up.MinimizeActionCosts({drive: length(drive.a, drive.b)}))
    return problem


def test_a_problem_is_solved_at_least_cost(planner):
    problem = trip({("Žába", "a"): 9, ("Žába", "and"): 1, ("and", "A"): 0, ("A", "a"): 2})
    assert planner.supports(problem.kind)
    result = planner.solve(problem)
    assert result.status.name == "SOLVED_OPTIMALLY"
    assert [str(step.actual_parameters[1]) for step in result.plan.actions] == ["and", "A", "a"]


def test_each_outcome_has_its_status(planner):
    assert planner.solve(trip({("Žába", "A"): 1})).status.name == "UNSOLVABLE_PROVEN"
    assert planner.solve(trip({("Žába", "a"): 1}), timeout=0).status.name == "TIMEOUT"
    assert planner.solve(trip({("Žába", "a"): -1})).status.name == "UNSUPPORTED_PROBLEM"
    with up.OneshotPlanner(name="fewest", params={"memory_limit": 2**20}) as small:
        assert small.solve(trip({("Žába", "a"): 1})).status.name == "MEMOUT"


def test_a_missing_cost_is_refused_and_the_next_problem_is_solved(planner):
    problem = trip({("Žába", "a"): 1})
    problem.clear_quality_metrics()
    problem.add_quality_metric(up.MinimizeActionCosts({}))
    assert planner.solve(problem).status.name == "UNSUPPORTED_PROBLEM"
    problem.clear_quality_metrics()
    problem.add_quality_metric(up.MinimizeSequentialPlanLength())
    assert planner.solve(problem).status.name == "SOLVED_OPTIMALLY"


def test_what_is_not_declared_is_not_ignored(planner):
    problem = trip({("Žába", "a"): 1})
    problem.add_state_invariant(up.Not(problem.fluent("at")(problem.object("a"))))
    assert not planner.supports(problem.kind)
    with pytest.warns(UserWarning, match="cannot establish"):
        assert planner.solve(problem).status.name == "UNSUPPORTED_PROBLEM"


@pytest.mark.parametrize("task", ["gripper/prob01", "miconic-fulladl/f3-0", "pegsol-08-strips/p02", "depot/p01"])
def test_unified_plannings_validator_accepts_our_plan_files(fewest, data, tmp_path, task):
    files = [str(data / "pddl" / name) for name in (f"{task.split('/')[0]}/domain.pddl", f"{task}.pddl")]
    assert fewest("solve", *files, "--plan-file", "plan.txt").returncode == 0
    problem = PDDLReader().parse_problem(*files)
    plan = PDDLReader().parse_plan(problem, str(tmp_path / "plan.txt"))
    with up.PlanValidator(name="sequential_plan_validator") as validator:
        assert validator.validate(problem, plan).status.name == "VALID"


def test_a_missing_extra_is_named_with_its_install_command():
    script = "import sys; sys.modules['unified_planning'] = None; import fewest.unified_planning"
    assert (
        "pip install '.[unified-planning]'"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
