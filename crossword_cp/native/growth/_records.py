"""A growing array of C structures. Adding to it may move them all."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memset


class Records:
    data: Any
    count: int
    capacity: int

    def __init__(self, size: int) -> None:
        self.size = size

    def __dealloc__(self) -> None:
        free(self.data)

    def at(self, index: cython.int) -> cython.p_void:
        return self.data + index * self.size

    def add(self) -> cython.p_void:
        """Add a record that has yet to be written."""
        self.count += 1
        if self.count > self.capacity:
            self.reserve(self.count + self.count // 2)
        return self.at(self.count - 1)

    def zeros(self, count: cython.int) -> cython.p_void:
        """Replace the records with this many that are all 0."""
        self.reserve(count + 1)
        self.count = count
        return memset(self.data, 0, count * self.size)

    def reserve(self, count: cython.int) -> cython.int:
        if count > self.capacity:
            moved: cython.p_void = realloc(self.data, count * self.size)
            if not moved:
                raise MemoryError
            self.data, self.capacity = cython.cast(cython.p_char, moved), count
        return 0
