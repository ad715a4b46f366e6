"""A group of instances with its settings, and what each key of a suite may hold."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from os.path import expanduser
from pathlib import Path
from typing import Any

from crossword_cp.errors import InputError
from crossword_cp.puzzle.style import AMERICAN, style_named
from crossword_cp.puzzle.symmetry import symmetry_named
from crossword_cp.solvers.encoding import AXES

_LONGEST_TIMEOUT = 10**7  # seconds; the system's timer takes little more
_VERDICTS = {"solved": "solved filled solvable sat", "impossible": "impossible unsat"}


@dataclass(frozen=True, kw_only=True)
class Group:
    """Instances of one problem that are ranked together. Most fields are the file's keys."""

    name: str
    problem: str
    goal: str = "first"
    encodings: tuple[str, ...] = ()
    solvers: tuple[str, ...] = ()
    parameters: Mapping[str, Mapping[str, tuple[Any, ...]]] = field(default_factory=dict)
    commands: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    seeds: tuple[int, ...] = (0,)
    repeats: int = 1
    timeout: float = 10.0
    memory: int = 4000
    instances: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sample: int | None = None
    expect: int | str | None = None
    files: tuple[str, ...] = ()
    grid: str | None = None
    sizes: tuple[tuple[int, int], ...] = ()
    grids: int = 1
    symmetry: str = "rotational"
    style: str = AMERICAN.name
    start: int | None = None
    numbered: bool = True
    words: tuple[str, ...] = ()
    min_score: float | None = None
    list_sizes: tuple[int, ...] = ()
    allow_repeats: bool = False
    keep_accents: bool = False
    language: str | None = None
    charset: str | None = None
    bundled: str = "bundled"
    """No key: the edition of the bundled list, which the suite's version fixes."""
    folder: str = field(default=".", compare=False)
    """No key: where the suite is, and so where its commands run."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """No key: problems that a program has built, by their names."""


_Reader = Callable[[Any], Any]


def _taking(description: str, accepts: Callable[[Any], object]) -> _Reader:
    def read(value: Any) -> Any:
        if not accepts(value):
            raise InputError(f"expected {description}, not {value!r}")
        return value

    return read


def _one_of(*names: str) -> _Reader:
    read = _taking(f"one of {', '.join(names)}", lambda value: value in names)
    return lambda value: read(value.lower() if isinstance(value, str) else value)


def _whole(least: int) -> _Reader:
    return _taking(f"a whole number from {least}", lambda n: type(n) is int and least <= n < 2**31)


_list = _taking(
    "a list of one or more values in [ ]", lambda v: v and isinstance(v, list | tuple | range)
)


def _several(read: _Reader) -> _Reader:
    return lambda value: tuple(dict.fromkeys(map(read, _list(value))))


def _named(read: _Reader) -> _Reader:
    table = _taking("a table, as in { name = ... }", lambda value: isinstance(value, Mapping))
    return lambda value: {name: _located(name, read, each) for name, each in table(value).items()}


def _located(key: str, read: _Reader, value: Any) -> Any:
    try:
        return read(value)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def _size(value: Any) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", str(value))
    if not found:
        raise InputError(f'expected a size such as 15 or "15x16", not {value!r}')
    return int(found[1]), int(found[2] or found[1])


def _answer(value: Any) -> int | str:
    if type(value) is int and value >= 0:
        return value
    for verdict, names in _VERDICTS.items():
        if str(value).lower() in names.split():
            return verdict
    raise InputError(f"expected solved, impossible or the number of solutions, not {value!r}")


def _arguments(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        raise InputError('no shell reads a command, so it is a list, as in ["cadical", "{cnf}"]')
    return tuple(_text(str(each) if type(each) in (int, float) else each) for each in _list(value))


def _one_or_several(value: Any) -> tuple[Any, ...]:
    return tuple(_list(value)) if isinstance(value, list | tuple) else (value,)


_text = _taking("text", lambda value: isinstance(value, str) and value and "\0" not in value)
_flag = _taking("true or false", lambda value: isinstance(value, bool))
SINCE_VERSION_2: dict[str, _Reader] = {
    "parameters": _named(_named(_one_or_several)),
    "commands": _named(_arguments),
    "repeats": _whole(1),
    "instances": _text,
    "fields": _named(lambda value: value),
    "where": _named(lambda value: tuple(map(str, _one_or_several(value)))),
    "sample": _whole(1),
    "expect": _answer,
    "style": lambda value: style_named(_text(value)).name,
    "start": _whole(1),
    "language": _text,
    "charset": _text,
}
READERS: dict[str, _Reader] = {
    "name": _text,
    "problem": _one_of("fill", "layout"),
    "goal": _one_of("first", "all", "count", "best"),
    "encodings": _several(_text),
    "solvers": _several(_one_of(*AXES["solver"])),
    "seeds": _several(_whole(0)),
    "timeout": _taking(
        f"seconds, above 0 and up to {_LONGEST_TIMEOUT:,}",
        lambda value: type(value) in (int, float) and 0 < value <= _LONGEST_TIMEOUT,
    ),
    "memory": _whole(1),
    "files": _several(_text),
    "grid": _text,
    "sizes": _several(_size),
    "grids": _whole(1),
    "symmetry": lambda value: str(symmetry_named(_text(value))),
    "numbered": _flag,
    "words": _several(_text),
    "min_score": _taking("a number", lambda n: type(n) in (int, float) and math.isfinite(n)),
    "list_sizes": _several(_whole(1)),
    "allow_repeats": _flag,
    "keep_accents": _flag,
    **SINCE_VERSION_2,
}


def settings_from(given: Mapping[str, Any]) -> dict[str, Any]:
    """The values as a `Group` holds them."""
    for key in set(given).difference(READERS):
        near = get_close_matches(key, READERS, 1)
        advice = f"did you mean {near[0]}?" if near else f"a group takes {', '.join(READERS)}"
        raise InputError(f"unknown key {key!r}; {advice}")
    return {key: _located(key, READERS[key], value) for key, value in given.items()}


def path_from(folder: Path, name: str) -> str:
    return str(folder / expanduser(name))


def list_from(folder: Path, name: str) -> str:
    """A bare name that is no file there may be that of a list, as `bundled` is."""
    path = path_from(folder, name)
    return name if re.fullmatch(r"[\w-]+", name) and not Path(path).is_file() else path
