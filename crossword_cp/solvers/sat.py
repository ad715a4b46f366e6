"""Build a CNF formula, and list its models with PySAT."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations, product
from random import Random

from pysat.solvers import Solver, SolverNames

from crossword_cp.errors import InputError
from crossword_cp.solvers.encoding import AXES
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.statistics import record_model

TRUE, FALSE = 1, -1
_CONFLICTS_BETWEEN_TICKS = 20000
_CONFLICTS_BETWEEN_CHARGES, _CONFLICTS_PER_EFFORT = 1000, 5000
_BLOCKED_PER_CUBE = 200
_PAIRWISE_UP_TO = 6
_SIGNS_OF_GUESSES, _CONFLICTS_PER_GUESS = (1, -1, 1, -1), 10

Clause = list[int]


class Formula:
    """Clauses over numbered variables. `TRUE` and `FALSE` may stand wherever a literal does."""

    def __init__(self) -> None:
        self.variables = 1
        self.clauses: list[Clause] = [[TRUE]]
        self._gates: dict[frozenset[int], int] = {}
        self._labels: list[Iterable[tuple[int, str]]] = []

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def label(self, meanings: Iterable[tuple[int, str]]) -> None:
        """Say what variables mean. A generator costs nothing unless the formula is exported."""
        self._labels.append(meanings)

    def meanings(self) -> dict[int, str]:
        """Give the first label of each variable that has one."""
        self._labels = [list(meanings) for meanings in self._labels]
        found = {TRUE: "true"}
        for meanings in self._labels:
            for variable, meaning in meanings:
                if variable > 0:
                    found.setdefault(variable, meaning)
        for inputs, gate in self._gates.items():
            found.setdefault(gate, f"all of {' '.join(map(str, sorted(inputs)))}")
        return found

    def add(self, *literals: int) -> None:
        """Require one of the literals."""
        if TRUE not in literals:
            self.clauses.append(list(literals) or [FALSE])

    def all_of(self, *literals: int) -> int:
        """Give a literal that is true exactly when all of these are (a Tseitin AND gate)."""
        inputs = frozenset(literals) - {TRUE}
        if FALSE in inputs:
            return FALSE
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.variable()
            self.clauses += [[-gate, literal] for literal in inputs]
            self.clauses.append([gate, *(-literal for literal in inputs)])
        return self._gates[inputs]

    def any_of(self, *literals: int) -> int:
        return -self.all_of(*(-literal for literal in literals))

    def choice(self, condition: int, if_true: int, if_false: int) -> int:
        """Give a literal that equals `if_true` where the condition holds, and else `if_false`."""
        if if_true == if_false:
            return if_true
        if TRUE in (abs(condition), abs(if_true), abs(if_false)):
            return self.any_of(self.all_of(condition, if_true), self.all_of(-condition, if_false))
        chosen = self.variable()
        for sign in (1, -1):
            self.add(-condition, sign * if_true, -sign * chosen)
            self.add(condition, sign * if_false, -sign * chosen)
            self.add(sign * if_true, sign * if_false, -sign * chosen)
        return chosen

    def at_most_one(self, literals: Sequence[int]) -> None:
        """Allow at most one literal: pair by pair for a few, else by a sequential counter."""
        if len(literals) <= _PAIRWISE_UP_TO:
            self.clauses += [[-one, -other] for one, other in combinations(literals, 2)]
            return
        earlier = literals[0]
        for literal in literals[1:]:
            so_far = self.variable()
            self.clauses += [[-earlier, -literal], [-earlier, so_far], [-literal, so_far]]
            earlier = so_far

    def tally(self, literals: Sequence[int]) -> list[int]:
        """Count in unary: entry k is true when at least k literals are, and the last is `FALSE`.

        This is a totalizer, with clauses in both directions.
        """
        if len(literals) < 2:
            return [TRUE, *literals, FALSE]
        half = len(literals) // 2
        left, right = self.tally(literals[:half]), self.tally(literals[half:])
        total = [TRUE, *(self.variable() for _ in literals), FALSE]
        for a, b in product(range(len(left) - 1), range(len(right) - 1)):
            self.add(-left[a], -right[b], total[a + b])
            self.add(left[a + 1], right[b + 1], -total[a + b + 1])
        return total


def at_least(tally: list[int], count: int) -> int:
    return tally[min(max(count, 0), len(tally) - 1)]


@contextmanager
def loaded(formula: Formula, run: Run, with_proof: bool = False) -> Iterator[Solver]:
    """Open the SAT solver that the run names, with the formula in it."""
    name = run.settings.get("solver", AXES["solver"][0])
    if not hasattr(SolverNames, name):
        raise InputError(f"the installed python-sat has no {name}; upgrade it")
    with Solver(name=name, with_proof=with_proof) as solver:
        add_clause = solver.solver.add_clause
        for clause in formula.clauses:
            add_clause(clause)
        record_model(run, variables=formula.variables, clauses=len(formula.clauses))
        try:
            yield solver
        finally:
            _record_effort(solver, run)


def _record_effort(solver: Solver, run: Run) -> None:
    effort = solver.accum_stats()
    run.progress.statistics.update(conflicts=effort["conflicts"], nodes=effort["decisions"])


def models(
    formula: Formula,
    shown: Sequence[int],
    run: Run,
    objections: Callable[[set[int]], Iterable[Clause]] = lambda true: (),
    prepare: Callable[[Solver], None] = lambda solver: None,
) -> Generator[set[int]]:
    """Yield each distinct set of true variables among `shown`, once.

    `objections` gives clauses that a model breaks, for rules too large to write out beforehand.

    Blocking every model with a clause would make a long listing quadratic. So once a part of the
    space (a cube) holds many, it is split in two and each half is searched with only its own.
    """
    with loaded(formula, run) as solver:
        if run.seed and shown:
            _randomise(solver, shown, Random(run.seed))
        prepare(solver)
        switch = formula.variables
        cubes: list[tuple[list[int], list[Clause]]] = [([], [])]
        while cubes:
            cube, blocked = cubes.pop()
            switch += 1
            for clause in blocked:
                solver.add_clause([-switch, *clause])
            while len(blocked) < _BLOCKED_PER_CUBE:
                if (true := model_within(solver, [switch, *cube], shown, run, objections)) is None:
                    break
                blocked.append([-each if each in true else each for each in shown])
                yield true
                solver.add_clause([-switch, *blocked[-1]])
            solver.add_clause([-switch])
            if len(blocked) >= _BLOCKED_PER_CUBE:
                cubes += _halves(cube, blocked)


def model_within(
    solver: Solver,
    assumptions: list[int],
    shown: Sequence[int],
    run: Run,
    objections: Callable[[set[int]], Iterable[Clause]],
) -> set[int] | None:
    """Find a model that meets no objection, and give its true variables among `shown`."""
    while satisfiable(solver, assumptions, run):
        model = solver.get_model()
        true = {variable for variable in shown if model[variable - 1] > 0}
        if not (broken := list(objections(true))):
            return true
        solver.append_formula(broken)
    return None


def smallest_core(
    formula: Formula,
    shown: Sequence[int],
    assumptions: list[int],
    run: Run,
    objections: Callable[[set[int]], Iterable[Clause]],
) -> Generator[tuple[list[int], bool]]:
    """Yield ever smaller sets of assumptions that cannot all hold, and whether each is minimal."""
    with loaded(formula, run) as solver:

        def core_within(tried: list[int]) -> list[int] | None:
            is_met = model_within(solver, tried, shown, run, objections) is not None
            return None if is_met else sorted(solver.get_core() or [])

        core = core_within(assumptions)
        needed: set[int] = set()
        while core is not None:
            untried = [literal for literal in core if literal not in needed]
            yield core, not untried
            if not untried:
                return
            smaller = core_within([literal for literal in core if literal != untried[-1]])
            if smaller is None:
                needed.add(untried[-1])
            else:
                core = smaller


def _randomise(solver: Solver, shown: Sequence[int], random: Random) -> None:
    """Stand in for a seed, which PySAT does not pass on, by short searches from random guesses.

    They change the solver's phases and activities. To set the phases would do little, since
    auxiliary variables are often decided first.
    """
    # This stops CaDiCaL from trying its "lucky" assignments, which are the same for every seed.
    solver.set_phases([])
    for sign in _SIGNS_OF_GUESSES:
        solver.conf_budget(_CONFLICTS_PER_GUESS)
        solver.solve_limited([sign * random.choice(shown)])


def _halves(cube: list[int], blocked: list[Clause]) -> list[tuple[list[int], list[Clause]]]:
    """Split on the variable that divides the models found so far most evenly."""
    columns = list(zip(*blocked, strict=True))
    at = min(range(len(columns)), key=lambda at: abs(sum(columns[at]) / columns[at][0]))
    return [
        ([*cube, literal], [clause for clause in blocked if clause[at] == -literal])
        for literal in (columns[at][0], -columns[at][0])
    ]


def satisfiable(solver: Solver, assumptions: list[int], run: Run) -> bool:
    """Solve in short bursts, between which the run can report progress or stop."""
    while True:
        run.tick()
        is_metered = run.effort_limit < math.inf
        budget = _CONFLICTS_BETWEEN_CHARGES if is_metered else _CONFLICTS_BETWEEN_TICKS
        solver.conf_budget(budget)
        if (outcome := solver.solve_limited(assumptions)) is not None:
            return bool(outcome)
        _record_effort(solver, run)
        run.progress.note = f"{run.progress.statistics['conflicts']:,} dead ends"
        run.spend(budget / _CONFLICTS_PER_EFFORT)
