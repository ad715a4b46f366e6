"""The files that other solvers read and write: DIMACS, CP-SAT protos, and their answers."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from crossword_cp.errors import InputError
from crossword_cp.experiments.whole_model import Value, WholeModel

_NO_SOLUTION = re.compile(r"^\s*(s\s+|status:\s*)?(UNSAT|INFEASIBLE|UNKNOWN|INDET)\w*", re.M)
_LITERALS = re.compile(r"\s*(?:v\b)?((?:\s*+-?\d{1,18}\b)++)\s*")


def dimacs(whole: WholeModel, comments: Iterable[str]) -> bytes:
    formula = whole.model
    shown = " ".join(map(str, [*whole.shown, 0]))

    def lines() -> Iterator[str]:
        yield from (f"c {comment}" for comment in comments)
        yield from (f"c var {number} {text}" for number, text in sorted(formula.meanings().items()))
        yield f"p cnf {formula.variables} {len(formula.clauses)}"
        # Model counters know the first form of the projection, and samplers the second.
        yield f"c p show {shown}\nc ind {shown}"
        yield from (" ".join(map(str, [*clause, 0])) for clause in formula.clauses)

    return "".join(f"{line}\n" for line in lines()).encode()


def proto(whole: WholeModel, as_text: bool) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.txt" if as_text else "model.pb")
        if not whole.model.export_to_file(str(path)):
            raise OSError("the model could not be written to a temporary file")
        return path.read_bytes()


def answer_in(text: str, kind: str) -> Value:
    """Read a SAT solver's `v` lines or bare literals, or a `CpSolverResponse` as text."""
    if verdict := _NO_SOLUTION.search(text):
        raise InputError(f"it holds no solution; the solver said {verdict[0].strip()!r}")
    values: dict[int, int] = {}
    if kind == "cnf":
        for found in filter(None, map(_LITERALS.fullmatch, text.split("\n"))):
            values |= {abs(n): n > 0 for n in map(int, re.findall(r"-?\d+", found[1]))}
    else:
        listed = " ".join(re.findall(r"\bsolution: *(\[[^\]]*\]|\S+)", text))
        values = dict(enumerate(map(int, re.findall(r"-?\d{1,19}", listed))))
    if not values:
        wanted = "lines such as: v 1 -2 3 0" if kind == "cnf" else "lines such as: solution: 1"
        raise InputError(f"it holds no solution; expected {wanted}")

    def value(variable: int) -> int:
        if variable not in values:
            raise InputError(f"variable {variable} has no value; is this the same problem?")
        return values[variable]

    return value
