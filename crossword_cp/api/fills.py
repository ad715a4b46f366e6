"""The questions about fills. Each imports its own machinery, so that a plain fill loads none."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.fill.checker import FillChecker
from crossword_cp.fill.problem import FillProblem, slot_named
from crossword_cp.fill.solve import Filler
from crossword_cp.native import is_compiled
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Search

if TYPE_CHECKING:
    from crossword_cp.fill.analysis.candidates import Candidates
    from crossword_cp.fill.analysis.fillability import Fillability

_SECONDS_FOR_BEST, _SECONDS_FOR_CANDIDATES = 30.0, 10.0


def best(
    problem: FillProblem,
    *,
    raise_worst: bool = False,
    start: Grid | None = None,
    **options: Unpack[SearchOptions],
) -> Search:
    """Yield ever better fills, until the last is proved the best or 30 s have passed.

    Fills rank by total score; with `raise_worst`, by their worst entry and then by total. The
    problem's `preferred` words come before either. If `start` is a fill of the problem, the search
    begins from it, and so ends on none that is worse; any other grid is passed over.
    """
    from crossword_cp.fill.optimise.best import best_fills

    encoding, run = prepare(options, timeout=_SECONDS_FOR_BEST, takes=["cluster"])
    if start is not None and FillChecker(problem).faults(start):
        start = None
    return best_fills(filler_for(problem, encoding, run), raise_worst, start)


def diverse(problem: FillProblem, limit: int, **options: Unpack[SearchOptions]) -> Search:
    """Yield up to `limit` fills that differ from each other in as many slots as can be managed."""
    from crossword_cp.fill.optimise.diverse import diverse_fills

    filler = filler_for(problem, *prepare(options, limit))
    return filler.search(diverse_fills(filler))


def rework(
    problem: FillProblem,
    fill: Grid | Puzzle,
    entries: Mapping[str, str | None],
    *,
    keep: Collection[str] = (),
    limit: int = 5,
    **options: Unpack[SearchOptions],
) -> Search:
    """Yield fills like `fill` but for some entries, best first. Typed letters stay.

    `{"33D": None}` or `{"ETUI": None}` bans that entry, and `{"33D": "WORD"}` puts this word there.
    The entries to `keep` are named in either way too. A fill is the better for bringing in no weak
    entries and for changing little, above all the good long entries and a puzzle's clued ones.

    The summary's `alternatives` say what each fill changes. If every fill that was found brings in
    more weak entries than it removes, its `reason` says so.
    """
    from crossword_cp.fill.optimise.rework import Rework

    problem.grid.require_no_pairs("replacing an entry")
    _require_no_typed_ban(problem)
    puzzle = fill if isinstance(fill, Puzzle) else Puzzle(fill)
    search = Rework(problem, puzzle.grid, *prepare(options, limit), keep=keep, clued=puzzle.clues)
    return search.replacing(entries)


def refill(
    problem: FillProblem,
    fill: Grid,
    slot: str,
    *,
    keep: Collection[str] = (),
    limit: int = 5,
    **options: Unpack[SearchOptions],
) -> Search:
    """Yield fills that differ from `fill`, and from each other, in a slot and those crossing it.

    The entries to `keep` stay, as in `rework`.
    """
    from crossword_cp.fill.optimise.rework import Rework, corner

    problem.grid.require_no_pairs("refilling a corner")
    _require_no_typed_ban(problem)
    return Rework(problem, fill, *prepare(options, limit), keep=keep).refilling(corner(fill, slot))


def candidates(
    problem: FillProblem, slot: str, *, limit: int | None = 20, **options: Unpack[SearchOptions]
) -> "Candidates":
    """The best-scored words for a slot, such as `17A`, that are not refuted within 10 s."""
    from crossword_cp.fill.analysis.candidates import rank_candidates

    encoding, run = prepare(options, limit, timeout=_SECONDS_FOR_CANDIDATES)
    return rank_candidates(filler_for(problem, encoding, run), slot, limit)


def fillability(problem: FillProblem) -> "Fillability":
    """What the crossings alone show, with no search: each slot's words, and the forced letters."""
    from crossword_cp.fill.analysis.fillability import narrow_by_crossings

    return narrow_by_crossings(problem)


def region(grid: Grid, slot: str) -> list[str]:
    """The slots that can be reached from this one through empty cells, for a problem's `slots`."""
    from crossword_cp.fill.analysis.shape import open_region

    return [each.name for each in open_region(grid, slot_named(grid, slot))]


def lock(puzzle: Puzzle, letters: Grid) -> Puzzle:
    """The puzzle with this grid's letters typed in and locked, in place of any other locks."""
    from crossword_cp.fill.analysis.differences import with_locks

    cells = {cell for cell in letters.white_cells() if letters[cell] != EMPTY}
    return replace(puzzle, grid=with_locks(puzzle.grid, letters), given=cells)


def clear(puzzle: Puzzle, slots: Collection[str] | None = None) -> Grid:
    """The puzzle's grid with these slots erased, or all. Locked letters and rebus cells stay."""
    cleared = puzzle.cleared_grid()
    if slots is None:
        return cleared
    cells = (cell for name in slots for cell in slot_named(cleared, name).cells)
    return puzzle.grid.with_cells({cell: cleared[cell] for cell in cells})


def filler_for(problem: FillProblem, encoding: str, run: Run) -> Filler:
    _require_no_typed_ban(problem)
    if encoding == "auto" and not is_compiled():
        note("this install was made without a C compiler, so it fills through CP-SAT")
    return Filler(problem, encoding, run)


def _require_no_typed_ban(problem: FillProblem) -> None:
    """A typed entry always stays, so a fill would break the ban."""
    for slot in problem.grid.slots if problem.banned else ():
        if (entry := problem.grid.entry(slot)) in problem.banned:
            raise InputError(
                f"{entry} is banned, but is typed in at {slot.name}; erase it or, if it is not "
                "locked, take it out with ",
                Parameter("rework", slot.name),
            )
