"""Draws the times as a dot plot on a log scale: a line for each instance, and a mark for each contestant."""

from collections.abc import Sequence
from importlib import import_module
from itertools import cycle
from pathlib import Path

from comparison import CACHED, FIRST, Row

OURS = {FIRST: "white", CACHED: "black"}
PEER_STYLES = [("s", "#0072b2"), ("D", "#d55e00"), ("v", "#009e73"), ("^", "#cc79a7"), ("X", "#e69f00")]
TICKS = 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000


def draw(rows: Sequence[Row], cap: float, file: Path) -> None:
    figure = import_module("matplotlib.figure").Figure(figsize=(9, 1.4 + 0.38 * len(rows)), layout="constrained")
    axes = figure.subplots()
    styles = {title: ("o", fill, "black") for title, fill in OURS.items() if title in rows[0].ours}
    styles |= {title: (mark, fill, fill) for title, (mark, fill) in zip(rows[0].peers, cycle(PEER_STYLES))}

    # Runs without an answer stand side by side in a band beyond the cap.
    gap = 1.17
    least, most = cap, cap * gap ** (len(styles) + 1)
    for number, (title, (mark, fill, edge)) in enumerate(styles.items(), 1):
        outcomes = [(row.ours | row.peers)[title] for row in rows]
        times = [cap * gap**number if outcome.miss else outcome.seconds for outcome in outcomes]
        least = min(least, *times)
        lift = -0.14 if title in OURS else 0.14
        heights = [line + (0 if outcome.miss else lift) for line, outcome in enumerate(outcomes)]
        axes.scatter(times, heights, marker=mark, facecolors=fill, edgecolors=edge, label=title, s=34, zorder=3)
    for line in range(0, len(rows), 2):
        axes.axhspan(line - 0.5, line + 0.5, color="0.95", zorder=0)
    axes.axvline(cap, color="0.3", linewidth=1)
    axes.text((cap * most) ** 0.5, -0.6, "no answer", ha="center", va="bottom")

    axes.set_xscale("log")
    axes.minorticks_off()
    ticks = [*(tick for tick in TICKS if tick < cap / 1.4), cap]
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.set_yticks(range(len(rows)), [row.name for row in rows])
    axes.set(xlim=(least / 1.4, most), ylim=(len(rows) - 0.5, -0.5), xlabel="Seconds, whole process (left is faster)")
    axes.grid(axis="x", color="0.85")
    figure.legend(loc="outside upper center", ncols=len(styles), frameon=False, handletextpad=0, columnspacing=1)
    figure.savefig(file)
