"""The suite file: its groups of instances, and what each key of a group may hold."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StrictBool

from crossword_cp.errors import InputError, located
from crossword_cp.experiments.validation import validated
from crossword_cp.formats.files import decode, read_bytes
from crossword_cp.puzzle.style import AMERICAN, style_named
from crossword_cp.puzzle.symmetry import symmetry_named
from crossword_cp.solvers.encoding import AXES, split_name

_LONGEST_TIMEOUT = 10**7  # seconds; the system's timer takes little more
VERSION = 2
_ONLY_FOR = {
    "fill": {"words", "min_score", "list_sizes", "allow_repeats", "keep_accents"},
    "layout": {"numbered", "style", "start"},
}


def _list(value: Any) -> Any:
    if not value or not isinstance(value, list | tuple | range):
        raise InputError(f"expected a list of one or more values in [ ], not {value!r}")
    return value


def _one_or_more(value: Any) -> tuple[Any, ...]:
    return tuple(_list(value)) if isinstance(value, list | tuple) else (value,)


def _arguments(value: Any) -> list[Any]:
    if isinstance(value, str):
        raise InputError('no shell reads a command, so it is a list, as in ["cadical", "{cnf}"]')
    return [str(each) if type(each) in (int, float) else each for each in _list(value)]


def _text(value: Any) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise InputError(f"expected text, not {value!r}")
    return value


def _size(value: Any) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX×]\s*(\d{1,9})\s*)?", str(value))
    if not found:
        raise InputError(f'expected a size such as 15 or "15x16", not {value!r}')
    return int(found[1]), int(found[2] or found[1])


def _expected_answer(value: Any) -> int | str:
    if type(value) is int and value >= 0:
        return value
    if str(value).lower() in ("solved", "filled", "solvable", "sat"):
        return "solved"
    if str(value).lower() in ("impossible", "unsat"):
        return "impossible"
    raise InputError(f"expected solved, impossible or the number of solutions, not {value!r}")


def _solver(value: Any) -> str:
    if str(value).lower() not in AXES["solver"]:
        raise InputError(f"expected one of {', '.join(AXES['solver'])}, not {value!r}")
    return str(value).lower()


_Item = TypeVar("_Item")
_ANY_CASE = BeforeValidator(lambda value: str(value).lower())
_WITHOUT_REPEATS = AfterValidator(lambda items: tuple(dict.fromkeys(items)))
_Several = Annotated[tuple[_Item, ...], BeforeValidator(_list), _WITHOUT_REPEATS]
_OneOrMore = Annotated[tuple[Any, ...], PlainValidator(_one_or_more)]
_Text = Annotated[str, PlainValidator(_text)]
_Positive = Annotated[int, Field(strict=True, ge=1, lt=2**31)]


@dataclass(frozen=True, kw_only=True)
class GroupSettings:
    """The keys of a `[[group]]`, with their defaults. `docs/experiments.md` describes each."""

    name: _Text = ""
    problem: Annotated[Literal["fill", "layout"], _ANY_CASE] = "fill"
    goal: Annotated[Literal["first", "all", "count", "best"], _ANY_CASE] = "first"
    encodings: _Several[_Text] = ()
    solvers: _Several[Annotated[str, PlainValidator(_solver)]] = ()
    parameters: Mapping[str, Mapping[str, _OneOrMore]] = field(default_factory=dict)
    commands: Mapping[str, Annotated[tuple[_Text, ...], BeforeValidator(_arguments)]] = field(
        default_factory=dict
    )
    seeds: _Several[Annotated[int, Field(strict=True, ge=0, lt=2**31)]] = (0,)
    repeats: _Positive = 1
    timeout: Annotated[float, Field(strict=True, gt=0, le=_LONGEST_TIMEOUT)] = 10.0
    memory: _Positive = 4000
    instances: _Text | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)
    where: Mapping[str, _OneOrMore] = field(default_factory=dict)
    sample: _Positive | None = None
    expect: Annotated[int | str | None, PlainValidator(_expected_answer)] = None
    files: _Several[_Text] = ()
    grid: _Text | None = None
    sizes: _Several[Annotated[tuple[int, int], PlainValidator(_size)]] = ()
    grids: _Positive = 1
    symmetry: Annotated[_Text, AfterValidator(lambda x: str(symmetry_named(x)))] = "rotational"
    style: Annotated[_Text, AfterValidator(lambda x: style_named(x).name)] = AMERICAN.name
    start: _Positive | None = None
    numbered: StrictBool = True
    words: _Several[_Text] = ()
    min_score: Annotated[float, Field(strict=True, allow_inf_nan=False)] | None = None
    list_sizes: _Several[_Positive] = ()
    allow_repeats: StrictBool = False
    keep_accents: StrictBool = False
    language: _Text | None = None
    charset: _Text | None = None


KEYS = [each.name for each in fields(GroupSettings)]


@dataclass(frozen=True, kw_only=True)
class Group(GroupSettings):
    """Instances of one problem that are ranked together."""

    bundled: str = "bundled"
    """The edition of the bundled list, which the suite's version fixes."""
    folder: str = field(default=".", compare=False)
    """Where the suite is, and so where its commands run."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """Problems that a program has built, by their names."""


def settings_from(given: Mapping[str, Any]) -> dict[str, Any]:
    """Check some keys of a group, and return their values as a `Group` holds them."""
    for key in given:
        if key not in KEYS:
            near = get_close_matches(key, KEYS, 1)
            advice = f"did you mean {near[0]}?" if near else f"a group takes {', '.join(KEYS)}"
            raise InputError(f"unknown key {key!r}; {advice}")
    checked = validated(GroupSettings, given)
    return {key: getattr(checked, key) for key in given}


def with_paths_from(folder: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return the settings with each path in them taken from this folder."""

    def path(name: str) -> str:
        return str(folder / expanduser(name))

    def word_list(name: str) -> str:
        is_named_list = re.fullmatch(r"[\w-]+", name) and not Path(path(name)).is_file()
        return name if is_named_list else path(name)

    def encoding(name: str) -> str:
        base, choices = split_name(name)
        return "+".join([path(base), *choices]) if base.endswith(".py") else name

    found = dict(settings)
    for key, resolve in (("files", path), ("words", word_list), ("encodings", encoding)):
        if key in found:
            found[key] = tuple(map(resolve, found[key]))
    if "instances" in found:
        found["instances"] = found["instances"] and path(found["instances"])
    if "parameters" in found:
        found["parameters"] = {encoding(name): axes for name, axes in found["parameters"].items()}
    return found


