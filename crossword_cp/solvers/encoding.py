"""How an encoding is declared, chosen and called.

An encoding is a module that follows some of the protocols in `abilities`. Its name may go on to
make a choice on some axes, as in `sat+minisat22+eager`. The module finds the choice for each of its
axes in `run.settings`. The name may also set parameters, as in `bitset+first_width=20`, which the
module finds in `run.parameters`. A name that is not built in is a plug-in's; see `plugins`.
"""

import os
from collections.abc import Callable, Collection, Generator, Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar, cast

from crossword_cp.errors import InputError
from crossword_cp.native import is_compiled
from crossword_cp.solvers.abilities import Counts, Lists
from crossword_cp.solvers.run import Run

# The first choice on each axis is the default, unless an encoding `prefers` another.
AXES = {
    "solver": ("glucose4", "cadical195", "cadical300", "maplechrono", "minisat22"),
    "connectivity": ("lazy", "propagator", "eager"),
    "counts": ("across-down", "across"),
}
_TAKE_A_PROPAGATOR = ("cadical195",)
# In a process that has solved before, these search differently under the same seed.
_NEED_A_NEW_PROCESS = ("maplechrono",)

Ability = TypeVar("Ability")


@dataclass(frozen=True)
class Encoding:
    name: str
    module: str
    """Imported on first use, since solver libraries take longer to load than many a search."""
    abilities: tuple[type, ...] = ()
    """The protocols that the module follows, besides `Lists` and `Exports`."""
    divides_well: bool = True
    """Whether other seeds, or parts of the problem, give other jobs something useful to do."""
    isolated: bool = False
    """Run in a child process: the only way to stop some libraries, or to outlive their crash."""
    compiled: bool = False
    lacks: frozenset[str] = frozenset()
    """The options that it cannot honour."""
    axes: tuple[str, ...] = ()
    prefers: tuple[str, ...] = ()
    exports: str = ""
    """What its `encode` builds, if another program can read that: `cnf` or `proto`."""
    choices: tuple[str, ...] = ()
    """What followed the `+` signs in its name, parameters aside."""
    tuning: str = ""
    """The module whose `DEFAULTS` has its parameters. A CP-SAT model has those of CP-SAT."""
    parameters: tuple[tuple[str, Any], ...] = ()
    plugin: str = ""
    """A plug-in's file or module. Then `module` is the adapter that gives it the protocols."""

    @property
    def settings(self) -> dict[str, str]:
        needed = _TAKE_A_PROPAGATOR if "propagator" in self.choices else ()
        wishes = (*self.choices, *needed, *self.prefers)
        return {
            axis: next((each for each in wishes if each in AXES[axis]), AXES[axis][0])
            for axis in self.axes
        }

    @property
    def slowness(self) -> int:
        """About how much longer a library takes over a small question than the compiled search."""
        return 20 if self.isolated else 1

    def can(self, ability: type) -> bool:
        return ability in self.abilities

    def load(self, ability: Callable[..., Ability]) -> Ability:
        """Import the module in this process, as one of the protocols that it follows."""
        module = import_module(self.module)
        return cast(Ability, module.Adapter(self.plugin) if self.plugin else module)

    def refusal(self, options: Collection[str] = ()) -> str | None:
        """Say why it cannot be used with these options, if it cannot."""
        if self.compiled and not is_compiled():
            return "is compiled code, and this install was made without a C compiler"
        if self.exports == "proto" and not find_spec("ortools"):
            return "needs OR-Tools, which is not installed: pip install 'crossword-cp[cpsat]'"
        lacking = sorted(self.lacks.intersection(options))
        return f"cannot honour {' or '.join(lacking)}" if lacking else None

    def solutions(self, problem: object, run: Run) -> Generator[Any]:
        return self.call("solutions", problem, run)

    def count(self, problem: object, run: Run) -> int:
        (total,) = self._call(_count, (self, problem), run)
        return int(total)

    def call(self, function: str, problem: object, run: Run) -> Generator[Any]:
        """Yield what one of the module's generator functions yields, up to `run.wanted` items."""
        return self._call(_generate, (self, function, problem), run)

    def configured(self, run: Run) -> Run:
        """Give the same run, with the choices and the parameters that this encoding's name made."""
        if not (self.axes or self.parameters):
            return run
        settings = {**run.settings, **self.settings}
        parameters = {**run.parameters, **dict(self.parameters)}
        return replace(run, settings=settings, parameters=parameters)

    def in_child(self, name: str, *arguments: object, run: Run) -> Generator[Any]:
        """Call `module:function` in a child, with this encoding's settings and parameters."""
        from crossword_cp.solvers.isolation import call_by_name

        return self._call(call_by_name, (name, arguments), run)

    def _call(self, function: Any, arguments: tuple[object, ...], run: Run) -> Generator[Any]:
        run = self.configured(run)
        if self.isolated:
            from crossword_cp.solvers.isolation import isolated

            afresh = self.settings.get("solver") in _NEED_A_NEW_PROCESS
            yield from isolated(function, arguments, run, afresh)
        else:
            yield from function(*arguments, run)


