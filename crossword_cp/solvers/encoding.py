"""How an encoding is declared, chosen and called.

An encoding is a module with `solutions(problem, run)`, a generator that yields each solution once
and ends only when there are no more. It may also have `count(problem, run)`, if it can count
faster than it can list. Both call `run.tick()` often, and `count` keeps `run.count` at the number
found so far.
"""

from collections.abc import Collection, Generator, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from crossword_cp.errors import InputError
from crossword_cp.native import is_compiled
from crossword_cp.solvers.run import Run


@dataclass(frozen=True)
class Encoding:
    name: str
    module: str
    """Imported on first use, since solver libraries take longer to load than many a search."""
    isolated: bool = False
    """Run in a child process: the only way to stop some libraries, or to outlive their crash."""
    compiled: bool = False
    lacks: frozenset[str] = frozenset()
    """The options that it cannot honour."""

    def refusal(self, options: Collection[str] = ()) -> str | None:
        """Why it cannot be used with these options, if it cannot."""
        if self.compiled and not is_compiled():
            return "is compiled code, and this install was made without a C compiler"
        lacking = sorted(self.lacks.intersection(options))
        return f"cannot honour {' or '.join(lacking)}" if lacking else None

    def solutions(self, problem: object, run: Run) -> Generator[Any]:
        return self.call("solutions", problem, run)

    def count(self, problem: object, run: Run) -> int:
        (total,) = self._call(_count, (self.module, problem), run)
        return int(total)

    def call(self, function: str, problem: object, run: Run) -> Generator[Any]:
        """What one of the module's generator functions yields, up to `run.wanted` items."""
        return self._call(_generate, (self.module, function, problem), run)

    def _call(self, function: Any, arguments: tuple[object, ...], run: Run) -> Generator[Any]:
        if self.isolated:
            from crossword_cp.solvers.isolation import isolated

            yield from isolated(function, arguments, run)
        else:
            yield from function(*arguments, run)


def names(encodings: Iterable[Encoding]) -> str:
    return ", ".join(["auto", *(encoding.name for encoding in encodings)])


def choose(
    name: str, encodings: Iterable[Encoding], options: Collection[str] = (), favourite: str = ""
) -> Encoding:
    """The encoding of that name. `auto` is the favourite or, failing that, the first that can."""
    known = {encoding.name: encoding for encoding in encodings}
    if name == "auto":
        usable = [each for each in known.values() if not each.refusal(options)]
        return next((each for each in usable if each.name == favourite), usable[0])
    if name not in known:
        raise InputError(f"unknown encoding {name!r}; choose from {names(known.values())}")
    if refusal := known[name].refusal(options):
        raise InputError(f"the {name} encoding {refusal}")
    return known[name]


def _generate(module: str, function: str, problem: object, run: Run) -> Generator[Any]:
    for index, item in enumerate(getattr(import_module(module), function)(problem, run), 1):
        yield item
        if index == run.wanted:
            return


def _count(module_name: str, problem: object, run: Run) -> Generator[int]:
    module = import_module(module_name)
    if hasattr(module, "count"):
        run.count = module.count(problem, run)
    else:
        for _ in module.solutions(problem, run):
            run.count += 1
            run.tick()
    yield run.count
