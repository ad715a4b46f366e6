"""Check a grid or a puzzle as a whole: its faults, an editor's remarks and its scores."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from crossword_cp.api.searches import check
from crossword_cp.errors import Message, Parameter, joined, note
from crossword_cp.fill.analysis.remark import Remark
from crossword_cp.fill.analysis.review import review
from crossword_cp.fill.editing import Editor, Verdict
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.styled import in_style
from crossword_cp.fill.tabulate import spaces
from crossword_cp.formats.puzzles.read import read_puzzle
from crossword_cp.formats.words.read import read_words
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import BLOCK, EMPTY, Grid
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.numbering import Numbering
from crossword_cp.puzzle.style import AMERICAN, style_named
from crossword_cp.puzzle.words import WordList
from crossword_cp.solvers.summary import ScoredEntry

_FILES_THAT_HOLD_CLUES = (".puz", ".ipuz", ".xd", ".jpz", ".cfp")


@dataclass(frozen=True)
class PuzzleCheck:
    """What `check_puzzle` found. It prints as a verdict, with a line for each finding."""

    checked: tuple[Literal["layout", "fill"], ...]
    """Whether the blocks were checked, or the letters, or both."""
    faults: tuple[str, ...]
    """What makes the grid invalid."""
    warnings: tuple[Remark, ...]
    """What an editor would remark on. These do not make it invalid."""
    entries: int
    blocks: int
    scores: tuple[ScoredEntry, ...] = ()
    """Every whole entry, worst first, if scores were asked for. An unlisted one scores 0."""
    preferred_letters: int | None = None
    """The total length of the entries that are preferred words, if any were given."""

    @property
    def valid(self) -> bool:
        return not self.faults

    def __str__(self) -> Message:
        verdict = f"{'a' if self.valid else 'not a'} valid {' and '.join(self.checked)}"
        lines: list[str] = [f"{verdict}: {self.entries} entries, {self.blocks} blocks"]
        if self.preferred_letters is not None:
            lines[0] += f", {self.preferred_letters} letters in preferred words"
        lines += [Message("  ", fault) for fault in self.faults]
        lines += [Message("  warning: ", warning.text) for warning in self.warnings]
        width = max((len(entry.word) for entry in self.scores), default=0)
        for entry in self.scores:
            shown = f"{entry.score:g}" if entry.score else "unlisted"
            lines.append(f"{entry.slot:>4}  {entry.word:{width}}  {shown}")
        return joined("\n", lines)


def check_puzzle(
    puzzle: Grid | Puzzle | str | os.PathLike[str],
    words: WordList | None = None,
    *,
    given: Grid | None = None,
    min_score: float | None = None,
    min_score_by_length: Mapping[int, float] | None = None,
    allow_repeats: bool = False,
    no_shared_roots: bool = False,
    screen: bool = False,
    preferred: WordList | None = None,
    numbering: Numbering | None = None,
    size: tuple[int, int] | None = None,
    symmetry: str | None = None,
    start: int | None = None,
    allow_blank_edges: bool = False,
    min_length: int | None = None,
    style: str = AMERICAN.name,
    allowed_roots: Collection[str] = (),
    familiar: float | None = None,
    scores: bool = False,
    dot_is_block: bool = False,
    keep_accents: bool = False,
    language: str | None = None,
    charset: str | None = None,
) -> PuzzleCheck:
    """Check a grid, a puzzle or a puzzle's file, and review it as an editor would.

    Any argument from `words` to `preferred` has the letters checked as in a `FillProblem`, against
    the bundled list if no other is given. Any from `numbering` to `min_length` has the blocks
    checked as in a `LayoutProblem`. With neither, a grid that has letters is checked as a fill,
    and one that has none as a layout. A `style` other than the usual adds the check of the blocks.
    The Romanian style also asks for its own size, unless another is given.

    `given` is the grid before it was filled; without it, the puzzle's locked letters are the typed
    ones. The last four arguments say how a file is read, as for `read_puzzle`.
    """
    if not isinstance(puzzle, Grid | Puzzle):
        path = os.fspath(puzzle)
        puzzle = read_puzzle(
            path,
            dot_is_block=dot_is_block,
            keep_accents=keep_accents,
            language=language,
            charset=charset,
        )
        # Blank clues are worth a remark only in a file that is meant to have clues.
        has_clues = bool(puzzle.clues) or path.lower().endswith(_FILES_THAT_HOLD_CLUES)
    else:
        has_clues = isinstance(puzzle, Puzzle)
    document = puzzle if isinstance(puzzle, Puzzle) else Puzzle(puzzle)
    grid, rules = document.grid, style_named(style)
    allowed_roots = [spell(word, keep_accents, language) or word for word in allowed_roots]

    as_fill = any(value is not None for value in (words, given, min_score, preferred)) or any(
        [min_score_by_length, allow_repeats, no_shared_roots, screen]
    )
    as_layout = any(value is not None for value in (numbering, size, symmetry, start)) or any(
        [allow_blank_edges, min_length not in (None, rules.min_length)]
    )
    if not as_fill and not as_layout:
        as_fill = _is_meant_as_a_fill(grid)
        as_layout = not as_fill
    if words is None and (as_fill or scores):
        words = read_words(keep_accents=keep_accents, language=language)

    checked: list[Literal["layout", "fill"]] = []
    faults = []
    if as_layout or rules != AMERICAN:
        layout = LayoutProblem(
            *(size or rules.size or (grid.height, grid.width)),
            numbering,
            symmetry=symmetry or "none",
            start=start,
            allow_blank_edges=allow_blank_edges,
            min_length=rules.min_length if min_length is None else min_length,
            style=style,
        )
        checked.append("layout")
        faults += check(layout, grid)
    if as_fill and words is not None:
        unlocked = set(grid.white_cells()) - document.given
        erased = dict.fromkeys(unlocked, EMPTY)
        erased |= {c: EMPTY + grid.pairs[c].mark + EMPTY for c in unlocked & grid.pairs.keys()}
        if given is not None and grid.paths and not given.paths:
            # A text grid cannot say where the paths are.
            given = replace(given, paths=grid.paths, replaced=grid.replaced)
        fill = FillProblem(
            grid.with_cells(erased) if given is None else given,
            words,
            min_score=min_score,
            allow_repeats=allow_repeats,
            min_score_by_length=min_score_by_length or {},
            no_shared_roots=no_shared_roots,
            allowed_roots=allowed_roots,
            screen=screen,
            preferred=preferred,
        )
        checked.append("fill")
        # The grid's own letters may stand in a free run, even if no listed word has them.
        lettered = in_style(replace(fill, grid=grid), rules)
        faults += check(replace(lettered, grid=fill.grid), grid)
    warnings = review(
        document if has_clues else grid,
        words,
        given=given,
        symmetry=symmetry,
        style=style,
        allowed_roots=allowed_roots,
        familiar=familiar,
        preferred=preferred,
    )
    return PuzzleCheck(
        tuple(checked),
        tuple(faults),
        tuple(warnings),
        entries=len(grid.slots),
        blocks=sum(row.count(BLOCK) for row in grid.cells),
        scores=_worst_first(grid, words) if scores and words is not None else (),
        preferred_letters=None if preferred is None else _letters_in(grid, preferred),
    )


def judge(puzzle: Grid | Puzzle, words: WordList) -> Verdict:
    """Give an editor's verdict on the whole entries. One that is locked is never blamed."""
    puzzle = puzzle if isinstance(puzzle, Puzzle) else Puzzle(puzzle)
    return Editor(words).judge(puzzle.grid, puzzle.given)


def _is_meant_as_a_fill(grid: Grid) -> bool:
    """Whether the grid has letters. If it is unfinished, a note says how to check its blocks."""
    is_lettered = [grid[cell] != EMPTY for cell in grid.white_cells()]
    if any(is_lettered) and not all(is_lettered):
        advice = "to check only the blocks of an unfinished grid, add "
        note(advice, Parameter("symmetry", "rotational"))
    return any(is_lettered)


def _letters_in(grid: Grid, words: WordList) -> int:
    return sum(len(space.pattern) for space in spaces(grid) if space.pattern in words)


def _worst_first(grid: Grid, words: WordList) -> tuple[ScoredEntry, ...]:
    entries = [
        ScoredEntry(space.name, space.pattern, words.score(space.pattern) or 0)
        for space in spaces(grid)
        if space.name and EMPTY not in space.pattern
    ]
    return tuple(sorted(entries, key=lambda entry: (entry.score != 0, entry.score)))
