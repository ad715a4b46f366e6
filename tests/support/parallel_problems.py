"""Problems and settings under which small searches are split as large ones are."""

import random

import pytest

from crossword_cp import FillProblem, Grid, Interrupted, WordList, count, read_words
from crossword_cp.fill.encodings.bitset import parameters
from crossword_cp.parallel import head_start, split


def random_words(how_many, letters, length):
    rng = random.Random(0)
    return sorted({"".join(rng.choices(letters, k=length)) for _ in range(how_many)})


SQUARES = FillProblem(Grid(["..."] * 3), WordList(random_words(50, "ABCDE", 3)))
ENDLESS = FillProblem(Grid(["....#...."] * 3), read_words())
HOPELESS = FillProblem(Grid(["." * 9] * 9), read_words())


def stopped_at(note, problem, **options):
    """Begin a count, and interrupt it when its progress has this note."""

    def interrupt(progress):
        if note in progress.note:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted):
        count(problem, on_progress=interrupt, **options)


def split_finely(monkeypatch):
    monkeypatch.setattr(head_start, "SECONDS", 0)
    monkeypatch.setattr(parameters, "DEFAULTS", parameters.Parameters(work_between_ticks=2000))
    monkeypatch.setattr(split, "SHORTEST_TURN", 0)
    monkeypatch.setattr(split, "LONGEST_TURN", 0)
    monkeypatch.setattr(split, "SOLUTIONS_PER_TURN", 3)
    monkeypatch.setattr(split, "SOLUTIONS_PER_ATTEMPT", 3)
