"""How much memory one piece of work may still take."""

import contextlib
from functools import cached_property
from pathlib import Path

_SHARE_OF_FREE = 0.6
# A limit covers the whole of a small process. It does not cover what a large host program held before the work began.
_OWN_BASE = 32 * 2**20


class Memory:
    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        if limit is not None:
            self.left()

    def left(self) -> int:
        return self._ceiling - _resident()

    def used_share(self) -> float:
        return 1 - self.left() / (self._limit or self._allowance)

    @cached_property
    def _allowance(self) -> int:
        return max(1, int(_free() * _SHARE_OF_FREE))

    @cached_property
    def _ceiling(self) -> int:
        """The resident size that the process must stay below."""
        if self._limit is None:
            return _resident() + self._allowance
        return self._limit + max(0, _resident() - _OWN_BASE)


def _resident() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


def _free() -> int:
    """What the machine has free, or less under the limits of a container or of `ulimit`."""
    import psutil

    free, process = [psutil.virtual_memory().available], psutil.Process()
    for group in ("memory.max", "memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            free.append(int(Path("/sys/fs/cgroup", group).read_text()) - _resident())
    with contextlib.suppress(AttributeError):
        used = process.memory_info()
        for kind, taken in (psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                free.append(limit - taken)
    return int(min(free))
