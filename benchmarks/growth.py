"""How breadth-first search grows on the Tower of Hanoi, where n discs have 3^n states and the goal is farthest.

The net figures leave out the time and memory of a small run. They include replaying and printing the plan.
"""

import argparse
import tempfile

from comparison import print_head, print_row
from contestants import Outcome, fewest_once, fewest_outcome
from measure import median_run
from suite import hanoi


def breadth_first(discs: int, cap: float, cache: str) -> Outcome:
    """The first run fills the cache and is not counted."""
    instance = hanoi(discs)
    fewest_once(instance, cap, cache, "search", FEWEST_METHOD="breadth-first")
    run = median_run(lambda: fewest_once(instance, cap, cache, "search", FEWEST_METHOD="breadth-first"))
    outcome = fewest_outcome(instance, run)
    if outcome.miss:
        raise SystemExit(f"{instance.name} was not solved: {outcome}")
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--discs", type=int, default=14, metavar="N", help="run N to N + 2 discs (default: 14)")
    parser.add_argument("--small", type=int, default=6, metavar="N", help="the discs of the small run (default: 6)")
    parser.add_argument("--cap", type=float, default=120, metavar="S", help="seconds for each run (default: 120)")
    arguments = parser.parse_args()
    if arguments.small >= arguments.discs:
        parser.error("--small must be less than --discs")

    print_head("Discs", "States", "Time and memory", "Net seconds", "Net bytes per state")
    outcomes = []
    with tempfile.TemporaryDirectory() as cache:
        small = breadth_first(arguments.small, arguments.cap, cache)
        print_row(arguments.small, f"{3**arguments.small:,}", small, "", "")
        for discs in range(arguments.discs, arguments.discs + 3):
            outcomes.append(outcome := breadth_first(discs, arguments.cap, cache))
            size = (outcome.megabytes - small.megabytes) * 2**20 / (3**discs - 3**arguments.small)
            print_row(discs, f"{3**discs:,}", outcome, f"{outcome.seconds - small.seconds:.2f}", f"{size:.1f}")
    least, most = outcomes[0].seconds, outcomes[-1].seconds
    print(f"\nAt 9 times the states, the whole process takes {most / least:.1f} times as long.")
    if least > small.seconds:
        print(f"Net of the small run, it takes {(most - small.seconds) / (least - small.seconds):.1f} times as long.")


if __name__ == "__main__":
    main()
