"""Find and load encodings that are not part of the package, and tell them their task.

A plug-in is a module of plain functions, which `encodings/adding.md` lists. It imports nothing
private: the `plugin` module among each problem's encodings adapts it to the protocols.
"""

import sys
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout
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


class PluginTask:
    """What a plug-in is told whichever problem it solves."""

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
    """The module of each plug-in that a package has declared, by its name."""
    from importlib.metadata import entry_points

    return {each.name: each.module for each in entry_points(group=ENTRY_POINTS)}


@cache
def load(source: str) -> ModuleType:
    """From the absolute path of a file, or from the name of a module."""
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise located(source, None, "there is no such plug-in file")
    try:
        # Standard output may be carrying JSON or a model.
        with redirect_stdout(sys.stderr):
            return _from_file(source) if is_file else import_module(source)
    except (Exception, SystemExit) as error:
        own = [
            n
            for frame, n in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename == source
        ]
        cause = f"the plug-in cannot be loaded: {type(error).__name__}: {error}"
        raise located(source, own[-1] if own else None, cause) from None


def require_one_of(source: str, *functions: str) -> ModuleType:
    plugin = load(source)
    if not any(hasattr(plugin, each) for each in functions):
        raise InputError(f"the plug-in {source} has no function {' or '.join(functions)}")
    return plugin


def variable_for(literal: int, formula: Any) -> int:
    """Solutions are told apart by variables, and a plug-in may give a negation or a constant."""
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
