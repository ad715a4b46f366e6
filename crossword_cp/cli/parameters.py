"""What a command takes, declared without Typer, which takes longer to load than a grid to fill.

A command line that plainly fits the declarations is read from them. Any other goes to Typer, so
help, completion and every complaint about usage are its own.
"""

from collections.abc import Callable
from inspect import signature
from types import UnionType
from typing import Any, NamedTuple, get_args


class Option:
    def __init__(self, *flags: str, help: str, metavar: str | None = None, min: int | None = None):
        self.flags, self.help, self.metavar, self.min = flags, help, metavar, min


class Argument(NamedTuple):
    metavar: str
    help: str


class Subcommands(NamedTuple):
    help: str
    commands: dict[str, Callable[..., None]]


def plain_values(command: Callable[..., None], arguments: list[str]) -> dict[str, Any] | None:
    """The values that Typer would call the command with; None if that is for Typer to say."""
    values: dict[str, Any] = {}
    options: dict[str, str] = {}
    kinds, positions = {}, []
    for name, parameter in signature(command).parameters.items():
        kind, declared = get_args(parameter.annotation)
        kinds[name] = get_args(kind)[0] if isinstance(kind, UnionType) else kind
        if parameter.default is not parameter.empty:
            is_real = kinds[name] is float and parameter.default is not None
            values[name] = float(parameter.default) if is_real else parameter.default
        if isinstance(declared, Argument):
            positions.append(name)
        elif declared.min is None and "/" not in declared.flags[0]:
            options |= dict.fromkeys(declared.flags, name)
    words = iter(arguments)
    try:
        for word in words:
            if word in options:
                name = options[word]
                text = "" if kinds[name] is bool else next(words)
            elif word.startswith("-") and word != "-":
                return None
            else:
                name, text = positions[0], word
                if kinds[name] != list[str]:
                    del positions[0]
            if kinds[name] == list[str]:
                values[name] = [*(values.get(name) or ()), text]
            elif kinds[name] in (bool, str, int, float):
                values[name] = kinds[name] is bool or kinds[name](text)
            else:
                return None
    except (StopIteration, IndexError, ValueError):
        return None
    return values if len(values) == len(kinds) else None
