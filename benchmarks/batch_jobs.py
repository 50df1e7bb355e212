"""Times a long batch with one job and with two, and weighs the coordinating process on large files. It needs Linux."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from comparison import print_head, print_row

EASY = "ooooooooooooAAoooooooooooooooooooooo"
# The peak of this process alone. That from `getrusage` would count what its parent held.
WEIGHED = """
import pathlib, re, sys
from fewest.cli.main import main
status = main(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
sys.exit(status)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", default="1-", metavar="LIST", help="the public boards to time (default: all)")
    parser.add_argument("--boards", nargs="*", type=int, default=[200_000, 2_000_000], metavar="N", help="file sizes")
    arguments = parser.parse_args()
    if not os.environ.get("FEWEST_DATA"):
        parser.error("set FEWEST_DATA to the folder of public level files")
    with tempfile.TemporaryDirectory() as folder:
        time_jobs(Path(os.environ["FEWEST_DATA"], "rush-hour/fogleman.txt"), arguments.levels, Path(folder))
        print()
        print_head("Boards", "File", "The last 20 alone", "Resumed, with 20 missing")
        for boards in arguments.boards:
            weigh(boards, Path(folder))


def run_batch(file: Path, out: Path, cache: Path, *flags: str) -> tuple[float, float]:
    """The seconds that it takes, and the coordinating process's peak in MB."""
    words = ["batch", "rush-hour", "--file", str(file), "--out", str(out), "--json", *flags]
    environment = os.environ | {"FEWEST_CACHE": str(cache)}
    output = subprocess.check_output([sys.executable, "-c", WEIGHED, *words], env=environment, text=True)
    summary, kilobytes = output.splitlines()
    return json.loads(summary)["seconds"], int(kilobytes) / 1024


def time_jobs(file: Path, levels: str, folder: Path) -> None:
    """Each run has an empty cache of its own, and every optimum is checked."""
    moves = [int(line.split()[0]) for line in file.read_text().splitlines()]
    seconds = []
    print_head("Jobs", "Levels", "Time")
    for jobs in "1", "2":
        out = folder / f"jobs-{jobs}.jsonl"
        seconds.append(run_batch(file, out, folder / f"cache-{jobs}", "--levels", levels, "--jobs", jobs)[0])
        records = list(map(json.loads, out.read_text().splitlines()))
        if wrong := [record["level"] for record in records if record["cost"] != moves[record["level"] - 1]]:
            sys.exit(f"These levels do not have their listed moves: {wrong}")
        print_row(jobs, len(records), f"{seconds[-1]:.1f} s")
    print(f"\nTwo jobs are {seconds[0] / seconds[1]:.2f} times as fast as one.")


def weigh(boards: int, folder: Path) -> None:
    """Solving millions would take days, so the earlier results to resume from are copies of one record."""
    file, out = folder / f"{boards}.txt", folder / f"{boards}.jsonl"
    with file.open("w") as stream:
        stream.writelines(f"01 {EASY} 5\n" for _ in range(boards))
    fresh = run_batch(file, out, folder / "cache", "--levels", f"{boards - 19}-")
    record = json.loads(out.read_text().splitlines()[0])
    with out.open("w") as stream:
        stream.writelines(json.dumps(record | {"level": level}) + "\n" for level in range(1, boards - 19))
    resumed = run_batch(file, out, folder / "cache")
    figures = (f"{megabytes:.0f} MB, {seconds:.1f} s" for seconds, megabytes in (fresh, resumed))
    print_row(f"{boards:,}", f"{file.stat().st_size / 2**20:.0f} MB", *figures)


if __name__ == "__main__":
    main()
