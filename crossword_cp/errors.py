"""Errors and warnings that callers are expected to catch, and messages that name parameters."""

import warnings
from collections.abc import Iterable
from typing import Self


class Parameter(str):
    """A parameter that a message names, perhaps with a value.

    As text it is what a Python caller writes, such as `limit` or `encoding='sat'`. The command line
    and the page put the name of their own option or control in its place.
    """

    name: str
    value: object

    def __new__(cls, name: str, value: object = None) -> Self:
        shown = str(value) if isinstance(value, str) else value
        parameter = super().__new__(cls, name if value is None else f"{name}={shown!r}")
        parameter.name, parameter.value = name, value
        return parameter

    def __getnewargs__(self) -> tuple[str, object]:  # type: ignore[override]
        return self.name, self.value


class Message(str):
    """Text that remembers its parts, so that each front end can word a `Parameter` for itself."""

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        message = super().__new__(cls, "".join(parts))
        message.parts = tuple(piece for part in parts for piece in parts_of(part))
        return message

    def __getnewargs__(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.parts


def parts_of(message: str) -> tuple[str, ...]:
    return message.parts if isinstance(message, Message) else (message,)


def joined(separator: str, messages: Iterable[str]) -> Message:
    """Like `str.join`, but the result keeps its parts."""
    return Message(*[part for message in messages for part in (separator, message)][1:])


class InputError(ValueError):
    """A file, an option or an argument cannot be used; the message names the cause."""

    def __init__(self, *parts: str) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)


class InputWarning(UserWarning):
    """Some input was skipped, or could have been read in another way."""

    def __init__(self, *parts: str) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)


class NoSolutionError(Exception):
    """The puzzle is proved to have no solution."""


def located(source: str, line: int | None, *cause: str) -> InputError:
    """An error that begins with the file, and the line if one is to blame."""
    return InputError(f"{source}, line {line}: " if line else f"{source}: ", *cause)


def note(*parts: str) -> None:
    warnings.warn(InputWarning(*parts), stacklevel=3)
