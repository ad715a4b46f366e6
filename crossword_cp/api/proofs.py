"""Write a proof that a grid has no fill, or just so many, and check one."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from crossword_cp.errors import InputError, Parameter, located
from crossword_cp.fill.abilities import Proves
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.proofs import checker, writing
from crossword_cp.fill.proofs.checker import ProofCheck
from crossword_cp.fill.solve import Filler
from crossword_cp.fill.tables import Choice
from crossword_cp.formats.atomic import AtomicFile
from crossword_cp.formats.files import MEGABYTE, Source, read_bytes, source_name
from crossword_cp.formats.overwriting import require_replaceable
from crossword_cp.native import is_compiled
from crossword_cp.parallel import head_start
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import Run
from crossword_cp.solvers.search import Recorder, Search
from crossword_cp.solvers.summary import Summary

if TYPE_CHECKING:
    from crossword_cp.parallel.cubes import SearchSpace

_LARGEST_PROOF = 65536 * MEGABYTE


@dataclass(frozen=True)
class ProofFile:
    """Where a search is to write its proof. A plain path will do in place of it.

    Without `force`, it replaces none of the `inputs`, and no file that holds a person's work. It
    is never one of the other `outputs`.
    """

    path: str | os.PathLike[str]
    inputs: Sequence[Source | None] = ()
    outputs: Sequence[Source | None] = ()
    force: bool = False


def check_proof(problem: FillProblem, proof: Source) -> ProofCheck:
    """Check a proof's file against a problem, with no search and none of the solver's code."""
    _require_provable(problem)
    data = read_bytes(proof, _LARGEST_PROOF)
    try:
        return checker.check(problem, data)
    except InputError as error:
        raise located(source_name(proof), None, error.message) from None


class Prover:
    """A search for fills that writes its proof if it is complete, and otherwise no file."""

    def __init__(
        self, problem: object, encoding: str, run: Run, file: ProofFile | str | os.PathLike[str]
    ) -> None:
        problem = _require_provable(problem)
        if run.checkpoint:
            cause = "a proof is recorded in one run, so it cannot be used with "
            raise InputError(cause, Parameter("checkpoint"))
        self._filler = filler = Filler(problem, encoding, run)
        if not filler.encoding.can(Proves):
            raise InputError(f"the {filler.encoding.name} encoding records no proof; bitset does")
        self._encoding, self._run = filler.encoding.load(Proves), filler.encoding.configured(run)
        # The reason is sought before the file is written, so that nothing can be stopped after it.
        self._why_impossible = cache(filler.why_impossible)
        filler.recorder = Recorder(filler.encoding.name, run, self._why_impossible)
        file = file if isinstance(file, ProofFile) else ProofFile(file)
        if (name := os.fspath(file.path)) in ("", "-"):
            raise InputError(Parameter("proof"), f" needs the name of a file, not {name!r}")
        require_replaceable(name, inputs=file.inputs, outputs=file.outputs, force=file.force)
        self._path = name
        self._steps = b""

    def search(self) -> Search:
        return self._filler.search(self._fills())

    def count(self) -> Summary:
        def alone(run: Run) -> int:
            return self._encoding.count(self._filler.tables, run, self._keep)

        def count() -> int:
            with self._draft() as file:
                if self._run.is_spread:
                    fills = head_start.count(
                        alone, self._space, self._run, in_threads=True, keep_proof=self._keep
                    )
                else:
                    fills = alone(self._run)
                self._write(file, fills)
            return fills

        return self._filler.recorder.count(count)

    def _fills(self) -> Generator[Grid]:
        from crossword_cp.fill.avoiding import avoiding_fills

        filler, fills = self._filler, 0
        choices = self._choices()
        with self._draft() as file, closing(choices):
            for choice in choices:
                if self._run.wanted == 1:
                    # There is nothing to prove, and one fill is chosen with more care than this.
                    yield from avoiding_fills(filler)
                    return
                fills += 1
                yield filler.checked(choice)
            self._write(file, fills)

    def _choices(self) -> Generator[Choice]:
        def alone(run: Run) -> Generator[Choice]:
            with closing(self._encoding.solutions(self._filler.tables, run, self._keep)) as choices:
                yield from map(tuple, choices)

        # Cubes neither restart nor learn, so they would be slow to settle whether there is a fill.
        if not self._run.is_spread or self._run.wanted == 1:
            return alone(self._run)
        return head_start.solutions(
            alone, self._space, self._run, racing=False, keep_proof=self._keep
        )

    def _space(self) -> "SearchSpace":
        from crossword_cp.fill.cubes import ProvedFills

        filler = self._filler
        return ProvedFills(filler.problem, filler.tables, filler.encoding, filler.side_rules)

    @contextmanager
    def _draft(self) -> Iterator[AtomicFile]:
        if len(self._filler.tables.alphabet) > writing.MOST_LETTERS:
            most = writing.MOST_LETTERS
            raise InputError(f"a proof cannot cover more than {most} different letters")
        file = AtomicFile(self._path)
        try:
            yield file
        finally:
            file.discard()

    def _keep(self, steps: bytes) -> None:
        self._steps = steps

    def _write(self, file: AtomicFile, fills: int) -> None:
        if not fills:
            self._why_impossible()
        file.write(writing.heading(self._filler.tables.alphabet, fills))
        file.write(self._steps)
        file.commit()


def _require_provable(problem: object) -> FillProblem:
    if not isinstance(problem, FillProblem):
        raise InputError(Parameter("proof"), " is for fills; a layout is proved by exporting it")
    if not is_compiled():
        raise InputError("proofs need compiled code, and this install was made without a compiler")
    checker.require_checkable(problem)
    return problem
