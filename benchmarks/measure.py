"""Times whole processes, one at a time, under caps on time and memory. It needs Linux."""

import os
import resource
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

MEMORY_CAP = 6 * 2**30


class Run(NamedTuple):
    """`output` is None if the process hit a cap or failed."""

    seconds: float
    megabytes: float
    output: str | None


def run_once(command: Sequence[str], cap: float, environment: Mapping[str, str] | None = None) -> Run:
    # Without compiled bytecode, every start of a Python program would be timed with its compilation.
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdout=output,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            env=settings | dict(environment or {}),
            start_new_session=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP)),
        )
        timer = threading.Timer(cap, os.killpg, (process.pid, signal.SIGKILL))
        timer.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        finally:
            timer.cancel()
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, output.read() if process.returncode == 0 else None)


def measure(command: Sequence[str], cap: float, environment: Mapping[str, str] | None = None) -> Run:
    """The median of up to five runs: as many as begin within five seconds."""
    runs = [run_once(command, cap, environment)]
    while len(runs) < 5 and runs[-1].output is not None and sum(run.seconds for run in runs) < 5:
        runs.append(run_once(command, cap, environment))
    return Run(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs), runs[-1].output)
