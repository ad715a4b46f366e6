"""Whole generated puzzles: filled grids, and the word lists of Clueless Crosswords."""

from collections.abc import Callable, Generator
from contextlib import suppress
from random import Random

from crossword_cp.construct.design import Design, random_layouts
from crossword_cp.errors import InputError
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.solve import Filler
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.words import WordList, parts
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.search import Ledger, Search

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
    alphabet, word_tables = parts(words)
    chosen = dict.fromkeys(map(fill.entry, fill.slots))
    for entry in list(chosen):
        word_table = word_tables.get(len(entry))
        for _ in range(decoys):
            if near or not word_table:
                at = random.randrange(len(entry))
                chosen[entry[:at] + random.choice(alphabet) + entry[at + 1 :]] = None
            else:
                chosen[word_table.word(random.randrange(len(word_table)))] = None
    return random.sample(list(chosen), len(chosen))
