"""Fewest on tasks of the planning competitions, against Fast Downward's A* with LM-cut, or blind where it must be."""

import argparse
import csv
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable

from comparison import print_head, print_row
from contestants import driver_of, plan_cost
from measure import Run, run_once
from suite import public_data

IMPOSSIBLE, UNDECIDED = 3, 4
PLANNER_IMPOSSIBLE, PLANNER_UNSUPPORTED = (10, 11), 34


def fewest(files: list[str], cap: float, cache: str) -> tuple[Run, str | None]:
    command = [sys.executable, "-m", "fewest", "solve", *files, "--json", "--memory-limit", "4G"]
    run = run_once(command, cap, {"FEWEST_CACHE": cache})
    return run, _answer(run, (IMPOSSIBLE,), lambda output: int(json.loads(output)["cost"]))


def downward(files: list[str], cap: float) -> tuple[Run, str | None]:
    """A refusal of LM-cut is not timed."""
    for search in "astar(lmcut())", "astar(blind())":
        run = run_once([sys.executable, str(driver_of("up_fast_downward")), *files, "--search", search], cap)
        if run.status != PLANNER_UNSUPPORTED:
            break
    return run, _answer(run, PLANNER_IMPOSSIBLE, plan_cost)


def _answer(run: Run, impossible: tuple[int, ...], cost_in: Callable[[str], int]) -> str | None:
    if run.status not in (0, None, UNDECIDED, *impossible):
        raise SystemExit(f"a run ended with status {run.status}\n{run.errors}")
    return "impossible" if run.status in impossible else run.output and str(cost_in(run.output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=60, metavar="S", help="seconds for each run (default: 60)")
    parser.add_argument("--each", action="store_true", help="a row for each task, not each domain")
    arguments = parser.parse_args()
    table = public_data("pddl/optima.tsv")
    rows: dict[str, list[tuple[Run, Run]]] = defaultdict(list)
    solved = [0, 0]
    # One cache for all, empty at first: the first task that needs a kernel pays for compiling it.
    with tempfile.TemporaryDirectory() as cache:
        for domain, problem, optimum in list(csv.reader(table.read_text().splitlines(), delimiter="\t"))[1:]:
            files = [str(table.parent / domain), str(table.parent / problem)]
            ours, theirs = fewest(files, arguments.cap, cache), downward(files, arguments.cap)
            for side, (_, answer) in enumerate((ours, theirs)):
                if answer not in (None, optimum):
                    raise SystemExit(f"{problem}: {('Fewest', 'Fast Downward')[side]} gives {answer}, not {optimum}")
                solved[side] += answer is not None
            rows[problem if arguments.each else problem.partition("/")[0]].append((ours[0], theirs[0]))
    print_head("Tasks", "Number", "Fewest", "Fast Downward", "Times faster")
    for name, runs in [*rows.items(), ("All", [pair for pairs in rows.values() for pair in pairs])]:
        totals = [
            (sum(run.seconds for run in side), max(run.megabytes for run in side)) for side in zip(*runs, strict=True)
        ]
        cells = (f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in totals)
        print_row(name, len(runs), *cells, f"{totals[1][0] / totals[0][0]:.2f}")
    print(f"\nWithin {arguments.cap:g} s each, Fewest solves {solved[0]} and Fast Downward {solved[1]}.")


if __name__ == "__main__":
    main()
