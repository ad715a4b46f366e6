"""Compiled hot loops, written in Cython's pure-Python mode. They set no search policy."""

import os
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES


def kernels() -> dict[str, bool]:
    """The modules that `setup.py` is to compile, and for each whether it has."""
    found = {}
    for folder in filter(os.DirEntry.is_dir, os.scandir(__path__[0])):
        files = os.listdir(folder)
        for stem, kind in map(os.path.splitext, files):
            if kind == ".py" and stem[0] == "_" and stem[1:2].islower():
                is_built = any(stem + suffix in files for suffix in EXTENSION_SUFFIXES)
                found[f"{__name__}.{folder.name}.{stem}"] = is_built
    return found


@cache
def is_compiled() -> bool:
    """Whether the install compiled every kernel; the sources here cannot run uncompiled."""
    return all(kernels().values())
