"""Drive CP-SAT. Its time limit is soft, so encodings that use it are declared `isolated`."""

import math
import threading
from collections.abc import Generator, Iterator, Mapping, Sequence
from queue import SimpleQueue
from random import Random

from ortools.sat.python import cp_model

from crossword_cp.errors import InputError
from crossword_cp.solvers.run import OutOfEffort, Run
from crossword_cp.solvers.statistics import record_model, start_encoding

DEFAULTS = cp_model.SatParameters()
RESERVED = (
    "*_gap_limit", "stop_after_*", "max_*time*", "max_number_of_conflicts", "*num*_workers",
    "enumerate_all_solutions", "instantiate_all_variables", "fix_variables_to_their_hinted_value",
    "use_ls_only", "use_lns_only", "catch_sigint_signal", "debug_*",
    "disable_constraint_expansion", "use_shared_tree_search", "use_optional_variables",
)  # fmt: skip
"""Parameters that could cut a search short, or make it lose solutions."""

_NOT_FOR_LISTING = ("interleave_search", "use_probing_search", "detect_table_with_cost")
"""With one of these switched on, enumeration is refused, never ends, or can abort."""


class Undecided(Exception):
    """The solver used up its effort before it found a solution or showed that there is none."""


def make_solver(run: Run) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.random_seed = run.seed % 2**31
    settings.num_workers = 1
    settings.catch_sigint_signal = False
    # On table models these five cost several times the search that they are meant to shorten.
    settings.cp_model_presolve = False
    settings.cp_model_probing_level = 0
    settings.symmetry_level = 0
    settings.linearization_level = 0
    settings.table_compression_level = 0
    _tune(solver, run)
    return solver


def require_listable(parameters: Mapping[str, object]) -> None:
    """Refuse parameters with which CP-SAT can find one solution, but cannot list them all."""
    for name in _NOT_FOR_LISTING:
        if parameters.get(name):
            raise InputError(f"CP-SAT cannot list or count solutions with {name}=true")


def _tune(solver: cp_model.CpSolver, run: Run) -> None:
    for name, value in run.parameters.items():
        members = getattr(getattr(DEFAULTS, name), "__members__", None)
        setattr(solver.parameters, name, members[value] if members else value)


def first_solution(
    model: cp_model.CpModel,
    variables: Sequence[cp_model.IntVar],
    run: Run,
    effort: float = math.inf,
) -> list[int] | None:
    """Return the variables' values, or None if there are none. `effort` is deterministic time."""
    solver = make_solver(run)
    solver.parameters.num_workers = run.jobs
    solver.parameters.max_deterministic_time = min(effort, left := run.effort_left)
    _record_size(model, run)
    status = _solve(solver, model, run)
    run.meter.spent += solver.deterministic_time
    if status == cp_model.UNKNOWN and left < effort:
        raise OutOfEffort
    if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return [solver.value(variable) for variable in variables]
    if status == cp_model.UNKNOWN and effort < math.inf:
        raise Undecided
    _require_proof(solver, status)
    return None


def failed_assumptions(model: cp_model.CpModel, run: Run, effort: float) -> set[int]:
    """Return the indices of assumptions that cannot all hold, if the effort finds any."""
    solver = make_solver(run)
    solver.parameters.max_deterministic_time = effort
    status = _solve(solver, model, run)
    run.spend(solver.deterministic_time)
    is_refuted = status == cp_model.INFEASIBLE
    return set(solver.sufficient_assumptions_for_infeasibility() if is_refuted else ())


def best_solution(
    model: cp_model.CpModel, variables: Sequence[cp_model.IntVar], run: Run, effort: float
) -> tuple[list[int] | None, bool]:
    """Return the best values found within the effort, and whether no better ones exist."""
    solver = make_solver(run)
    solver.parameters.num_workers = run.jobs
    solver.parameters.max_deterministic_time = effort
    _record_size(model, run)
    status = _solve(solver, model, run)
    if status == cp_model.MODEL_INVALID:
        _require_proof(solver, status)
    found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    values = [solver.value(variable) for variable in variables] if found else None
    return values, status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)