@dataclass(frozen=True)
class Suite:
    title: str
    groups: tuple[Group, ...]


def read_suite(path: str) -> Suite:
    """Read and check a suite. Paths in it are relative to its folder."""
    text = decode(read_bytes(path), path)
    try:
        return _suite(tomllib.loads(text), Path(path))
    except tomllib.TOMLDecodeError as error:
        is_escape = re.search("Unescaped|hex value", str(error))
        advice = "; write a path with / or in 'single quotes'" if is_escape else ""
        raise located(path, None, f"this is not valid TOML: {error}{advice}") from None
    except (ValueError, RecursionError) as error:
        raise located(path, None, str(error)) from None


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
    shared = with_paths_from(path.parent, settings_from(table))
    shared |= {"bundled": "bundled-1" if version == 1 else "bundled", "folder": str(path.parent)}
    groups: dict[str, Group] = {}
    for number, own in enumerate(listed, 1):
        try:
            own = with_paths_from(path.parent, settings_from(own))
            group = _group({"name": f"group-{number}", **shared}, own, version)
            if group.name in groups:
                raise InputError(f"an earlier group is also named {group.name!r}")
            groups[group.name] = group
        except InputError as error:
            raise InputError(f"group {number}: {error}") from None
    return Suite(title, tuple(groups.values()))


def _group(shared: dict[str, Any], own: dict[str, Any], version: int) -> Group:
    if "problem" not in shared | own:
        raise InputError('problem = "fill" or problem = "layout" is missing')
    group = Group(**shared | own)
    for problem, keys in _ONLY_FOR.items():
        if problem != group.problem and (misplaced := sorted(keys.intersection(own))):
            raise InputError(f"{misplaced[0]} is only for a {problem}")
    if not (group.instances or group.files or group.grid or group.sizes):
        raise InputError("it has no instances; give instances, files, grid or sizes")
    if group.instances and (group.files or group.grid):
        raise InputError("instances names them all; put files or grid in another group")
    if not group.instances and (misplaced := sorted({"fields", "where"}.intersection(own))):
        raise InputError(f"{misplaced[0]} is only for instances")
    if "sizes" in own and (group.grid or (group.files and group.problem == "fill")):
        raise InputError("given grids have their own sizes; generate others in another group")
    # Version 1 lays out each clue list in every size, and stored suites may rely on that.
    has_clue_lists = group.problem == "layout" and (group.files or group.instances)
    if version > 1 and has_clue_lists and len(group.sizes) > 1:
        raise InputError("a clue list has one size; with instances, each has its own")
    return group
