"""The exit statuses."""

from enum import IntEnum


class Exit(IntEnum):
    YES = 0
    INTERNAL_ERROR = 1
    BAD_INPUT = 2
    NO = 3
    LIMIT = 4
    INTERRUPTED = 130
    BROKEN_PIPE = 141