def all_solutions(
    model: cp_model.CpModel, variables: Sequence[cp_model.IntVar], run: Run
) -> Generator[list[int]]:
    """Yield every solution once, provided that `variables` determine all the others."""
    require_listable(run.parameters)
    # A budget cannot be lifted in mid-search, so it is spent on finding whether there is any.
    if run.effort_limit < math.inf and first_solution(model, variables, run) is None:
        return
    # With several workers CP-SAT loses solutions and still reports that it has found them all.
    solver = make_solver(run)
    solver.parameters.enumerate_all_solutions = True
    # CP-SAT starts afresh after each solution, so whatever it does at a restart is paid each time.
    solver.parameters.search_branching = cp_model.FIXED_SEARCH
    solver.parameters.use_sat_inprocessing = False
    _tune(solver, run)
    relay = _Relay(variables)
    _record_size(model, run)

    def solve() -> None:
        try:
            _require_proof(solver, _solve(solver, model, run, relay))
            relay.found.put(None)
        except Exception as error:
            relay.found.put(error)

    thread = threading.Thread(target=solve, daemon=True)
    thread.start()
    try:
        while (found := relay.found.get()) is not None:
            if isinstance(found, Exception):
                raise found
            yield found
            relay.go_on.put(True)
    finally:
        relay.go_on.put(False)
        solver.stop_search()
        thread.join()


class _Relay(cp_model.CpSolverSolutionCallback):
    """A callback that hands each solution to another thread, then waits to be asked for more."""

    def __init__(self, variables: Sequence[cp_model.IntVar]) -> None:
        super().__init__()
        self._variables = variables
        self.found: SimpleQueue[list[int] | Exception | None] = SimpleQueue()
        self.go_on: SimpleQueue[bool] = SimpleQueue()

    def on_solution_callback(self) -> None:
        self.found.put([self.value(variable) for variable in self._variables])
        if not self.go_on.get():
            self.go_on.put(False)
            self.stop_search()


def _record_size(model: cp_model.CpModel, run: Run) -> None:
    proto = model.proto
    tables = [each.table for each in proto.constraints if each.has_table()]
    record_model(
        run,
        variables=len(proto.variables),
        clauses=len(proto.constraints),
        tuples=sum(len(table.values) // max(len(table.exprs), 1) for table in tables),
    )


def _solve(
    solver: cp_model.CpSolver, model: cp_model.CpModel, run: Run, relay: _Relay | None = None
) -> cp_model.CpSolverStatus:
    status = solver.solve(model, relay)
    if status == cp_model.MODEL_INVALID and run.parameters and not model.validate():
        raise InputError(f"CP-SAT refuses these parameters: {solver.solution_info()}")
    for name, effort in (("conflicts", solver.num_conflicts), ("nodes", solver.num_branches)):
        run.progress.statistics[name] = run.progress.statistics.get(name, 0) + effort
    start_encoding(run)
    return status


def _require_proof(solver: cp_model.CpSolver, status: cp_model.CpSolverStatus) -> None:
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise RuntimeError(f"CP-SAT ended with {status.name}: {solver.solution_info()}")


def listing(
    model: cp_model.CpModel, variables: Sequence[cp_model.IntVar], run: Run
) -> Iterator[list[int]]:
    """Yield the variables' values in each solution. They must determine all other variables.

    When only one solution is wanted, it comes from CP-SAT's usual search, which is quicker.
    """
    if run.seed and variables:
        # One worker's search hardly depends on CP-SAT's own seed, so a hint varies its first step.
        random = Random(run.seed)
        variable = random.choice(variables)
        bounds = variable.domain.flattened_intervals()
        at = 2 * random.randrange(len(bounds) // 2)
        model.add_hint(variable, random.randint(bounds[at], bounds[at + 1]))
    if run.wanted != 1:
        yield from all_solutions(model, variables, run)
    elif (first := first_solution(model, variables, run)) is not None:
        yield first
