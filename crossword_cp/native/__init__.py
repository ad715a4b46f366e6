"""Compiled hot loops, written in Cython's pure-Python mode. They set no search policy."""

import os
from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec


def kernels() -> list[str]:
    """The modules that `setup.py` compiles."""
    folders = [entry for entry in os.scandir(__path__[0]) if entry.is_dir()]
    return [
        f"{__name__}.{folder.name}.{name.removesuffix('.py')}"
        for folder in folders
        for name in os.listdir(folder)
        if name[0] == "_" and name[1].islower() and name.endswith(".py")
    ]


def is_compiled() -> bool:
    """Whether the install had a C compiler; the sources here cannot run uncompiled."""
    spec = find_spec(f"{__name__}.fill._search")
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)
