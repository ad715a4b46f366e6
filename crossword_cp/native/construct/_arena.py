# cython: annotation_typing=False, infer_types=True, initializedcheck=False
"""Arrays that lie in one buffer, so that one copy saves or restores them all.

A plan's state is some kilobytes, and to copy that is quicker than to keep a trail of its changes.
"""

from array import array
from typing import Any


class Arena:
    def __init__(self, capacity: int) -> None:
        self.buffer, self.used = memoryview(bytearray(capacity)), 0
        self.committed, self.marked = bytearray(capacity), bytearray(capacity)

    def array(self, code: str, values: Any) -> Any:
        """Give an array of this type code in the buffer, which begins with these values."""
        content, start = bytes(array(code, values)), self.used
        # The next array begins where any type may.
        self.used += (len(content) + 7) // 8 * 8
        assert self.used <= len(self.committed)
        view: Any = memoryview(self.buffer)[start : start + len(content)]
        view[:] = content
        return view.cast(code)

    def commit(self) -> None:
        self.committed[:] = self.buffer

    def undo(self) -> None:
        """Go back to the last `commit`."""
        self.buffer[:] = self.committed

    def mark(self) -> None:
        self.marked[:] = self.buffer

    def back_to_the_mark(self) -> None:
        self.buffer[:] = self.marked
