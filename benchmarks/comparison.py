"""Markdown rows, and the figures that sum up Fewest against the best peer on each instance."""

from collections.abc import Sequence
from statistics import geometric_mean
from typing import NamedTuple

from contestants import Outcome

FIRST, CACHED = "Fewest, first run", "Fewest, cached"


class Row(NamedTuple):
    """The outcomes on one instance, by the title of their column."""

    name: str
    ours: dict[str, Outcome]
    peers: dict[str, Outcome]

    def best_peer(self, cap: float) -> float:
        return min(outcome.charged(cap) for outcome in self.peers.values())


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*titles: str) -> None:
    print_row(*titles)
    print("|---" * len(titles) + "|", flush=True)


def speedup(row: Row, column: str, cap: float) -> str:
    ours, unsolved = row.ours[column], all(outcome.miss for outcome in row.peers.values())
    if ours.miss and unsolved:
        return "neither"
    ratio = row.best_peer(cap) / ours.charged(cap)
    return f"{'over ' if unsolved else 'under ' if ours.miss else ''}{ratio:.{1 if ratio >= 1 else 2}f}"


def mean_speedup(rows: Sequence[Row], column: str, cap: float) -> str:
    if not rows:
        return "no such instance"
    mean = geometric_mean(row.best_peer(cap) / row.ours[column].charged(cap) for row in rows)
    return f"{mean:.2f} times faster in geometric mean over {len(rows)}"


def summary(rows: Sequence[Row], column: str, cap: float) -> str:
    missed = [row.name for row in rows if row.ours[column].miss]
    lines = [f"{column}: solved {len(rows) - len(missed)} of {len(rows)}."]
    if missed:
        lines.append(f"- Not solved, and counted as {cap:g} s: {', '.join(missed)}.")
    slow = [row for row in rows if row.best_peer(cap) > 1]
    lines.append(f"- Where the best peer needs more than 1 s: {mean_speedup(slow, column, cap)}.")
    if capped := [row.name for row in slow if all(outcome.miss for outcome in row.peers.values())]:
        lines.append(f"- No peer solved these, which count as {cap:g} s: {', '.join(capped)}.")
    loss, name = max((row.ours[column].charged(cap) - row.best_peer(cap), row.name) for row in rows)
    lines.append(f"- Worst loss: {loss:.2f} s, on {name}." if loss > 0 else "- No losses.")
    return "\n".join(lines)
