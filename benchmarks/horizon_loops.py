"""The `cpsat` runner against a textbook CP-SAT loop and incremental clingo: python benchmarks/horizon_loops.py."""

import json
import sys
from pathlib import Path

from measure import Run, measure

HERE = Path(__file__).resolve().parent
CAP = 60
FEWEST = [sys.executable, "-m", "fewest", "solve", "--runner", "cpsat"]


def cell(run: Run) -> str:
    return f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" if run.output is not None else f"none in {run.seconds:.0f} s"


def row(puzzle: str, ours: Run, peer: str, theirs: Run) -> None:
    ratio = f"{'over ' if theirs.output is None else ''}{theirs.seconds / ours.seconds:.1f}"
    print(f"| {puzzle} | {cell(ours)} | {peer} | {cell(theirs)} | {ratio} |", flush=True)


def main() -> None:
    print("| Puzzle | Fewest | Peer | Peer's time and memory | Times faster |\n|---|---|---|---|---|")
    loading = measure([sys.executable, "-c", "from ortools.sat.python import cp_model"], CAP)
    row("river", measure([*FEWEST, "river"], CAP), "importing `cp_model`", loading)
    for size in "5", "8":
        ours = measure([*FEWEST, "frogs", "--frogs", size, "--toads", size, "--json"], CAP)
        constants = ["-c", f"frogs={size}", "-c", f"toads={size}"]
        peers: dict[str, list[object]] = {
            "textbook CP-SAT": [HERE / "textbook.py", size, size],
            "incremental clingo": [HERE / "clingo_loop.py", HERE / "asp" / "frogs.lp", *constants],
        }
        for peer, arguments in peers.items():
            theirs = measure([sys.executable, *map(str, arguments)], CAP)
            if ours.output is None or int(theirs.output or 0) not in (0, json.loads(ours.output)["cost"]):
                raise SystemExit(f"frogs {size}+{size}: Fewest and {peer} do not agree")
            row(f"frogs {size}+{size}", ours, peer, theirs)


if __name__ == "__main__":
    main()
