"""Find and load encodings that are not part of the package, and tell them their task.

A plug-in is a module of plain functions, which `encodings/adding.md` lists. It imports nothing
private: the `plugin` module among each problem's encodings adapts it to the protocols.
"""

import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any
from zlib import crc32

from crossword_cp.errors import InputError, located
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.statistics import record_model

ENTRY_POINTS = "crossword_cp.encodings"
_trusted_files: ContextVar[frozenset[str] | None] = ContextVar("trusted_files", default=None)


class UntrustedPlugin(Exception):
    """`trusting_only` does not list a plug-in that was about to be run. The text is its path."""


class PluginTask:
    """The part of a plug-in's task that is the same for fills and layouts."""

    seed: int
    parameters: Mapping[str, Any]
    """The plug-in's `PARAMETERS`, with the values that its name gave."""

    def __init__(self, plugin: ModuleType, run: Run) -> None:
        self.seed, self._run = run.seed, run
        self.parameters = {**getattr(plugin, "PARAMETERS", {}), **run.parameters}

    def record_model(self, *, variables: int, constraints: int) -> None:
        """Report the size of the model. The time up to here counts as encoding."""
        record_model(self._run, variables=variables, clauses=constraints)

    def record_effort(self, *, nodes: int = 0, conflicts: int = 0) -> None:
        """Add to the effort that an experiment reports."""
        figures = self._run.progress.statistics
        for name, effort in (("nodes", nodes), ("conflicts", conflicts)):
            figures[name] = figures.get(name, 0) + effort
        self._run.tick()


def installed() -> dict[str, str]:
    """Find the plug-ins that packages declare, and return the module for each name."""
    from importlib.metadata import entry_points

    return {each.name: each.module for each in entry_points(group=ENTRY_POINTS)}


@contextmanager
def trusting_only(files: Iterable[str]) -> Iterator[None]:
    """Within this block, loading any other plug-in file raises `UntrustedPlugin`."""
    token = _trusted_files.set(frozenset(map(os.path.abspath, files)))
    try:
        yield
    finally:
        _trusted_files.reset(token)


def load(source: str) -> ModuleType:
    """Import a plug-in, given the absolute path of its file or the name of its module."""
    trusted = _trusted_files.get()
    if source.endswith(".py") and trusted is not None and source not in trusted:
        raise UntrustedPlugin(source)
    return _import(source)


@cache
def _import(source: str) -> ModuleType:
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise located(source, None, "there is no such plug-in file")
    try:
        # Standard output may be carrying JSON or a model.
        with redirect_stdout(sys.stderr):
            return _from_file(source) if is_file else import_module(source)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == source]
        cause = f"the plug-in cannot be loaded: {type(error).__name__}: {error}"
        raise located(source, lines[-1] if lines else None, cause) from None


def require_one_of(source: str, *functions: str) -> ModuleType:
    plugin = load(source)
    if not any(hasattr(plugin, each) for each in functions):
        raise InputError(f"the plug-in {source} has no function {' or '.join(functions)}")
    return plugin


def variable_for(literal: int, formula: Any) -> int:
    """Return a variable that equals the literal, which may be a negation or a constant.

    Only variables can tell one solution from another.
    """
    if literal > 1:
        return literal
    variable: int = formula.variable()
    formula.add(-variable, literal)
    formula.add(variable, -literal)
    return variable


def _from_file(path: str) -> ModuleType:
    # Under its own name it could hide a module that is in use, as `random.py` would.
    spec = spec_from_file_location(f"crossword_cp_plugin_{crc32(ascii(path).encode()):x}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(Path(path).parent))
    spec.loader.exec_module(module)
    return module
