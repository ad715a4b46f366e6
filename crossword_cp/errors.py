"""Errors and warnings that callers are expected to catch, and messages that name settings."""

import warnings
from collections.abc import Iterable
from enum import StrEnum
from typing import Self


class Setting(StrEnum):
    """Something that the user can change, under its name on the command line."""

    ALLOW_BLANK_EDGES = "--allow-blank-edges"
    ALLOW_REPEATS = "--allow-repeats"
    CHARSET = "--charset"
    DOT_IS_BLOCK = "--dot-is-block"
    KEEP_ACCENTS = "--keep-accents"
    LANGUAGE = "--language"
    MAX_SHARED = "--max-shared"
    MIN_SCORE = "--min-score"
    NO_SHARED_ROOTS = "--no-shared-roots"
    PANGRAM = "--pangram"
    REQUIRE = "--require"
    SCREEN = "--screen"
    SIZE = "--size"
    START = "--start"
    STYLE = "--style"
    SYMMETRY = "--symmetry"


class CommandLineAdvice(str):
    """A part of a message that a front end with no such option leaves out."""


class Message(str):
    """Text that remembers its parts, so that each front end can word a `Setting` for itself."""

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
    return Message(*[part for message in messages for part in (separator, message)][1:])


class InputError(ValueError):
    """A file, an option or an argument cannot be used; the message names the cause."""


class InputWarning(UserWarning):
    """Some input was skipped, or could have been read in another way."""


class NoSolutionError(Exception):
    """The puzzle is proved to have no solution."""


def located(source: str, line: int | None, cause: str) -> InputError:
    return InputError(Message(f"{source}, line {line}: " if line else f"{source}: ", cause))


def note(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
