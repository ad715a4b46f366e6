"""How much memory a search may take before the system would kill it without a word."""

import os
import sys
from contextlib import suppress

from crossword_cp.errors import InputError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_IF_UNKNOWN = 8 << 30


class TooLarge(MemoryError):
    """A search would outgrow the memory budget. The message says what would make it smaller."""


def memory_budget() -> int:
    """Give the budget in bytes: `CROSSWORD_CP_MEMORY` megabytes, or else half of the machine's."""
    if megabytes := os.environ.get("CROSSWORD_CP_MEMORY"):
        if not megabytes.isdecimal():
            raise InputError(f"CROSSWORD_CP_MEMORY is a number of megabytes, not {megabytes!r}")
        return min(int(megabytes) << 20, 2**62)
    limits = []
    with suppress(ValueError, OSError):
        limits.append(_physical_memory())
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError), open(path) as file:
            limits.append(int(file.read()))
    return min(limits, default=_IF_UNKNOWN) // 2


def _physical_memory() -> int:
    if sys.platform == "win32":
        import psutil

        return int(psutil.virtual_memory().total)
    # Loading psutil would add to the time of every quick layout.
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
