"""Check a proof against a grid and a list. It finds the slots and their words for itself.

It shares no code with the search, so that a fault there cannot hide behind the same fault here.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import count

from crossword_cp.errors import InputError, Parameter, joined
from crossword_cp.fill.problem import FillProblem
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Cell, Grid

_HEADING = re.compile(rb"crossword-cp \S+: a fill proof\n(\{.*\})\n")
_VERSION = 1
_MOST_LETTERS = 64
# Any other field that is set is refused, so that a new rule cannot be passed over in silence.
_CHECKED = {"grid", "words", "min_score", "min_score_by_length", "allow_repeats"}
_OF_NO_EFFECT = {"allowed_roots", "excused", "lexicon_edition", "weigh_by_length"}


@dataclass(frozen=True)
class ProofCheck:
    """Whether a proof holds for a grid and a list, and what it proves if so."""

    fills: int | None
    """The grid has exactly this many fills. None if the proof does not hold."""
    fault: str | None = None

    @property
    def valid(self) -> bool:
        return self.fault is None

    def __str__(self) -> str:
        if not self.valid:
            return f"the proof does not hold for this grid and these words: {self.fault}"
        if not self.fills:
            return "the proof holds: the grid has no fill"
        noun = "fill" if self.fills == 1 else "fills"
        return f"the proof holds: the grid has exactly {self.fills:,} {noun}"


def require_checkable(problem: FillProblem) -> None:
    """Refuse the rules that the checker does not know, by name."""
    problem.grid.require_ordinary("a proof")
    unknown = [
        Parameter(field.name)
        for field in fields(problem)
        if field.name not in _CHECKED | _OF_NO_EFFECT
        if getattr(problem, field.name) not in (None, False, (), {})
    ]
    if unknown:
        raise InputError("a proof cannot cover ", joined(" or ", unknown))


def check(problem: FillProblem, proof: bytes) -> ProofCheck:
    from crossword_cp.native.proof._replay import Flaw, Replay

    letters, claimed, start = _read_heading(proof)
    grid = problem.grid
    white = [(r, c) for r, row in enumerate(grid.cells) for c, x in enumerate(row) if x != BLOCK]
    open_cells = [cell for cell in white if grid[cell] == EMPTY and cell not in grid.wild]
    numbers = {cell: number for number, cell in enumerate(open_cells)}
    spare_numbers = count(len(numbers))
    tables = list(_tables(problem, list(_runs(grid, white))))

    used = {letter for _, words, _ in tables for letter in set("".join(words))}
    alphabet = list(dict.fromkeys([*letters, *sorted(used)]))
    if len(alphabet) > _MOST_LETTERS:
        raise InputError(f"a proof cannot cover more than {_MOST_LETTERS} different letters")
    codes = {ord(letter): code for code, letter in enumerate(alphabet)}
    slots = [
        (
            # A typed letter gets a cell of its own, which crosses nothing.
            [numbers[cell] if cell in numbers else next(spare_numbers) for cell in cells],
            "".join(words).translate(codes).encode(),
            len(words),
            is_whole and not problem.allow_repeats,
        )
        for cells, words, is_whole in tables
    ]
    try:
        fills = Replay(open_cells, next(spare_numbers), slots).count_fills(proof, start)
    except Flaw as flaw:
        offset, cause = flaw.args
        return ProofCheck(None, f"at byte {offset:,}, {cause}")
    if fills != claimed:
        return ProofCheck(None, f"it claims {claimed:,} fills, but its steps have {fills:,}")
    return ProofCheck(fills)


def _read_heading(proof: bytes) -> tuple[str, int, int]:
    """Return the proof's alphabet, the fills that it claims, and where its steps start."""
    found = _HEADING.match(proof)
    try:
        heading = json.loads(found[1]) if found else None
    except ValueError:
        heading = None
    match heading:
        case {"version": int(version)} if version > _VERSION:
            raise InputError(f"this proof is of version {version}; upgrade crossword-cp to read it")
        case {"version": 1, "letters": str(letters), "fills": int(fills)} if found:
            return letters, fills, found.end()
    raise InputError("this is not a proof that `fill` wrote")


def _runs(grid: Grid, white: list[Cell]) -> Iterator[list[Cell]]:
    """Yield the cells of each slot, and each white cell that lies in no slot."""
    whites, lone = set(white), set(white)
    for down, across, bars in ((0, 1, grid.bars_right), (1, 0, grid.bars_below)):
        following = {(r, c): (r + down, c + across) for r, c in whites - bars}
        following = {cell: after for cell, after in following.items() if after in whites}
        for first in sorted(following.keys() - following.values()):
            run = [first]
            while run[-1] in following:
                run.append(following[run[-1]])
            lone.difference_update(run)
            yield run
    yield from ([cell] for cell in sorted(lone))


def _tables(
    problem: FillProblem, runs: list[list[Cell]]
) -> Iterator[tuple[list[Cell], list[str], bool]]:
    """Yield for each slot to fill: a cell for each letter, its words, and whether they are whole.

    A slot with a wild cell need only match a word. It is cut down to the cells that are to be
    filled, and its words to their letters there.
    """
    grid = problem.grid
    patterns = ["".join(grid[cell] for cell in run) for run in runs]
    typed = set() if problem.allow_repeats else {each for each in patterns if EMPTY not in each}
    listed = _words_by_length(problem, set(map(len, patterns)))
    for run, pattern in zip(runs, patterns, strict=True):
        if EMPTY not in pattern or grid.wild.issuperset(run):
            continue
        expression = "".join("." if letter == EMPTY else re.escape(letter) for letter in pattern)
        fitting = filter(re.compile(expression).fullmatch, listed[len(pattern)])
        words = [word for word in fitting if word not in typed]
        cells = [cell for cell in run for _ in grid[cell]]  # A rebus has several letters.
        if grid.wild.isdisjoint(run):
            yield cells, words, True
            continue
        kept = [
            at for at, cell in enumerate(cells) if grid[cell] == EMPTY and cell not in grid.wild
        ]
        pieces = {"".join([word[at] for at in kept]) for word in words}
        yield [cells[at] for at in kept], sorted(pieces), False


def _words_by_length(problem: FillProblem, lengths: set[int]) -> dict[int, list[str]]:
    listed = defaultdict(list)
    for word in problem.words:
        if len(word) in lengths:
            floor = problem.min_score_by_length.get(len(word), problem.min_score)
            if floor is None or (problem.words.score(word) or 0) >= floor:
                listed[len(word)].append(word)
    return listed
