"""Load what a command was given."""

import inspect
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypedDict

from crossword_cp.cli import options
from crossword_cp.errors import InputError
from crossword_cp.formats.files import codec_named
from crossword_cp.puzzle.letters import alphabet_of, spell
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.solvers.run import OutOfTime, Run

_LONGEST_ALARM = 1e8


class Reading(TypedDict):
    """How text is read: keyword arguments for `read_words`, `read_grid` and `read_puzzle`."""

    keep_accents: options.KeepAccents
    language: options.Language
    charset: options.Charset


USUAL_READING = Reading(keep_accents=False, language=None, charset=None)


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Declare the options of `Reading` in place of the command's parameter `reading`."""
    parameters = []
    for each in inspect.signature(command).parameters.values():
        each = each.replace(kind=each.KEYWORD_ONLY)
        shared = [
            each.replace(name=name, annotation=Reading.__annotations__[name], default=default)
            for name, default in (USUAL_READING.items() if each.name == "reading" else ())
        ]
        parameters += shared or [each]

    @wraps(command)
    def expanded(**given: Any) -> None:
        reading = {name: given.pop(name) for name in USUAL_READING}
        alphabet_of(reading["language"])
        if reading["charset"] is not None:
            codec_named(reading["charset"])
        command(reading=reading, **given)

    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in parameters}
    return expanded


def spelt(text: str, reading: Reading) -> str:
    """A word that was typed as an option, spelt as those in the files are."""
    return spell(text, reading["keep_accents"], reading["language"])


@contextmanager
def within_time(run: Run) -> Iterator[None]:
    """Reading files counts against the time-out, and readers do not watch the clock themselves."""
    if run.remaining > _LONGEST_ALARM or not hasattr(signal, "setitimer"):
        yield
        return

    def expire(*_: object) -> None:
        raise OutOfTime

    before = signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, max(run.remaining, 0.05))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def require_one_stdin(*sources: str | None) -> None:
    if sources.count("-") > 1:
        raise InputError("only one input can come from standard input")


def numbering_from(
    clues: str | None,
    across: str | None,
    down: str | None,
    charset: str | None = None,
    language: str | None = None,
) -> tuple[Numbering | None, tuple[int, int] | None]:
    """The clue numbers, and the grid's size if their file has it."""
    if clues is not None and (across is not None or down is not None):
        raise InputError("give either a clue file or --across and --down, not both")
    if (across is None) != (down is None):
        raise InputError("--across and --down go together; one of them is missing")
    if clues is not None:
        from crossword_cp.formats.puzzles.read import read_diagramless

        return read_diagramless(clues, charset, language)
    if across is not None and down is not None:
        from crossword_cp.formats.clues.text import parse_numbers

        return parse_numbers(across, down, language), None
    return None, None
