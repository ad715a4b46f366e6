"""The public functions that hand a problem to another solver, and take its answer back."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from crossword_cp.errors import InputError, located
from crossword_cp.experiments.export.answers import solutions_in
from crossword_cp.experiments.export.exported import Exported
from crossword_cp.experiments.export.forms import format_for, require_proof_name
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.formats.atomic import AtomicFile
from crossword_cp.formats.files import MEGABYTE, Source, decode, read_bytes, source_name
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import OutOfTime, Run
from crossword_cp.solvers.summary import Status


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
    with ExitStack() as stack:
        files = _opened([name] if name is not None else [], inputs, force, stack)
        data = exported.as_bytes()
        _write(files, [data])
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
    from crossword_cp.experiments.export.proof import certify
    from crossword_cp.solvers.isolation import isolated

    exported = Exported(problem, format_for(os.fspath(formula), format), encoding)
    if exported.form != "cnf" or not exported.encoding:
        raise InputError(f"a proof needs a SAT encoding written as cnf, not as {exported.form}")
    if "-" in (formula, drat) or os.path.realpath(formula) == os.path.realpath(drat):
        raise InputError("a proof needs two files: its own, and one for the formula it refutes")
    require_proof_name(os.fspath(drat))
    run = exported.encoding.configured(Run(wanted=limit, timeout=timeout))
    with ExitStack() as stack:
        files = _opened([formula, drat], inputs, force, stack)
        try:
            (refutation,) = isolated(certify, (exported, limit), run)
        except OutOfTime:
            return Proof(Status.TIMEOUT, [], Path(formula), Path(drat))
        _write(files, [refutation.formula, refutation.proof])
    status = Status.SOLVED if refutation.solutions else Status.IMPOSSIBLE
    return Proof(status, refutation.solutions, Path(formula), Path(drat))


def _opened(
    paths: Sequence[Source], inputs: Sequence[Source], force: bool, stack: ExitStack
) -> list[AtomicFile]:
    """Open the outputs before the work starts. Those not committed are dropped with the stack."""
    files = []
    for at, path in enumerate(paths):
        require_replaceable(path, inputs=inputs, outputs=paths[:at], force=force)
        files.append(AtomicFile(path))
        stack.callback(files[-1].discard)
    return files


def _write(files: list[AtomicFile], contents: list[bytes]) -> None:
    for file, data in zip(files, contents, strict=False):
        file.write(data)
    for file in files:
        file.commit()
