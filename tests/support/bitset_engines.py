"""The bitset search with parameters of a test's own."""

from crossword_cp.fill.encodings.bitset.engine import Engine
from crossword_cp.fill.solve import Filler
from crossword_cp.solvers.run import Run


def no_tick():
    pass


def encode(tables, seed=0, **parameters):
    return Engine(tables, Run(seed=seed, parameters=parameters))


def filler(problem, seed=0, **parameters):
    return Filler(problem, "bitset", Run(seed=seed, parameters=parameters))
