"""A piece of a grid that a solver has drawn without knowing where it goes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell
from crossword_cp.puzzle.letters import is_letter

UNKNOWN = "?"


def require_marks(rows: Sequence[str], what: str) -> None:
    for number, row in enumerate(rows, 1):
        for text in row:
            if text not in (BLOCK, EMPTY, UNKNOWN) and not is_letter(text):
                raise InputError(f"{what} row {number} has {text!r}; use #, ., ? or a letter")


@dataclass(frozen=True)
class Fragment:
    """Rows of `#`, `.`, `?` and letters that lie somewhere in a layout.

    A solver cannot tell a block from the edge of the grid, so a `#` may fall outside it.
    """

    rows: Sequence[str]
    number: int | None = None
    """The clue number of its first white cell, if that is known."""

    def __post_init__(self) -> None:
        if isinstance(self.rows, str):
            raise InputError("a fragment is a list of rows")
        object.__setattr__(self, "rows", tuple(self.rows))
        require_marks(self.rows, "a fragment's")
        if not "".join(self.rows).strip(BLOCK + UNKNOWN):
            raise InputError("a fragment needs a white cell")

    def __str__(self) -> str:
        return (f"{self.number}=" if self.number else "") + "/".join(self.rows)

    @property
    def has_letters(self) -> bool:
        return bool("".join(self.rows).strip(BLOCK + EMPTY + UNKNOWN))

    def placements(self, height: int, width: int) -> Iterator[tuple[Cell, dict[Cell, str]]]:
        """Yield each place for its first white cell, with the marks that are then in the grid."""
        marks = {
            (r, c): text
            for r, row in enumerate(self.rows)
            for c, text in enumerate(row)
            if text != UNKNOWN
        }
        white = [cell for cell, text in marks.items() if text != BLOCK]
        rows, columns = zip(*white, strict=True)
        for down in range(-min(rows), height - max(rows)):
            for right in range(-min(columns), width - max(columns)):
                inside = {
                    (r + down, c + right): text
                    for (r, c), text in marks.items()
                    if 0 <= r + down < height and 0 <= c + right < width
                }
                yield (rows[0] + down, columns[0] + right), inside
