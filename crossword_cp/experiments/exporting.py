"""The public functions that hand a problem to another solver, and take its answer back."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from crossword_cp.errors import InputError, Parameter, located
from crossword_cp.experiments.export.answers import solutions_in
from crossword_cp.experiments.export.exported import (
    Exported,
    as_bytes,
    format_for,
    require_proof_name,
)
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.fill.abilities import Proves
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.proofs import writing
from crossword_cp.formats.atomic import AtomicFile
from crossword_cp.formats.files import MEGABYTE, Source, decode, read_bytes, source_name
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.encoding import first_able
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.summary import Status

Solution = TypeVar("Solution")


@dataclass(frozen=True)
class ModelFile:
    """A problem, written for another solver."""

    format: str
    encoding: str | None
    """None for MiniZinc and XCSP3, which have a model of their own."""
    data: bytes = field(repr=False)

    def __str__(self) -> str:
        how = f" in the {self.encoding} encoding" if self.encoding else ""
        return f"a {self.format} model{how}, of {len(self.data):,} bytes"


@dataclass(frozen=True)
class Proof:
    """Every solution of a problem, and the files which prove that there is no other."""

    status: Status
    """`solved`, `impossible` or `timeout`. After a time-out, no file was written."""
    solutions: list[Grid]
    formula: Path
    drat: Path

    def __str__(self) -> str:
        if self.status == Status.TIMEOUT:
            return "timed out, which proves nothing; no file was written"
        found = "no solution"
        if count := len(self.solutions):
            found = f"{count:,} solution{'' if count == 1 else 's'} and no other"
        return f"{found}: {self.drat} proves that {self.formula} is unsatisfiable"


def export(
    problem: Problem,
    path: Source | None = None,
    *,
    format: str | None = None,
    encoding: str = "auto",
    best: bool = False,
    inputs: Sequence[Source] = (),
    force: bool = False,
) -> ModelFile:
    """Build a model with exactly the problem's solutions, and write it if there is a `path`.

    The path's extension sets the format. With `best`, the objective is a fill's total score.
    Without `force`, it replaces none of the `inputs`, and no file that holds a person's work.
    """
    name = None if path is None else os.fspath(path)
    as_text = name is None or name.endswith("txt")
    exported = Exported(problem, format_for(name, format), encoding, best, as_text)
    with nullcontext() if name is None else _opened(name, inputs=inputs, force=force) as file:
        data = exported.as_bytes()
        if file:
            file.write(data)
            file.commit()
    return ModelFile(exported.form, exported.encoding.name if exported.encoding else None, data)


def decode_answer(
    problem: Problem,
    answer: Source,
    *,
    format: str | None = None,
    encoding: str = "auto",
    best: bool = False,
) -> list[Grid]:
    """Read a file with another solver's output, and return its solutions, each checked.

    The problem and the options must be those that the model was exported with.
    """
    exported = Exported(problem, format_for(None, format), encoding, best)
    text = decode(read_bytes(answer, 1024 * MEGABYTE), source_name(answer))
    whole = exported.whole
    try:
        return list(dict.fromkeys(map(whole.decode, solutions_in(text, exported.form))))
    except InputError as error:
        raise located(source_name(answer), None, error.message) from None


def prove(
    problem: Problem,
    formula: Source,
    drat: Source,
    *,
    format: str | None = None,
    encoding: str = "auto",
    limit: int = 100,
    timeout: float | None = None,
    inputs: Sequence[Source] = (),
    force: bool = False,
) -> Proof:
    """List every solution, and write a proof that there is no other.

    `formula` gets the problem in DIMACS, with a clause against each solution, and `drat` gets its
    refutation. More than `limit` solutions are an error. `inputs` and `force` are as in `export`.
    """
    from crossword_cp.solvers.isolation import isolated

    exported = Exported(problem, format_for(os.fspath(formula), format), encoding)
    if exported.form != "cnf" or not exported.encoding:
        raise InputError(f"a proof needs a SAT encoding written as cnf, not as {exported.form}")
    if "-" in (formula, drat) or os.path.realpath(formula) == os.path.realpath(drat):
        raise InputError("a proof needs two files: its own, and one for the formula it refutes")
    require_proof_name(os.fspath(drat))
    run = exported.encoding.configured(Run(wanted=limit, timeout=timeout))
    with (
        _opened(formula, inputs=inputs, force=force) as formula_file,
        _opened(drat, inputs=inputs, outputs=[formula], force=force) as drat_file,
    ):
        try:
            ((solutions, clauses, steps),) = isolated(certify, (exported, limit), run)
        except OutOfTime:
            return Proof(Status.TIMEOUT, [], Path(formula), Path(drat))
        formula_file.write(clauses)
        drat_file.write(steps)
        formula_file.commit()
        drat_file.commit()
    status = Status.SOLVED if solutions else Status.IMPOSSIBLE
    return Proof(status, solutions, Path(formula), Path(drat))


@contextmanager
def _opened(path: Source, **guards: Any) -> Iterator[AtomicFile]:
    """Open an output before the work starts, and drop it afterwards unless it was committed."""
    require_replaceable(path, **guards)
    file = AtomicFile(path)
    try:
        yield file
    finally:
        file.discard()


def certify(exported: Exported, most: int, run: Run) -> Iterator[tuple[list[Grid], bytes, bytes]]:
    """Yield the solutions, the formula with a clause against each, and its refutation in DRAT."""
    refute = _by_default_search if _can_follow_default_search(exported) else _by_sat_solver
    solutions, steps = refute(exported, most, run)
    comments = [f"the last {len(solutions)} clauses rule out these solutions:"]
    comments += [f"solution {'/'.join(grid.rows)}" for grid in solutions]
    formula = exported.dimacs(exported.comments + (comments if solutions else []))
    yield solutions, as_bytes(formula), as_bytes(steps)


def _can_follow_default_search(exported: Exported) -> bool:
    """Unit propagation gives arc consistency in `support`. A solver that is named gets its turn."""
    return (
        exported.encoding is not None
        and (exported.kind, exported.encoding.name) == ("fill", "support")
        and first_able(ENCODINGS, Proves) is not None
        and len(exported.tables.alphabet) <= writing.MOST_LETTERS
    )


def _by_default_search(exported: Exported, most: int, run: Run) -> tuple[list[Grid], Iterable[str]]:
    """Rule out each fill in the formula, and return the fills and the search's own proof."""
    problem, tables, encoding = exported.problem, exported.tables, first_able(ENCODINGS, Proves)
    assert encoding and isinstance(problem, FillProblem)
    recorded: list[bytes] = []
    choices = _at_most(most, encoding.load(Proves).solutions(tables, run, recorded.append))
    fills = [tables.decode(choice, problem.grid) for choice in choices]
    whole = exported.whole
    for fill in fills:
        if faults := whole.faults(fill):
            raise RuntimeError(f"{encoding.name} gave a wrong fill: {faults[0]}")
        whole.model.add(*(-letters[fill[cell]] for cell, letters in whole.letters.items()))
    return fills, writing.as_drat(recorded[0], tables.alphabet, whole.letters)


def _by_sat_solver(exported: Exported, most: int, run: Run) -> tuple[list[Grid], Iterable[str]]:
    """Rule out each solution in the formula, and return the solutions and a solver's proof."""
    from crossword_cp.solvers.sat import loaded, models

    if run.settings["solver"] == "minisat22":
        raise InputError("minisat22 writes no proofs; choose another solver")
    whole = exported.whole
    found = _at_most(most, models(whole.model, whole.shown, run))
    solutions = [whole.decode(true.__contains__) for true in found]
    for true in found:
        whole.model.add(*(-each if each in true else each for each in whole.shown))
    # The listing's own refutation rests on assumptions, which a checker knows nothing of.
    with loaded(whole.model, run, with_proof=True) as solver:
        if solver.solve():
            raise RuntimeError("the listing missed a solution")
        steps = [step for step in solver.get_proof() if step.strip() != "0"]
    return solutions, [*steps, "0"]


def _at_most(most: int, solutions: Iterable[Solution]) -> list[Solution]:
    found = list(islice(solutions, most + 1))
    if len(found) > most:
        cause = f"there are more than {most:,} solutions to rule out; raise "
        raise InputError(cause, Parameter("limit"))
    return found
