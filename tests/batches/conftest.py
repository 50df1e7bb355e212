import json
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import psutil
import pytest

# A level is a number to count up to, or a word for a way to go wrong.
COUNTING = """
import enum, os, re, signal
from pathlib import Path

class Pace(enum.Enum):
    walk = 1
    run = 2

def LEVELS(lines):
    return (line for line in lines if line.strip())

def puzzle(file: Path, level: int = 1, pace: Pace = Pace.walk, extra: Path | None = None):
    text = file.read_text().splitlines()[level - 1]
    print("building", text)
    if text == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    if text == "hang":
        Path("hanging").write_text(str(os.getpid()))
        re.match("(a*)*b", "a" * 99)  # It never lets go of the interpreter's lock.
    if not text.isdigit():
        raise InputError(f"{file} has {text}")
    target = int(text) + (int(extra.read_text()) if extra else 0)
    puzzle = Puzzle("Counting")
    total = puzzle.var("total", range(target + 1), start=0)
    with puzzle.move("add") as move:
        move.needs(total + pace.value <= target)
        move.next[total] = total + pace.value
    puzzle.goal(total == target)
    return puzzle
"""


@pytest.fixture
def counting(model, tmp_path):
    """Writes the model and these levels, and gives the words of a batch over them."""

    def write(*levels):
        model(COUNTING)
        (tmp_path / "levels.txt").write_text("".join(f"{level}\n" for level in levels))
        return ["batch", "model.py", "--file", "levels.txt", "--out", "out.jsonl", "--runner", "constraint"]

    return write


@pytest.fixture
def records(tmp_path):
    """Reads the whole lines of the results, in the order of their levels."""

    def read():
        path = tmp_path / "out.jsonl"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return sorted(map(json.loads, lines), key=lambda record: record["level"])

    return read


@pytest.fixture
def boards(data):
    """A sample of the public Rush Hour boards: the words of a batch, and each level with its listed moves."""
    file, sample = data / "rush-hour/fogleman.txt", range(1, 269, 26)
    moves = [int(line.split()[0]) for line in file.read_text().splitlines()]
    words = ["batch", "rush-hour", "--file", file, "--out", "out.jsonl", "--levels", ",".join(map(str, sample))]
    return SimpleNamespace(words=words, expected=[(level, "shortest", moves[level - 1]) for level in sample])


@pytest.fixture
def start(tmp_path):
    """Starts a Python module in a session of its own, and kills it after the test."""
    started = []

    def heed_ctrl_c():
        """A suite that runs in the background ignores it, and would pass that on."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    def run(module, *words, folder=tmp_path):
        command = [sys.executable, "-m", module, *map(str, words)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        started.append(subprocess.Popen(command, cwd=folder, start_new_session=True, preexec_fn=heed_ctrl_c, **streams))
        return started[-1]

    yield run
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def until():
    """Waits for a condition. The suite's own timeout ends a wait in vain."""

    def wait(condition):
        while not (outcome := condition()):
            time.sleep(0.05)
        return outcome

    return wait


@pytest.fixture
def hung_worker(until):
    def find(folder):
        note = folder / "hanging"
        return int(until(lambda: note.exists() and note.read_text()))

    return find


@pytest.fixture
def is_gone():
    def gone(pid):
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return gone
