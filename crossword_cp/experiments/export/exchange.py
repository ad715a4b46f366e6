"""Write a formula as DIMACS or WCNF, and a CP-SAT model as a proto."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from crossword_cp.experiments.export.whole_model import WholeModel


def dimacs(whole: WholeModel, comments: Iterable[str]) -> Iterator[str]:
    formula, shown = whole.model, _clause(whole.shown)
    yield from _comments(whole, comments)
    yield f"p cnf {formula.variables} {len(formula.clauses)}"
    # Model counters know the first form of the projection, and samplers the second.
    yield f"c p show {shown}\nc ind {shown}"
    yield from map(_clause, formula.clauses)


def wcnf(whole: WholeModel, comments: Iterable[str]) -> Iterator[str]:
    """Write WCNF in the form that the MaxSAT Evaluation has used since 2022."""
    yield from _comments(whole, comments)
    yield from (f"h {_clause(clause)}" for clause in whole.model.clauses)
    yield from (f"{cost} {-variable} 0" for variable, cost in whole.costs.items())


def proto(whole: WholeModel, as_text: bool) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.txt" if as_text else "model.pb")
        if not whole.model.export_to_file(str(path)):
            raise OSError("the model could not be written to a temporary file")
        return path.read_bytes()


def as_bytes(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _comments(whole: WholeModel, comments: Iterable[str]) -> Iterator[str]:
    yield from (f"c {comment}" for comment in comments)
    yield from (f"c var {number} {text}" for number, text in sorted(whole.model.meanings().items()))


def _clause(literals: Iterable[int]) -> str:
    return " ".join(map(str, [*literals, 0]))
