"""The word list of a Clueless Crossword: its answers, hidden among decoys."""

from random import Random

from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.words import WordList, parts
from crossword_cp.solvers.run import Run

_DECOYS_BETWEEN_TICKS = 1000


def clueless_words(fill: Grid, words: WordList, decoys: int, near: bool, run: Run) -> list[str]:
    """Shuffle the entries among decoys: listed words of their lengths, or one-letter changes."""
    random = Random(run.seed)
    alphabet, word_tables = parts(words)
    chosen = dict.fromkeys(map(fill.entry, fill.slots))
    for entry in list(chosen):
        word_table = word_tables.get(len(entry))
        for decoy in range(decoys):
            if decoy % _DECOYS_BETWEEN_TICKS == _DECOYS_BETWEEN_TICKS - 1:
                run.tick()
            if near or not word_table:
                at = random.randrange(len(entry))
                chosen[entry[:at] + random.choice(alphabet) + entry[at + 1 :]] = None
            else:
                chosen[word_table.word(random.randrange(len(word_table)))] = None
    return random.sample(list(chosen), len(chosen))
