"""Turn the steps that a search recorded into a proof's file, or into DRAT."""

import json
from collections.abc import Iterator, Mapping

from crossword_cp import __version__
from crossword_cp.puzzle.grid import Cell

MOST_LETTERS = 64
"""A step names a letter by one of the search's symbols, so a larger alphabet has no proofs."""

_VERSION = 1
_FIRST_LETTER = 2


def heading(alphabet: str, fills: int) -> bytes:
    """Return the two lines that come before the steps in a proof's file."""
    facts = json.dumps({"version": _VERSION, "fills": fills, "letters": alphabet})
    return f"crossword-cp {__version__}: a fill proof\n{facts}\n".encode()


def as_drat(
    steps: bytes, alphabet: str, variables: Mapping[Cell, Mapping[str, int]]
) -> Iterator[str]:
    """Yield a clause against each case as it closes, and delete those of the cases within it.

    Each follows by unit propagation in a formula where that gives arc consistency, and in which
    every fill is ruled out. The last is the empty clause.
    """
    denials: list[str] = []
    inner_clauses: list[list[str]] = [[]]
    stream = iter(steps)
    for kind in stream:
        if kind >= _FIRST_LETTER:
            cell = next(stream), next(stream)
            denials.append(str(-variables[cell][alphabet[kind - _FIRST_LETTER]]))
            inner_clauses.append([])
            continue
        clause = " ".join([*denials, "0"])
        yield clause
        if denials:
            denials.pop()
            yield from (f"d {inner}" for inner in inner_clauses.pop())
            inner_clauses[-1].append(clause)
