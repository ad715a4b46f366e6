"""Small seeded problems, built so that a good share of them have solutions."""

import random

import brute_force

from crossword_cp import FillProblem, Grid, LayoutProblem, Numbering, Symmetry, WordList

SQUARE_ONLY = {"diagonal-top-left", "diagonal-top-right", "dual-rotational", "super"}


def fill_problem(seed, alphabet="ABC", spare_words=()):
    rng = random.Random(seed)
    height, width = rng.randint(1, 4), rng.randint(2, 4)
    letters = rng.sample(alphabet, rng.randint(2, 3))
    answer = [[rng.choice([*letters, *letters, "#"]) for _ in range(width)] for _ in range(height)]
    rows = [[x if x == "#" or rng.random() < 0.15 else "." for x in row] for row in answer]
    if rng.random() < 0.15:
        rows[0][0] = answer[0][0] = "".join(rng.choices(letters, k=2))
    planted = ["".join(answer[r][c] for r, c in run) for run in brute_force.slots(answer)]
    words = [word for word in planted if rng.random() < 0.95]
    words += ["".join(rng.choices(letters, k=rng.randint(1, 4))) for _ in range(rng.randint(3, 22))]
    return FillProblem(
        Grid(rows),
        WordList((word, rng.choice([20, 50, 50, 60, 90])) for word in [*words, *spare_words]),
        min_score=rng.choice([None, None, None, 50]),
        allow_repeats=rng.random() < 0.4,
    )


def all_fills(problem):
    floor = problem.min_score or 0
    words = [word for word in problem.words if problem.words.score(word) >= floor]
    return brute_force.fills(problem.grid.cells, words, problem.allow_repeats)


def layout_problem(seed):
    rng = random.Random(seed)
    symmetry = list(Symmetry)[seed % len(Symmetry)]
    sizes = [(4, 4), (5, 5), (6, 6), (6, 6)]
    if symmetry not in SQUARE_ONLY:
        sizes += [(3, 7), (7, 4), (5, 6), (6, 5), (7, 5), (4, 8), (9, 3), (8, 4)]
    height, width = rng.choice(sizes)
    min_length = 3
    if rng.random() < 0.25:
        min_length = rng.choice([2, 4])
        height, width = (min(side, 4 if min_length == 2 else 6) for side in (height, width))
    blank_edges = rng.random() < 0.4
    numbering = None
    # Numbers taken from a grid of any symmetry make some of the problems impossible.
    like = symmetry if rng.random() < 0.8 else "none"
    models = sorted(brute_force.layouts(height, width, like, None, None, blank_edges, min_length))
    if models and rng.random() < 0.7:
        numbering = Numbering(*brute_force.clue_numbers(rng.choice(models)))
    return LayoutProblem(
        height,
        width,
        numbering,
        symmetry=symmetry,
        start=rng.choice([None, None, None, 1, 2, 3]),
        allow_blank_edges=blank_edges,
        min_length=min_length,
    )


def all_layouts(problem):
    numbering = problem.numbering
    return brute_force.layouts(
        problem.height,
        problem.width,
        problem.symmetry,
        numbering and (numbering.across, numbering.down),
        problem.start,
        problem.allow_blank_edges,
        problem.min_length,
    )
