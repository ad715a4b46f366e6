"""The suite file: groups of instances, and what to run on each group."""

import math
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from os.path import expanduser
from pathlib import Path
from typing import Any

from crossword_cp.errors import InputError, located
from crossword_cp.formats.files import decode, read_bytes
from crossword_cp.puzzle.symmetry import symmetry_named
from crossword_cp.solvers.encoding import AXES

VERSION = 1
_LONGEST_TIMEOUT = 10**7  # seconds; the system's timer takes little more


@dataclass(frozen=True, kw_only=True)
class Group:
    """Instances of one problem that are ranked together. The fields are the file's keys."""

    name: str
    problem: str
    goal: str = "first"
    encodings: tuple[str, ...] = ()
    solvers: tuple[str, ...] = ()
    seeds: tuple[int, ...] = (0,)
    timeout: float = 10.0
    memory: int = 4000
    files: tuple[str, ...] = ()
    grid: str | None = None
    sizes: tuple[tuple[int, int], ...] = ()
    grids: int = 1
    symmetry: str = "rotational"
    numbered: bool = True
    words: tuple[str, ...] = ()
    min_score: float | None = None
    list_sizes: tuple[int, ...] = ()
    allow_repeats: bool = False
    keep_accents: bool = False
    bundled: str = "bundled"
    """Not a key: the edition of the bundled list, which the suite's version fixes."""


@dataclass(frozen=True)
class Suite:
    title: str
    groups: tuple[Group, ...]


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


def _several(read: _Reader) -> _Reader:
    def read_each(value: Any) -> tuple[Any, ...]:
        if not (value and isinstance(value, list)):
            raise InputError(f"expected a list of one or more values in [ ], not {value!r}")
        return tuple(dict.fromkeys(map(read, value)))

    return read_each


def _size(value: Any) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", str(value))
    if not found:
        raise InputError(f'expected a size such as 15 or "15x16", not {value!r}')
    return int(found[1]), int(found[2] or found[1])


_text = _taking("text", lambda value: isinstance(value, str) and value and "\0" not in value)
_flag = _taking("true or false", lambda value: isinstance(value, bool))
_READERS: dict[str, _Reader] = {
    "name": _text,
    "problem": _one_of("fill", "layout"),
    "goal": _one_of("first", "all", "count"),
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
}
_ONLY_FOR = {
    "fill": {"words", "min_score", "list_sizes", "allow_repeats", "keep_accents"},
    "layout": {"numbered"},
}


def read_suite(path: str) -> Suite:
    """Paths in the file are relative to its folder."""
    text = decode(read_bytes(path), path)
    try:
        return _suite(tomllib.loads(text), Path(path))
    except tomllib.TOMLDecodeError as error:
        is_escape = re.search("Unescaped|hex value", str(error))
        advice = "; write a path with / or in 'single quotes'" if is_escape else ""
        raise located(path, None, f"this is not valid TOML: {error}{advice}") from None
    except (ValueError, RecursionError) as error:
        raise located(path, None, str(error)) from None


def settings_from(given: Mapping[str, Any]) -> dict[str, Any]:
    """The values as a `Group` holds them."""
    settings = {}
    for key, value in given.items():
        if key not in _READERS:
            near = get_close_matches(key, _READERS, 1)
            advice = f"did you mean {near[0]}?" if near else f"a group takes {', '.join(_READERS)}"
            raise InputError(f"unknown key {key!r}; {advice}")
        try:
            settings[key] = _READERS[key](value)
        except InputError as error:
            raise InputError(f"{key}: {error}") from None
    return settings


def _suite(table: dict[str, Any], path: Path) -> Suite:
    version = table.pop("version", None)
    if type(version) is not int or version < 1:
        found = "" if version is None else f"version is a whole number, not {version!r}; "
        raise InputError(f"{found}a suite begins with the line: version = {VERSION}")
    if version > VERSION:
        raise InputError(f"this suite has version {version}; upgrade crossword-cp to read it")
    title, listed = str(table.pop("title", "") or path.stem), table.pop("group", None)
    if not listed or not isinstance(listed, list) or not all(type(g) is dict for g in listed):
        raise InputError("a suite needs at least one [[group]]")
    shared = settings_from(table) | {"bundled": "bundled-1"}
    groups: dict[str, Group] = {}
    for number, own in enumerate(listed, 1):
        try:
            group = _group({"name": f"group-{number}", **shared}, settings_from(own), path.parent)
            if groups.setdefault(group.name, group) is not group:
                raise InputError(f"an earlier group is also named {group.name!r}")
        except InputError as error:
            raise InputError(f"group {number}: {error}") from None
    return Suite(title, tuple(groups.values()))


def _group(shared: dict[str, Any], own: dict[str, Any], folder: Path) -> Group:
    if "problem" not in shared | own:
        raise InputError('problem = "fill" or problem = "layout" is missing')
    group = Group(**shared | own)
    for problem, keys in _ONLY_FOR.items():
        if problem != group.problem and (misplaced := sorted(keys.intersection(own))):
            raise InputError(f"{misplaced[0]} is only for a {problem}")
    if not (group.files or group.grid or group.sizes):
        raise InputError("it has no instances; give files, grid or sizes")
    if "sizes" in own and (group.grid or (group.files and group.problem == "fill")):
        raise InputError("given grids have their own sizes; generate others in another group")
    return replace(
        group,
        files=tuple(str(folder / expanduser(each)) for each in group.files),
        words=tuple(_list_in(folder, each) for each in group.words),
    )


def _list_in(folder: Path, name: str) -> str:
    path = folder / expanduser(name)
    return name if name in ("bundled", "bundled-1") and not path.is_file() else str(path)
