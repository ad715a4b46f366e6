"""The call set by MacTech's "Clueless Crosswords" challenge of December 1997."""

from collections.abc import Iterable, Sequence

from crossword_cp.errors import InputError, NoSolutionError
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.puzzle.words import DEFAULT_SCORE, assemble, tables_by_length
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.summary import Status

_TO_FILL, _BLOCK = 0x00, 0xFF
# Any byte may be a letter here, `#` and `.` too, so each is shifted to a plain character.
_FIRST_LETTER = 0x100
_LETTERS = {byte: _FIRST_LETTER + byte for byte in range(256)}
_CELLS = _LETTERS | {_TO_FILL: ord(EMPTY), _BLOCK: ord(BLOCK)}


def crossword(puzzle: Sequence[bytearray], dictionary: Iterable[bytes | str], size: int) -> None:
    """Fill the top left `size` by `size` cells of `puzzle` in place; words may be reused.

    A cell is 0 to be filled, 0xFF for a block, or a letter to keep. Words are written byte for
    byte, a `str` as Latin-1. Raises `NoSolutionError` or `MemoryError` with `puzzle` unchanged.
    """
    if not 1 <= size <= len(puzzle) or any(len(row) < size for row in puzzle[:size]):
        raise InputError(f"size {size} does not fit the puzzle's rows")
    if any(isinstance(row, bytes | str) for row in puzzle):
        raise InputError("the puzzle's rows must be bytearrays, since it is solved in place")
    if len({id(row) for row in puzzle[:size]}) < size:
        raise InputError("the puzzle's rows must be separate bytearrays, not one repeated")
    grid = Grid(bytes(row[:size]).decode("latin-1").translate(_CELLS) for row in puzzle[:size])
    words = assemble(*tables_by_length(dict.fromkeys(map(_letters, dictionary), DEFAULT_SCORE)))
    problem = FillProblem(grid=grid, words=words, allow_repeats=True)
    search = Filler(problem, "auto", Run(wanted=1)).search()
    fills = list(search)
    if search.summary.status == Status.OUT_OF_MEMORY:
        raise MemoryError
    if not fills:
        as_bytes = {letter: byte for byte, letter in _LETTERS.items()}
        raise NoSolutionError(str(search.summary.reason).translate(as_bytes))
    solved = [
        bytes(_BLOCK if text == BLOCK else ord(text) - _FIRST_LETTER for text in row)
        for row in fills[0].cells
    ]
    for row, letters in zip(puzzle, solved, strict=False):
        row[:size] = letters


def _letters(word: bytes | str) -> str:
    """A word ends at a zero byte, as a C string does."""
    text = (word if isinstance(word, str) else bytes(word).decode("latin-1")).partition("\0")[0]
    if max(text, default="") >= chr(_BLOCK):
        raise InputError(f"the word {word!r} has a letter that is not a byte from 1 to 254")
    return text.translate(_LETTERS)
