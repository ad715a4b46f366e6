"""Compiled hot loops, written in Cython's pure-Python mode. They set no search policy."""

from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec


def is_compiled() -> bool:
    """Whether the install had a C compiler; the sources here cannot run uncompiled."""
    spec = find_spec(f"{__name__}.fill._search")
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)
