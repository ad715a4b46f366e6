"""Whole generated puzzles: filled grids, and the word lists of Clueless Crosswords."""

from collections.abc import Callable, Generator
from contextlib import suppress
from random import Random

from crossword_cp.errors import InputError
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.layout.generate import Design, random_layouts
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.words import WordList, parts
from crossword_cp.search import Ledger, Search
from crossword_cp.solvers.run import OutOfTime, Run

_SECONDS_PER_FILL = 2.0
_UNFILLED_IN_A_ROW = 40


def generated(
    design: Design,
    words: WordList | None,
    min_score: float | None,
    run: Run,
    present: Callable[[Grid], Grid] = lambda grid: grid,
) -> Search:
    def grids() -> Generator[Grid]:
        unfilled = 0
        for layout in random_layouts(design, run):
            if words is None:
                yield present(layout)
                continue
            unfilled += 1
            problem, fills = FillProblem(layout, words, min_score=min_score), []
            with suppress(OutOfTime):
                fills = list(Filler(problem, "auto", run.aside(_SECONDS_PER_FILL)).fills())
            if fills:
                unfilled = 0
                yield present(fills[0])
            elif unfilled == _UNFILLED_IN_A_ROW:
                raise InputError(
                    f"none of {unfilled} layouts was filled from these words; "
                    "ask for more --entries, or lower --min-score"
                )

    ledger = Ledger("annealing", run, str)
    return Search(ledger, ledger.listing(grids(), run.wanted), run.wanted)


def clueless_words(fill: Grid, words: WordList, decoys: int, near: bool, seed: int) -> list[str]:
    """The entries, shuffled among listed words of the same lengths or one-letter changes."""
    random = Random(seed)
    alphabet, shelves = parts(words)
    chosen = dict.fromkeys(map(fill.entry, fill.slots))
    for entry in list(chosen):
        shelf = shelves.get(len(entry))
        for _ in range(decoys):
            if near or not shelf:
                at = random.randrange(len(entry))
                chosen[entry[:at] + random.choice(alphabet) + entry[at + 1 :]] = None
            else:
                chosen[shelf.word(random.randrange(len(shelf)))] = None
    return random.sample(list(chosen), len(chosen))
