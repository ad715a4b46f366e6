"""The errors and warnings that callers are expected to catch."""

import warnings


class InputError(ValueError):
    """A file, an option or an argument cannot be used; the message names the cause."""


class InputWarning(UserWarning):
    """Some input was skipped, or could have been read in another way."""


class NoSolutionError(Exception):
    """The puzzle is proved to have no solution."""


def located(source: str, line: int | None, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")


def note(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
