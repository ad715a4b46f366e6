"""Load what a command was given."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from crossword_cp.errors import InputError
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.solvers.run import OutOfTime, Run

_LONGEST_ALARM = 1e8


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
    clues: str | None, across: str | None, down: str | None
) -> tuple[Numbering | None, tuple[int, int] | None]:
    """The clue numbers, and the grid's size if their file has it."""
    if clues is not None and (across is not None or down is not None):
        raise InputError("give either a clue file or --across and --down, not both")
    if (across is None) != (down is None):
        raise InputError("--across and --down go together; one of them is missing")
    if clues is not None:
        from crossword_cp.formats.puzzles.read import read_diagramless

        return read_diagramless(clues)
    if across is not None and down is not None:
        from crossword_cp.formats.clues.text import parse_numbers

        return parse_numbers(across, down), None
    return None, None
