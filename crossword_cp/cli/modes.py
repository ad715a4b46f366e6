"""Declare a command as modes, each a function whose parameters are the options that it takes.

A parameter whose type is a dataclass or a TypedDict is a *group*, and stands for its fields, which
`--help` lists under the first line of the group's docstring. Typer is given the options of all the
modes together. Those that were used then choose the mode, and any that it lacks is refused.
"""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import is_dataclass
from functools import cache
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, is_typeddict

from typer.models import OptionInfo

from crossword_cp.errors import InputError

Function = TypeVar("Function", bound=Callable[..., None])


class _Mode(NamedTuple):
    function: Callable[..., None]
    chosen_by: tuple[str, ...]
    options: dict[str, Parameter]


class Modes:
    """A command. The first mode whose option was used runs, or else the one that names none."""

    def __init__(self, help: str, heading: str = "What to find") -> None:
        self._help, self._heading = help, heading
        self._modes: list[_Mode] = []

    def mode(self, *chosen_by: str) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            options = {each.name: each for each in _options(function, self._heading)}
            self._modes.append(_Mode(function, chosen_by, options))
            return function

        return register

    def for_typer(self) -> Callable[..., None]:
        declared = {name: each for mode in self._modes for name, each in mode.options.items()}

        def command(**values: Any) -> None:
            used = [name for name, value in values.items() if value != declared[name].default]
            _call(self._choose(used, declared).function, values)

        command.__doc__ = self._help
        command.__signature__ = Signature(list(declared.values()))  # type: ignore[attr-defined]
        command.__annotations__ = {name: each.annotation for name, each in declared.items()}
        return command

    def _choose(self, used: list[str], declared: Mapping[str, Parameter]) -> _Mode:
        def flag(name: str) -> str:
            return str(get_args(declared[name].annotation)[1].default)

        choices = [(mode, name) for mode in self._modes for name in mode.chosen_by if name in used]
        usual = next(mode for mode in self._modes if not mode.chosen_by)
        mode, chooser = choices[0] if choices else (usual, None)
        for stray in (name for name in used if name not in mode.options):
            if chooser:
                raise InputError(f"{flag(chooser)} and {flag(stray)} cannot be used together")
            takers = [flag(each.chosen_by[0]) for each in self._modes if stray in each.options]
            raise InputError(f"{flag(stray)} needs {' or '.join(takers)}")
        return mode


def one_mode(function: Callable[..., None]) -> Callable[..., None]:
    """A command that has no other modes, for Typer."""
    modes = Modes(function.__doc__ or "", heading="Options")
    modes.mode()(function)
    return modes.for_typer()


def _is_group(annotation: Any) -> bool:
    return is_dataclass(annotation) or is_typeddict(annotation)


def _members(owner: Any) -> Iterator[Parameter]:
    """The parameters of a function or a dataclass, or the keys of a TypedDict."""
    if not is_typeddict(owner):
        return iter(signature(owner).parameters.values())
    keys = owner.__annotations__.items()
    return (Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind) for name, kind in keys)


def _options(owner: Any, heading: str) -> Iterator[Parameter]:
    for member in _members(owner):
        if _is_group(group := member.annotation):
            yield from _options_of_group(group)
            continue
        kind, info = get_args(member.annotation)
        default = member.default
        if isinstance(info, OptionInfo):
            info = copy(info)
            info.rich_help_panel = heading
            if default is Parameter.empty:
                default = False if kind is bool else None
        annotation = Annotated[kind, info]  # type: ignore[valid-type]
        yield Parameter(member.name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


@cache
def _options_of_group(group: Any) -> tuple[Parameter, ...]:
    """List a group's options once, since many modes share it and every run declares them all."""
    return tuple(_options(group, group.__doc__.partition("\n")[0].rstrip(".")))


def _call(owner: Any, values: Mapping[str, Any]) -> Any:
    """Call a mode with its values, after building its groups in the same way."""
    arguments = {
        each.name: _call(each.annotation, values)
        if _is_group(each.annotation)
        else values[each.name]
        for each in _members(owner)
    }
    return owner(**arguments)
