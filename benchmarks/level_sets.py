"""Solves a whole public collection, one process for each level, from an empty cache. Every optimum is checked."""

import argparse
import tempfile
import time

from comparison import print_head, print_row
from contestants import Outcome, fewest_once, fewest_outcome
from suite import chosen, korf, microban

COLLECTIONS = {"korf": (korf, 600), "microban": (microban, 10)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", choices=COLLECTIONS)
    parser.add_argument("--cap", type=float, metavar="S", help="seconds for each (default: korf 600, microban 10)")
    parser.add_argument("--only", nargs="+", type=int, default=[], metavar="N", help="these levels")
    parser.add_argument("--runner", default="auto", help="default: auto")
    arguments = parser.parse_args()
    levels, usual_cap = COLLECTIONS[arguments.collection]
    cap = arguments.cap or usual_cap
    instances = chosen(list(levels().values()), [f"{arguments.collection}-{number}" for number in arguments.only])

    print_head("Level", "Optimum", "Time and memory")
    outcomes: dict[str, Outcome] = {}
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as cache:
        for instance in instances:
            outcomes[instance.name] = fewest_outcome(instance, fewest_once(instance, cap, cache, arguments.runner))
            print_row(instance.name, instance.optimum, outcomes[instance.name])
    solved = {name: outcome.seconds for name, outcome in outcomes.items() if not outcome.miss}
    print(f"\nSolved {len(solved)} of {len(outcomes)} optimally, with {cap:g} s for each.")
    peak = max(outcome.megabytes for outcome in outcomes.values())
    print(f"Total time {time.perf_counter() - began:.1f} s, peak memory {peak:.0f} MB.")
    if solved:
        slowest = max(solved, key=solved.__getitem__)
        print(f"Slowest solved: {slowest}, {solved[slowest]:.2f} s.")
    if missed := [name for name in outcomes if name not in solved]:
        print(f"Not solved: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
