"""Estimate the number of solutions by sending a population of nodes down the search tree.

Each generation is the children of the last. If they are too many, some are drawn at random, the
promising ones more likely, and each then stands for as many nodes as one over its chance. So the
estimate is unbiased however poor the guess of what is promising. Small subtrees are counted.
"""

import heapq
import itertools
from collections.abc import Iterator
from math import ceil, exp, log
from random import Random
from typing import NamedTuple

from crossword_cp.fill.abilities import Sample
from crossword_cp.fill.encodings.bitset.engine import Engine, Path
from crossword_cp.fill.tables import SlotTables
from crossword_cp.solvers.run import Run

_FIRST_POPULATION, _POPULATION_GROWTH = 3, 1.08
# A guess of a subtree's size is rough, so a node's chance goes with this power of it.
_TRUST_IN_GUESSES = 0.7
# A subtree is counted if its slots have so few spare rows, and the count takes so little work.
_ROWS_TO_COUNT, _WORK_TO_COUNT = 2000, 200_000


class _Node(NamedTuple):
    path: Path
    log_weight: float
    """The logarithm of the number of nodes that this one stands for."""
    log_size: float
    """The logarithm of a guess at its number of solutions."""


def samples(tables: SlotTables, run: Run) -> Iterator[Sample]:
    """Yield independent estimates, from ever larger populations, until one is exact."""
    engine, random = Engine(tables, run), Random(run.seed)
    engine.weigh(0)
    for number in itertools.count():
        population = ceil(_FIRST_POPULATION * _POPULATION_GROWTH**number)
        yield (sample := _sample(engine, population, random, run))
        if sample.is_exact:
            return


def _sample(engine: Engine, population: int, random: Random, run: Run) -> Sample:
    nodes, solutions, is_exact = [_Node((), 0.0, 0.0)], 0.0, True
    while nodes:
        children = []
        for path, log_weight, _ in nodes:
            run.tick()
            engine.follow(path)
            if engine.spare_rows() <= _ROWS_TO_COUNT:
                if engine.count_within(_WORK_TO_COUNT):
                    solutions += exp(log_weight) * engine.solutions
                    continue
                engine.follow(path)
            for place, symbol, log_size in engine.branches():
                children.append(_Node((*path, (place, symbol)), log_weight, log_size))
        nodes = children
        if len(children) > population:
            nodes, is_exact = _drawn(children, population, random), False
    return Sample(solutions, population, is_exact)


def _drawn(nodes: list[_Node], population: int, random: Random) -> list[_Node]:
    """Keep some of the nodes by priority sampling, and raise their weights to make up for the rest.

    A node's priority is its merit over a uniform random number. Given the highest priority that
    was turned away, a node's chance was its merit over that threshold, or else 1.
    """
    merits = [node.log_weight + _TRUST_IN_GUESSES * node.log_size for node in nodes]
    priorities = [merit - log(1 - random.random()) for merit in merits]
    *kept, refused = heapq.nlargest(population + 1, range(len(nodes)), key=priorities.__getitem__)
    drawn = []
    for index in kept:
        log_chance = min(0.0, merits[index] - priorities[refused])
        drawn.append(nodes[index]._replace(log_weight=nodes[index].log_weight - log_chance))
    return drawn
