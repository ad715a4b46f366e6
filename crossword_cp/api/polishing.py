"""Polish a finished puzzle, and tell what changed."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack

from crossword_cp.api.fills import filler_for
from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.construct.blocks.limits import style_of
from crossword_cp.construct.reblocking import Reblocking
from crossword_cp.errors import InputError, Message, Parameter, note
from crossword_cp.fill.analysis.differences import with_locks
from crossword_cp.fill.avoiding import avoiding_fills
from crossword_cp.fill.editing import Editor, Verdict
from crossword_cp.fill.optimise.changing import (
    keeping,
    likely_theme,
    locking,
    prices_of,
    verdict_on,
    whole_entries,
)
from crossword_cp.fill.optimise.polish import EFFORT, EFFORT_WITH_BLOCKS, Polisher
from crossword_cp.fill.optimise.rework import Rework
from crossword_cp.fill.problem import FillProblem, score_of
from crossword_cp.fill.solve import Filler
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid, describe_cell
from crossword_cp.puzzle.style import DAILY_AREA
from crossword_cp.solvers.summary import Interrupted, ScoredEntry, Status, Summary


@dataclass(frozen=True, kw_only=True)
class Polish:
    """What `polish` made of a puzzle. It prints as an account of the changes."""

    grid: Grid | None
    """None only if the puzzle broke the problem's rules, and no fill that keeps them was found."""
    summary: Summary
    before: Verdict
    after: Verdict
    """The editor's verdicts. The `weak` entries of this one are those that are left."""
    gone: tuple[ScoredEntry, ...]
    """The entries that were taken out, under their old numbers."""
    new: tuple[ScoredEntry, ...]
    blocks_added: tuple[Cell, ...]
    blocks_removed: tuple[Cell, ...]
    presumed_theme: tuple[str, ...]
    """The entries that were kept as the theme of a puzzle with no locks."""

    def __str__(self) -> str:
        if self.grid is None:
            return str(self.summary)
        lists = {
            "gone": [f"{entry.slot} {entry.word}" for entry in self.gone],
            "new": [f"{entry.slot} {entry.word}" for entry in self.new],
        }
        lines = [f"{name}: {', '.join(items)}" for name, items in lists.items() if items]
        for name, cells in (("added", self.blocks_added), ("removed", self.blocks_removed)):
            if cells:
                lines.append(f"blocks {name}: {'; '.join(map(describe_cell, cells))}")
        before, after = self.before, self.after
        counts = f"weak entries: {len(before.weak)} before, {len(after.weak)} after"
        if before.flaws or after.flaws:
            counts += f"; glue or worse: {len(before.flaws)} before, {len(after.flaws)} after"
        left = [f"  left: {each}" for each in (*after.weak, *after.objections)]
        return "\n".join([*(lines or ["nothing changed"]), counts, *left])


def polish(
    problem: FillProblem,
    puzzle: Puzzle | Grid,
    *,
    keep: Collection[str] = (),
    move_blocks: bool = False,
    **options: Unpack[SearchOptions],
) -> Polish:
    """Replace what an editor would object to in a filled puzzle, and change little else.

    The problem's typed letters stay, as do the puzzle's locked, circled, shaded and revealed ones,
    and the entries to `keep`, which are words or slots such as `17A`. With no locks, the likely
    theme is kept. Clued entries and good long ones go only for a clear gain. With `move_blocks`,
    blocks may shift, come or go, in the grid's own symmetry.

    It ends by itself in a few seconds, or 10 to 20 with `move_blocks`. The result is never judged
    worse than the puzzle, unless that broke the problem's rules. After a time-out it is the best
    so far, and after Ctrl-C that is the `partial` of `Interrupted`.
    """
    encoding, run = prepare(options, 1)
    puzzle = puzzle if isinstance(puzzle, Puzzle) else Puzzle(puzzle)
    fill = _filled_grid(problem, puzzle)
    problem, theme = _with_theme_locked(problem, puzzle, fill)
    problem = keeping(problem, fill, keep)
    filler, editor = (
        filler_for(problem, encoding, run),
        Editor(problem.words, problem.allowed_roots),
    )
    best: Grid | None = None

    def account() -> Polish:
        return _account(problem, editor, fill, best, filler.recorder.result(), theme)

    try:
        with filler.recorder.recording():
            for best in _ever_better(filler, editor, replace(puzzle, grid=fill), move_blocks):  # noqa: B007
                run.progress.count = 1
    except Interrupted:
        partial_result = account()
        raise Interrupted(partial_result.summary, partial_result) from None
    return account()


