"""Fewest against optimal planners and incremental clingo: a table of time and peak memory, a summary and a plot."""

import argparse
import json
from importlib.util import find_spec
from pathlib import Path

import time_plot
from comparison import CACHED, FIRST, Row, print_head, print_row, speedup, summary
from contestants import PEERS, Outcome, fewest_first_and_cached
from suite import Instance, chosen, planner_suite


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=60, metavar="S", help="seconds for each run (default: 60)")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="these instances or puzzles")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--runner", default="auto", help="Fewest's runner (default: auto)")
    parser.add_argument("--peers-only", action="store_true", help="do not run Fewest")
    parser.add_argument("--record", type=Path, metavar="FILE.json", help="keep the peers' results, and reuse them")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg")
    arguments = parser.parse_args()
    packages = [PEERS[name].package for name in arguments.peers] + (["matplotlib"] if arguments.plot else [])
    if missing := [package for package in dict.fromkeys(packages) if find_spec(package) is None]:
        parser.error(f"not installed: {', '.join(missing)}. Install the extra: pip install '.[bench]'")
    return arguments


def peer_outcome(name: str, instance: Instance, cap: float, record: Path | None) -> Outcome:
    known = json.loads(record.read_text()) if record and record.exists() else {}
    key = f"{instance.name}, {name}, cap {cap:g}"
    if key not in known:
        known[key] = PEERS[name].run(instance, cap)
        if record:
            record.write_text(json.dumps(known, indent=1))
    return Outcome(*known[key])


def main() -> None:
    arguments = parse()
    cap, instances = arguments.cap, chosen(planner_suite(), arguments.only)
    columns = [] if arguments.peers_only else [FIRST, CACHED]
    ratios = ["Times faster, first run", "Times faster, cached"] if columns else []
    print_head("Puzzle", "Optimum", *columns, *(PEERS[name].title for name in arguments.peers), *ratios)
    rows = []
    for instance in instances:
        ours = fewest_first_and_cached(instance, cap, arguments.runner) if columns else ()
        peers = {PEERS[name].title: peer_outcome(name, instance, cap, arguments.record) for name in arguments.peers}
        rows.append(Row(instance.name, dict(zip(columns, ours, strict=True)), peers))
        speedups = [speedup(rows[-1], column, cap) for column in columns]
        print_row(instance.name, instance.optimum, *ours, *peers.values(), *speedups)
    print(f'\n"cap" is no answer in {cap:g} s. Every answer equals the optimum.')
    for column in columns:
        print(f"\n{summary(rows, column, cap)}")
    if arguments.plot:
        time_plot.draw(rows, cap, arguments.plot)


if __name__ == "__main__":
    main()
