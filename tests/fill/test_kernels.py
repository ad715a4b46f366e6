"""The scans for each kind of processor leave the same rows, and so take the same steps."""

import random
from string import ascii_uppercase

import pytest
from bitset_engines import encode, no_tick

from crossword_cp import FillProblem, Grid, WordList
from crossword_cp.fill.tabulate import tabulate

VECTOR_WIDTHS = (0, 256, 512)
GREEK = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞ"


def random_words(rng, letters, length, number):
    weights = [0.85**rank for rank in range(len(letters))]
    words = set()
    while len(words) < number:
        words.add("".join(rng.choices(letters, weights, k=length)))
    return sorted(words)


@pytest.mark.parametrize(
    ("length", "number", "letters"),
    [
        (3, 64, ascii_uppercase),
        (5, 1023, ascii_uppercase),
        (8, 1024, ascii_uppercase + GREEK[:6]),
        (9, 1025, ascii_uppercase),
        (16, 3000, ascii_uppercase),
        (17, 3000, ascii_uppercase),
        (7, 3000, ascii_uppercase + GREEK),
        (6, 34_000, ascii_uppercase),
    ],
)
def test_narrowing_a_slot_leaves_the_rows_that_match(length, number, letters):
    rng = random.Random(length)
    words = WordList(random_words(rng, letters, length, number), keep_accents=True)
    tables = tabulate(FillProblem(Grid(["." * length]), words))
    alphabet = tables.alphabet
    spelled = [tables.words([row])[0] for row in range(number)]
    engines = [encode(tables, widest_vector=width) for width in VECTOR_WIDTHS]
    for _ in range(6):
        rows, steps = range(number), []
        for column in rng.choices(range(length), k=8):
            kept = set(rng.sample(alphabet, rng.randint(1, len(alphabet))))
            kept.add(spelled[rng.choice(rows)][column])
            rows = [row for row in rows if spelled[row][column] in kept]
            steps.append(((column, sum(1 << alphabet.index(letter) for letter in kept)), rows))
        for engine in engines:
            engine.begin()
            for restriction, rows in steps:
                assert engine.network.restrict_all([restriction])
                assert engine.network.live_rows(0) == rows
                columns = zip(*(spelled[row] for row in rows), strict=True)
                assert engine.network.all_symbols() == [
                    sum(1 << alphabet.index(letter) for letter in set(column)) for column in columns
                ]


@pytest.mark.parametrize("length", [5, 11])
def test_every_vector_width_takes_the_same_steps(length):
    rng = random.Random(length)
    words = [word for n in (4, length) for word in random_words(rng, ascii_uppercase, n, 2000)]
    tables = tabulate(FillProblem(Grid(["." * length] * 4), WordList(words)))
    outcomes = []
    for width in VECTOR_WIDTHS:
        engine = encode(tables, widest_vector=width)
        engine.next_solution(no_tick, conflicts=300)
        outcomes.append((engine.statistics, engine.network.all_symbols()))
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert engine.decisions > 10
