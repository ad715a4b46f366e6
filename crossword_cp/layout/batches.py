"""Send a long listing from a child process in batches: a message costs more than a layout."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice

from crossword_cp.layout.problem import LayoutProblem, Pattern
from crossword_cp.solvers.abilities import Lists
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import Run

_LARGEST, _SENT_PER_HELD = 256, 50


def patterns_from(encoding: Encoding, problem: LayoutProblem, run: Run) -> Generator[Pattern]:
    if not encoding.isolated or run.wanted is not None:
        yield from encoding.solutions(problem, run)
        return
    task = encoding, problem
    with closing(replace(encoding, module=__name__).call("batches", task, run)) as found:
        for batch in found:
            yield from batch


def batches(task: tuple[Encoding, LayoutProblem], run: Run) -> Iterator[list[Pattern]]:
    """They grow with the listing, so that only a small share of it is ever held back."""
    encoding, problem = task
    found, sent = encoding.load(Lists).solutions(problem, run), 0
    while batch := list(islice(found, min(_LARGEST, 1 + sent // _SENT_PER_HELD))):
        sent += len(batch)
        yield batch
