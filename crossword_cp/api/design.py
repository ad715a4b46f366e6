"""Design new grids, and make Clueless Crosswords of them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Unpack

from crossword_cp.api.options import SearchOptions, prepare
from crossword_cp.construct.design import Design, DesignProblem
from crossword_cp.construct.diagramless import search_for_diagramless, with_hints
from crossword_cp.construct.generate import DesignSearch, search_for_grids
from crossword_cp.construct.pool import search_the_pool
from crossword_cp.errors import InputError, Parameter
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.files import Source
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.formats.puzzles.enumerated import enumerations_for
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.enumeration import ENUMERATION
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.words import WordList, parts

_USUAL_PICK, _SECONDS_FOR_BEST = 4, 30.0


def generate(
    design: Design,
    words: WordList | None = None,
    *,
    min_score: float | None = None,
    limit: int | None = None,
    best: bool = False,
    fillable: bool = False,
    pool: Sequence[str] | None = None,
    pick: int | None = None,
    preferred: WordList | None = None,
    no_shared_roots: bool | None = None,
    allowed_roots: Collection[str] = (),
    screen: bool | None = None,
    banned: Collection[str] = (),
    required: Collection[str] = (),
    pangram: bool = False,
    max_shared: int | None = None,
    min_score_by_length: Mapping[int, float] | None = None,
    **options: Unpack[SearchOptions],
) -> DesignSearch:
    """Yield grids round the design's theme that differ from each other; filled, if there are words.

    With `best` or `preferred` it yields ever better ones instead, for 30 s or until `timeout`.
    Otherwise, with no `timeout`, it stops when 120 s bring no grid. With `fillable`, each grid has
    only its theme, and not the fill that was found.

    With a `pool` of entries, it puts `pick` of them (by default 4) before the design's own theme.
    It tries many such sets, for at most 60 s or until `timeout`, and then yields a grid for each of
    the best, the best first. The other keywords are a `FillProblem`'s.
    """
    encoding, run = prepare(options, limit, takes=["cluster"])
    if encoding != "auto":
        raise TypeError("generate chooses its own encodings")
    problem = DesignProblem(
        design,
        words,
        min_score,
        no_shared_roots,
        screen,
        allowed_roots,
        preferred,
        banned=banned,
        required=required,
        pangram=pangram,
        max_shared=max_shared,
        min_score_by_length=min_score_by_length or {},
    )
    if pool is None and pick is not None:
        raise InputError(Parameter("pick"), " needs a ", Parameter("pool"))
    is_grown_once = design.is_grown and not best and preferred is None
    if run.cluster and (pool is not None or design.diagramless or is_grown_once):
        raise InputError("this search runs on one core, so it cannot use a ", Parameter("cluster"))
    if pool is not None and design.is_grown:
        raise InputError(f"a {design.style} grid has no theme to take from a ", Parameter("pool"))
    if pool is not None:
        if best or preferred is not None or design.diagramless:
            other = "best" if best else "diagramless" if design.diagramless else "preferred"
            advice = "; choose the set first, and then give it as the theme"
            raise InputError(Parameter("pool"), " cannot be used with ", Parameter(other), advice)
        return search_the_pool(problem, pool, _USUAL_PICK if pick is None else pick, run, fillable)
    best = best or preferred is not None
    if best and words is None:
        raise InputError("only a filled grid can be improved, so it needs words")
    if best and limit is not None:
        raise InputError("one grid is being improved, so there is no ", Parameter("limit"))
    if best and run.timeout is None:
        run = replace(run, timeout=_SECONDS_FOR_BEST)
    if design.diagramless:
        return search_for_diagramless(problem, run, best, fillable)
    return search_for_grids(problem, run, best, fillable)


def new_puzzle(
    search: DesignSearch,
    grid: Grid,
    template: Puzzle | None = None,
    *,
    lock: bool = True,
    clues: Mapping[str, str] | None = None,
) -> Puzzle:
    """Make a puzzle of a grid that `generate` gave, or of its pattern.

    It keeps the template's credits, markings and clues. The theme is locked and has its circles,
    and a British grid's clues begin as their enumerations. A diagramless has its hints. `clues`
    gives the clues of some words, as `read_clued_words` does.
    """
    matches = (each for each in reversed(search.designed) if grid in (each.grid, each.pattern))
    if (designed := next(matches, None)) is None:
        raise InputError("this search did not give that grid")
    design, pattern = search.problem.design, designed.pattern
    kept = template.with_grid(grid) if template else Puzzle(grid)
    given = {cell for cell in pattern.white_cells() if pattern[cell] != EMPTY}
    if template and template.given:
        given = {*kept.given, *designed.theme_cells}
    whole = {s.name: entry for s in grid.slots if EMPTY not in (entry := grid.entry(s))}
    written = {name: clues[entry] for name, entry in whole.items() if clues and entry in clues}
    if design.is_lattice:
        found = enumerations_for(whole.values(), search.problem.words, design.enumerations)
        for name, entry in whole.items():
            if not re.search(rf"{ENUMERATION}\s*$", clue := written.get(name, "")):
                written[name] = f"{clue} {found[entry]}".lstrip()
    puzzle = replace(
        kept,
        clues={**written, **kept.clues},
        circles={*kept.circles, *designed.proposal.placement.circles},
        given=given if lock else kept.given,
    )
    return with_hints(design, puzzle) if design.diagramless else puzzle


@dataclass(frozen=True)
class Clueless:
    """A Clueless Crossword: an empty grid, and its answers shuffled among decoys."""

    grid: Grid
    words: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.grid}\n\n{' '.join(self.words)}"


def clueless(
    fill: Grid,
    words: WordList,
    *,
    decoys: int = 10,
    near_decoys: bool = False,
    output: Source | None = None,
    force: bool = False,
    **options: Unpack[SearchOptions],
) -> Clueless:
    """Hide each entry of a fill among decoys: listed words, or with `near_decoys` misspellings.

    The shuffled words are also written to `output`, if given; `force` is as in `write_puzzle`.
    """
    fill.require_ordinary("a Clueless Crossword")
    if output is not None:
        require_replaceable(output, force=force)
    _, run = prepare(options)
    random = Random(run.seed)
    alphabet, word_tables = parts(words)
    chosen = dict.fromkeys(map(fill.entry, fill.slots))
    if any(EMPTY in entry for entry in chosen):
        raise InputError("a Clueless Crossword needs a filled grid, and this one has empty cells")
    for entry in list(chosen):
        word_table = word_tables.get(len(entry))
        for number in range(1, decoys + 1):
            if number % 1000 == 0:
                run.tick()
            if near_decoys or not word_table:
                at = random.randrange(len(entry))
                chosen[entry[:at] + random.choice(alphabet) + entry[at + 1 :]] = None
            else:
                chosen[word_table.word(random.randrange(len(word_table)))] = None
    shuffled = random.sample(list(chosen), len(chosen))
    if output is not None:
        write_whole(output, "".join(f"{word}\n" for word in shuffled).encode())
    return Clueless(fill.with_cells(dict.fromkeys(fill.white_cells(), EMPTY)), tuple(shuffled))
