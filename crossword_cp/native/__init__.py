"""Compiled hot loops, written in Cython's pure-Python mode. They know no crossword rules."""

from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec


def is_compiled() -> bool:
    """Whether the install had a C compiler; the sources here cannot run uncompiled."""
    spec = find_spec(f"{__name__}._search")
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)
