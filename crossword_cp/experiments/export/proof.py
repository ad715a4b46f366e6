"""Prove that a problem has no solutions but those listed. It runs in a child process."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from crossword_cp.errors import InputError, Parameter
from crossword_cp.experiments.export.exchange import as_bytes, dimacs
from crossword_cp.experiments.export.exported import Exported
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.sat import loaded, models

_WITHOUT_PROOFS = ("minisat22",)


@dataclass(frozen=True)
class Refutation:
    """The solutions of a problem, with the contents of the files that rule out any other."""

    solutions: list[Grid]
    formula: bytes
    """The whole problem, then one clause against each solution."""
    proof: bytes
    """A DRAT proof that this formula is unsatisfiable."""


def certify(exported: Exported, most: int, run: Run) -> Iterator[Refutation]:
    if (solver_name := run.settings["solver"]) in _WITHOUT_PROOFS:
        raise InputError(f"{solver_name} writes no proofs; choose another solver")
    whole = exported.whole
    found = list(islice(models(whole.model, whole.shown, run), most + 1))
    if len(found) > most:
        cause = f"there are more than {most:,} solutions to rule out; raise "
        raise InputError(cause, Parameter("limit"))
    solutions = [whole.decode(true.__contains__) for true in found]
    for true in found:
        whole.model.add(*(-each if each in true else each for each in whole.shown))
    # The listing's own refutation rests on assumptions, which a checker knows nothing of.
    with loaded(whole.model, run, with_proof=True) as solver:
        if solver.solve():
            raise RuntimeError("the listing missed a solution")
        steps = [step for step in solver.get_proof() if step.strip() != "0"]
    comments = [f"the last {len(found)} clauses rule out these solutions:"]
    comments += [f"solution {'/'.join(grid.rows)}" for grid in solutions]
    proof = "".join(f"{step}\n" for step in [*steps, "0"]).encode()
    formula = as_bytes(dimacs(whole, exported.comments + (comments if found else [])))
    yield Refutation(solutions, formula, proof)