def _filled_grid(problem: FillProblem, puzzle: Puzzle) -> Grid:
    problem.grid.require_no_pairs("polishing")
    fill = with_locks(puzzle.grid, problem.grid)
    if fill.slots != problem.grid.slots:
        raise InputError("the puzzle's blocks are not those of the problem's grid")
    if empty := [
        cell for cell in fill.white_cells() if fill[cell] == EMPTY and cell not in fill.wild
    ]:
        raise InputError(
            f"only a full grid can be polished, and {describe_cell(empty[0])} is empty; "
            "fill it first"
        )
    return fill


def _with_theme_locked(
    problem: FillProblem, puzzle: Puzzle, fill: Grid
) -> tuple[FillProblem, tuple[str, ...]]:
    """Lock whatever may be the theme. Also give the entries that were only presumed to be."""
    rebuses = {cell for cell in fill.white_cells() if len(fill[cell]) > 1}
    typed = {cell for cell in fill.white_cells() if problem.grid[cell] != EMPTY}
    marked = {*puzzle.given, *puzzle.circles, *puzzle.shading, *puzzle.revealed, *rebuses}
    presumed = []
    if not (typed - rebuses or puzzle.given):
        presumed = likely_theme(problem, fill)
    words = tuple(map(fill.entry, presumed))
    if words:
        advice = "; to name the theme yourself, lock it with "
        note(
            f"nothing is locked, so these stay as the theme: {', '.join(words)}",
            advice,
            Parameter("given"),
        )
    return locking(problem, fill, marked.union(*(slot.cells for slot in presumed))), words


def _ever_better(
    filler: Filler, editor: Editor, puzzle: Puzzle, move_blocks: bool
) -> Iterator[Grid]:
    """Yield ever better grids that keep the problem's rules. The puzzle's own may be the first."""
    problem, run, fill = filler.problem, filler.run, puzzle.grid
    if move_blocks and (fill.bars_right or fill.bars_below):
        raise InputError(Parameter("move_blocks"), " cannot change a grid that has bars")
    if move_blocks:
        fill.require_ordinary("moving blocks")
    polisher_of = partial(
        Polisher,
        problem,
        editor=editor,
        run=run,
        encoding=filler.encoding.name,
        prices=prices_of(fill, editor, puzzle.clues),
        usual_blocks=style_of(fill).usual_most_blocks(fill.height, fill.width),
    )
    effort = EFFORT_WITH_BLOCKS if move_blocks else EFFORT
    effort *= math.sqrt(max(1, fill.height * fill.width / DAILY_AREA))
    polisher = polisher_of(fill)
    if polisher.faults:
        for _ in polisher.improvements(effort / 2):
            if not polisher.faults:
                break
    if polisher.faults and (forbidden := polisher.forbidden_slots()):
        # A replacement may take the low-scored words that a polish never does.
        rework = Rework(problem, fill, filler.encoding.name, run.aside(), clued=puzzle.clues)
        if replaced := rework.replacing(dict.fromkeys(forbidden)).last().grid:
            polisher = polisher_of(replaced)
    if polisher.faults:
        # Only a complete search can tell whether any fill keeps the rules.
        whole = Filler(polisher.problem_for(fill), filler.encoding.name, run)
        if (lawful := next(avoiding_fills(whole), None)) is None:
            reason = Message("with these blocks and this theme, ", whole.why_impossible())
            filler.recorder.findings.reason = reason
            return
        polisher = polisher_of(lawful)
    yield polisher.best.grid
    if move_blocks:
        yield from Reblocking(polisher, fill, puzzle.voids).improvements(effort, run)
    else:
        yield from polisher.improvements(effort)


def _account(
    problem: FillProblem,
    editor: Editor,
    draft: Grid,
    best: Grid | None,
    summary: Summary,
    theme: tuple[str, ...],
) -> Polish:
    grid = best or draft

    def only_in(one: Grid, other: Grid) -> tuple[ScoredEntry, ...]:
        entries = whole_entries(one).items() - whole_entries(other).items()
        return tuple(
            ScoredEntry(slot.name, word, score_of(problem, word))
            for slot in one.slots
            if (slot.cells, word := one.entry(slot)) in entries
        )

    if best is not None:
        typed = whole_entries(problem.grid)
        added = [word for cells, word in whole_entries(best).items() if cells not in typed]
        summary = replace(summary, score=sum(score_of(problem, word) for word in added))
    if summary.status == Status.IMPOSSIBLE:
        summary = replace(summary, complete=True)
    old_white, new_white = set(draft.white_cells()), set(grid.white_cells())
    return Polish(
        grid=best,
        summary=summary,
        before=verdict_on(problem, editor, draft),
        after=verdict_on(problem, editor, grid),
        gone=only_in(draft, grid),
        new=only_in(grid, draft),
        blocks_added=tuple(sorted(old_white - new_white)),
        blocks_removed=tuple(sorted(new_white - old_white)),
        presumed_theme=theme,
    )
