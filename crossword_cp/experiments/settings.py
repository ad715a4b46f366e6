"""A group of instances with its settings, and what each key of a suite may hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StrictBool

from crossword_cp.errors import InputError
from crossword_cp.experiments.validation import validated
from crossword_cp.puzzle.style import AMERICAN, style_named
from crossword_cp.puzzle.symmetry import symmetry_named
from crossword_cp.solvers.encoding import AXES

_LONGEST_TIMEOUT = 10**7  # seconds; the system's timer takes little more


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


def path_from(folder: Path, name: str) -> str:
    return str(folder / expanduser(name))


def list_from(folder: Path, name: str) -> str:
    """Find a word list: a file in the folder, or else a named list such as `bundled`."""
    path = path_from(folder, name)
    return name if re.fullmatch(r"[\w-]+", name) and not Path(path).is_file() else path
