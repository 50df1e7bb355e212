"""One time limit for a whole command, including the user's own code, which cannot be asked to check a clock."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator


class Overdue(BaseException):
    """Not an Exception, so that a model's `except Exception` does not swallow it."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._began = time.monotonic()
        self._seconds = seconds

    @property
    def spent(self) -> float:
        return time.monotonic() - self._began

    @property
    def left(self) -> float | None:
        return None if self._seconds is None else max(0.0, self._seconds - self.spent)

    @contextlib.contextmanager
    def enforced(self) -> Iterator[None]:
        """Raise `Overdue` inside the block when the time is up, on systems that have an alarm signal."""
        left = self.left
        possible = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        if left is None or left > 10**8 or not possible:
            yield
            return

        def ring(*details: object) -> None:
            raise Overdue

        previous = signal.signal(signal.SIGALRM, ring)
        try:
            # Even a tiny limit leaves time to load an ordinary model, whose name and errors are worth having.
            signal.setitimer(signal.ITIMER_REAL, max(left, 0.3))
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