def names(encodings: Iterable[Encoding]) -> str:
    return ", ".join(["auto", *(encoding.name for encoding in encodings)])


def first_able(encodings: Iterable[Encoding], ability: type) -> Encoding | None:
    return next((each for each in encodings if each.can(ability) and not each.refusal()), None)


def choose(
    name: str, encodings: Iterable[Encoding], options: Collection[str] = (), favourite: str = ""
) -> Encoding:
    """Find the encoding of that name. `auto` is the favourite if usable, or else the first."""
    known = {encoding.name: encoding for encoding in encodings}
    if name == "auto":
        usable = [each for each in known.values() if not each.refusal(options)]
        return next((each for each in usable if each.name == favourite), usable[0])
    base, choices = split_name(name)
    if base == "auto":
        raise InputError(f"auto makes its own choices; name an encoding in place of it in {name!r}")
    found = known.get(base) or _plugged_in(base, list(known.values()))
    chosen = replace(found, name=name, choices=tuple(each for each in choices if "=" not in each))
    if refusal := chosen.refusal(options) or _bad_choice(chosen):
        raise InputError(f"the {base} encoding {refusal}")
    if assignments := [each for each in choices if "=" in each]:
        from crossword_cp.solvers.extensions.tuning import parameters_from

        tuning = f"{__package__}.cpsat" if chosen.exports == "proto" else chosen.tuning
        parameters = parameters_from(assignments, base, chosen.plugin, tuning)
        return replace(chosen, parameters=parameters)
    return chosen


def split_name(name: str) -> tuple[str, list[str]]:
    """Split a name into the encoding and what follows each `+`.

    The path of a plug-in may itself have a `+`, and a parameter's value may look like a path.
    """
    base, *choices = name.split("+")
    path, suffix, rest = f"{name}+".partition(".py+")
    is_parameter_value = "=" in path.removeprefix(base) and not os.path.dirname(base)
    if suffix and not is_parameter_value:
        return f"{path}.py", rest.split("+")[:-1]
    return base, choices


def _plugged_in(name: str, built_in: list[Encoding]) -> Encoding:
    from crossword_cp.solvers.extensions.plugins import installed

    source = os.path.abspath(name) if name.endswith(".py") else installed().get(name)
    if source is None:
        offered = ", ".join([names(built_in), *installed()])
        raise InputError(f"unknown encoding {name!r}; choose from {offered}, or a plug-in FILE.py")
    # Each problem keeps its adapter beside its encodings.
    package = built_in[0].module.partition(".encodings.")[0]
    return cast(Encoding, import_module(f"{package}.encodings.plugin").declare(name, source))


def _bad_choice(encoding: Encoding) -> str | None:
    offered = [each for axis in encoding.axes for each in AXES[axis]]
    for choice in encoding.choices:
        if choice not in offered:
            return f"has no choice {choice!r}; after + it takes {', '.join(offered) or 'nothing'}"
    for axis in encoding.axes:
        if len(made := [choice for choice in encoding.choices if choice in AXES[axis]]) > 1:
            return f"takes one {axis}, not {' and '.join(made)}"
    if "propagator" in encoding.choices and encoding.settings["solver"] not in _TAKE_A_PROPAGATOR:
        able = " or ".join(_TAKE_A_PROPAGATOR)
        return f"cannot use a propagator with {encoding.settings['solver']}, only with {able}"
    return None


def _generate(encoding: Encoding, function: str, problem: object, run: Run) -> Generator[Any]:
    for index, item in enumerate(getattr(encoding.load(Lists), function)(problem, run), 1):
        yield item
        if index == run.wanted:
            return


def _count(encoding: Encoding, problem: object, run: Run) -> Generator[int]:
    if encoding.can(Counts):
        run.progress.count = encoding.load(Counts).count(problem, run)
    else:
        for _ in encoding.load(Lists).solutions(problem, run):
            run.progress.count += 1
            run.tick()
    yield run.progress.count
