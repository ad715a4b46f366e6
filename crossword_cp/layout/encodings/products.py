"""List many layouts with few searches, by finding the parts of a formula that vary independently.

Once the variables that every model shares are set, the clauses left often fall into parts with no
variable in common: a block may shift in one corner whatever happens in another. The solver lists
each part alone, and the layouts are the combinations. Only connectivity ties the parts together,
so it is checked on each combination.
"""

import struct
from collections.abc import Generator, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import reduce
from itertools import tee
from operator import neg, or_

from pysat.solvers import Solver

from crossword_cp.layout.batches import in_batches
from crossword_cp.layout.encodings.connectivity import Cuts
from crossword_cp.layout.problem import Pattern
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import Clause, Formula, loaded, model_within

_MODELS_BEFORE_SPLITTING = 20

Known = dict[int, int]
"""The white cells of each model within a part, and its signs: byte v - 1 is 0 if v is true."""


@dataclass(frozen=True)
class _Part:
    """The variables that are still free under some assumptions, and the clauses that tie them."""

    assumed: list[int]
    variables: list[int]
    clauses: list[Clause]


def connected_layouts(
    formula: Formula, shown: list[int], cuts: Cuts, run: Run
) -> Iterator[Pattern]:
    whole = _Part([], list(range(1, formula.variables + 1)), formula.clauses)
    with loaded(formula, run) as solver:
        lister = _Lister(solver, formula.variables, shown, cuts, run)
        for batch in in_batches(lister.others(whole, {})):
            run.tick()
            yield from cuts.connected_patterns(batch)


class _Lister:
    """Lists the models of parts with one solver. A set of cells is an integer, as in `Cuts`."""

    def __init__(
        self, solver: Solver, variables: int, shown: list[int], cuts: Cuts, run: Run
    ) -> None:
        self._solver, self._shown, self._cuts, self._run = solver, shown, cuts, run
        self._cells = {variable: cuts.cells_of(variable) for variable in shown}
        self._variables = self._last_switch = variables

    def others(self, whole: _Part, known: Known) -> Iterator[int]:
        """Yield the part's white cells in every model that is not yet known."""
        # `fixed` is the white cells that have been settled, and so have left the part.
        stack = [(0, whole, known)]
        while stack:
            fixed, part, known = stack.pop()
            yield from self._list_a_few(part, known, fixed)
            if len(known) < _MODELS_BEFORE_SPLITTING:
                continue
            shared = yield from self._backbone(part, known, fixed)
            white = sum(self._cells.get(literal, 0) for literal in shared)
            pieces = [p for p in _pieces(part, shared) if self._cells.keys() & p.variables]
            if len(pieces) == 1:
                stack += [(fixed | white, *half) for half in self._halves(pieces[0], known)]
                continue
            combinations = _sums([self._every(piece, known) for piece in pieces], white)
            yield from (fixed | each for each in combinations if each not in known)

    def _every(self, part: _Part, models: Known) -> Iterator[int]:
        known = self._within(part, models)
        yield from list(known)
        yield from self.others(part, known)

    def _within(self, part: _Part, models: Known) -> Known:
        cells = self._cells_in(part)
        return {white & cells: signs for white, signs in models.items()}

    def _cells_in(self, part: _Part) -> int:
        return sum(self._cells.get(variable, 0) for variable in part.variables)

    def _list_a_few(self, part: _Part, known: Known, fixed: int) -> Iterator[int]:
        """Yield new models until `known` has enough to split by, or else holds them all."""
        shown = [(v, self._cells[v]) for v in part.variables if v in self._cells]
        switch, cells = self._switch(), self._cells_in(part)

        def block(white: int) -> None:
            self._solver.add_clause([-switch, *(-v if white & own else v for v, own in shown)])

        for white in known:
            block(white)
        while len(known) < _MODELS_BEFORE_SPLITTING and (model := self._model(part, switch)):
            white = model[0] & cells
            known[white] = model[1]
            block(white)
            yield fixed | white
        self._solver.add_clause([-switch])

    def _backbone(self, part: _Part, known: Known, fixed: int) -> Generator[int, None, list[int]]:
        """Return the literals that hold in every model, and yield any new models on the way."""
        cells, first = self._cells_in(part), next(iter(known.values()))
        varying = reduce(or_, (signs ^ first for signs in known.values()))
        values = first.to_bytes(self._variables)
        shared = [-v if values[v - 1] else v for v in part.variables]
        while True:
            varies = varying.to_bytes(self._variables)
            shared = [literal for literal in shared if not varies[abs(literal) - 1]]
            switch = self._switch()
            self._solver.add_clause([-switch, *map(neg, shared)])
            model = self._model(part, switch)
            self._solver.add_clause([-switch])
            if not model:
                return shared
            varying |= model[1] ^ first
            if (white := model[0] & cells) not in known:
                known[white] = model[1]
                yield fixed | white

    def _halves(self, part: _Part, models: Known) -> Iterator[tuple[_Part, Known]]:
        """Split on the cell that divides the known models most evenly."""
        known = self._within(part, models)
        variable = min(
            (v for v in part.variables if v in self._cells),
            key=lambda v: abs(sum(1 if white & self._cells[v] else -1 for white in known)),
        )
        for literal in (variable, -variable):
            half = {
                w: s for w, s in known.items() if bool(w & self._cells[variable]) == (literal > 0)
            }
            yield replace(part, assumed=[*part.assumed, literal]), half

    def _model(self, part: _Part, switch: int) -> tuple[int, int] | None:
        """Find a model, and give the white cells of the whole grid and the signs."""
        solver, count = self._solver, self._variables
        true = model_within(solver, [switch, *part.assumed], self._shown, self._run, self._cuts)
        if true is None:
            return None
        # The top byte of each literal, packed big-endian, is its sign.
        signs = struct.pack(f">{count}i", *solver.get_model()[:count])[::4]
        return sum(map(self._cells.__getitem__, true)), int.from_bytes(signs)

    def _switch(self) -> int:
        """Make a selector: a new variable, whose clauses hold only while it is assumed."""
        self._last_switch += 1
        return self._last_switch


def _pieces(part: _Part, shared: list[int]) -> list[_Part]:
    """Cut what is left of a part, once these literals hold, into pieces that no clause joins."""
    true = set(shared)
    free = set(part.variables).difference(map(abs, shared))
    clauses_with: dict[int, list[Clause]] = {variable: [] for variable in sorted(free)}
    for clause in filter(true.isdisjoint, part.clauses):
        rest = [literal for literal in clause if abs(literal) in free]
        for literal in rest:
            clauses_with[abs(literal)].append(rest)
    pieces = []
    for first in clauses_with:
        if first in free:
            free.remove(first)
            variables, clauses = [first], []
            for variable in variables:
                for clause in clauses_with[variable]:
                    # Each of a clause's variables leads to it, and only its first keeps it.
                    if abs(clause[0]) == variable:
                        clauses.append(clause)
                    new = free.intersection(map(abs, clause))
                    variables += new
                    free -= new
            pieces.append(_Part(part.assumed, variables, clauses))
    return pieces


def _sums(factors: list[Iterator[int]], start: int) -> Iterator[int]:
    """Yield each union of one set from every factor. Factors are read only as far as needed."""

    def paired(outer: Iterable[int], inner: Iterator[int]) -> Iterator[int]:
        (replayed,) = tee(inner, 1)
        for one in outer:
            yield from map(one.__or__, copy(replayed))

    return reduce(paired, factors, iter([start]))
