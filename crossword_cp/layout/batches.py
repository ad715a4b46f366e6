"""Handle a long listing in batches: a message, or a check, costs more than finding a layout."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import TypeVar

from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.solvers.abilities import Lists
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import Run

_LARGEST, _SENT_PER_HELD = 1024, 10
_SENT_SINGLY = 50

Found = TypeVar("Found")


def patterns_from(encoding: Encoding, problem: LayoutProblem, run: Run) -> Generator[Pattern]:
    """Yield the encoding's layouts. A child that lists them all sends them in batches."""
    if not encoding.isolated or run.wanted is not None:
        yield from encoding.solutions(problem, run)
        return
    with closing(encoding.in_child(f"{__name__}:batches", encoding, problem, run=run)) as found:
        for batch in found:
            yield from batch


def batches(encoding: Encoding, problem: LayoutProblem, run: Run) -> Iterator[list[Pattern]]:
    return in_batches(encoding.load(Lists).solutions(problem, run))


def in_batches(items: Iterator[Found]) -> Iterator[list[Found]]:
    """Group items into batches that grow with the listing, so that few are ever held back."""
    sent, size = 0, 1
    while batch := list(islice(items, size)):
        yield batch
        sent += len(batch)
        size = 1 if sent < _SENT_SINGLY else min(_LARGEST, sent // _SENT_PER_HELD)
