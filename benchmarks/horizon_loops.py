"""The `cpsat` runner against a textbook CP-SAT loop and incremental clingo: python benchmarks/horizon_loops.py."""

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from comparison import Row, mean_speedup, print_head, print_row, speedup
from contestants import clingo, fewest_once, fewest_outcome
from measure import Run, measure, median_run
from suite import Instance, chosen, horizon_suite

HERE = Path(__file__).resolve().parent
FEWEST = [sys.executable, "-m", "fewest", "solve", "--runner", "cpsat"]


def cell(run: Run) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" if run.output is not None else f"none in {run.seconds:.0f} s"


def row(puzzle: str, ours: Run, peer: str, theirs: Run) -> None:
    ratio = f"{'over ' if theirs.output is None else ''}{theirs.seconds / ours.seconds:.1f}"
    print(f"| {puzzle} | {cell(ours)} | {peer} | {cell(theirs)} | {ratio} |", flush=True)


def against_textbook(cap: float) -> None:
    print("| Puzzle | Fewest | Peer | Peer's time and memory | Times faster |\n|---|---|---|---|---|")
    loading = measure([sys.executable, "-c", "from ortools.sat.python import cp_model"], cap)
    row("river", measure([*FEWEST, "river"], cap), "importing `cp_model`", loading)
    for size in "5", "8":
        ours = measure([*FEWEST, "frogs", "--frogs", size, "--toads", size, "--json"], cap)
        constants = ["-c", f"frogs={size}", "-c", f"toads={size}"]
        peers: dict[str, list[object]] = {
            "textbook CP-SAT": [HERE / "textbook.py", size, size],
            "incremental clingo": [HERE / "clingo_loop.py", HERE / "asp" / "frogs.lp", *constants],
        }
        for peer, arguments in peers.items():
            theirs = measure([sys.executable, *map(str, arguments)], cap)
            if ours.output is None or int(theirs.output or 0) not in (0, json.loads(ours.output)["cost"]):
                raise SystemExit(f"frogs {size}+{size}: Fewest and {peer} do not agree")
            row(f"frogs {size}+{size}", ours, peer, theirs)


def across_catalogue(instances: Sequence[Instance], cap: float) -> None:
    print_head("Puzzle", "Optimum", "Fewest `cpsat`", "Incremental clingo", "Times faster")
    rows = []
    for instance in instances:
        with tempfile.TemporaryDirectory() as cache:
            ours = fewest_outcome(instance, median_run(partial(fewest_once, instance, cap, cache, "cpsat")))
        theirs = clingo(instance, cap)
        rows.append(Row(instance.name, {"cpsat": ours}, {"clingo": theirs}))
        print_row(instance.name, instance.optimum, ours, theirs, speedup(rows[-1], "cpsat", cap))
    counted = [one for one in rows if not one.peers["clingo"].miss and 1 <= one.best_peer(cap) <= 60]
    print(f"\nWhere clingo takes between 1 and {min(cap, 60):g} s: {mean_speedup(counted, 'cpsat', cap)}.")
    if missed := [one.name for one in counted if one.ours["cpsat"].miss]:
        print(f"Not solved by `cpsat`, and counted as {cap:g} s: {', '.join(missed)}.")
    if outside := [one.name for one in rows if one not in counted]:
        print(f"Outside that range: {', '.join(outside)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalogue", action="store_true", help="against clingo alone, across the catalogue")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these instances or puzzles of the catalogue")
    parser.add_argument("--cap", type=float, default=60, metavar="S", help="seconds for each run (default: 60)")
    arguments = parser.parse_args()
    if arguments.catalogue or arguments.only:
        across_catalogue(chosen(horizon_suite(), arguments.only), arguments.cap)
    else:
        against_textbook(arguments.cap)


if __name__ == "__main__":
    main()
