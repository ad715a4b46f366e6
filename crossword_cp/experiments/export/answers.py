"""Read what another solver printed: its solutions, what it proved, and its effort."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crossword_cp.errors import InputError
from crossword_cp.experiments.export.constraints import CELLS

Value = Callable[[int], int]
"""A variable's value in a solution, by its DIMACS number or its index among the others."""

_Found = Iterator[tuple[int, dict[int, int]]]
"""Each solution's values, after the place in the text where it ends."""

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# A verdict is a whole line, so that a word in a comment or in a picture of the grid is none.
_NO_SOLUTION = re.compile(
    r"^(?:s +|status: *|={5})?(UNSAT|INFEASIBLE|UNKNOWN|INDET)"
    r"(?:ISFIABLE|orUNBOUNDED|ERMINATE)?(?:={5})?[ \t\r]*$",
    re.M,
)
_IS_COMPLETE = re.compile(
    r"^(={10}|s OPTIMUM FOUND|d (COMPLETE|FULL) EXPLORATION|status: OPTIMAL)\s*$", re.M
)
_MODEL_COUNT = re.compile(r"^(?:s p?mc|c s exact \w+ int) (\d+)\s*$", re.M)
_SOLUTIONS_FOUND = re.compile(r"^d FOUND SOLUTIONS +(\d+)\s*$", re.M)
_LITERALS = re.compile(r"^[ \t]*(?:v\b)?((?:[ \t]*+-?\d{1,18}\b)++)[ \t]*$", re.M)
_BITS = re.compile(r"^v ([01]{2,}|1)[ \t]*$", re.M)
_EFFORTS = {
    "conflicts": r"^(?:%%%mzn-stat: failures="
    r"|(?:c )?(?:num_)?conflicts *: *|d WRONG DECISIONS +)(\d+)",
    "nodes": r"^(?:%%%mzn-stat: nodes=|(?:c )?(?:decisions|num_branches) *: *)(\d+)",
}


@dataclass(frozen=True)
class SolverOutput:
    """The output of an outside solver, parsed."""

    solutions: list[tuple[int, Value]]
    """Each with the place in the text where it ends."""
    verdict: str | None
    """What the solver said, if it said that it has no solution to give."""
    is_refuted: bool
    is_complete: bool
    """Whether it said that it has given every solution, or the best."""
    count: int | None
    """The number of solutions, if the solver counted them all."""
    effort: dict[str, int]


def answer_in(text: str, form: str) -> SolverOutput:
    text = _without_colours(text)
    verdict, is_complete = _NO_SOLUTION.search(text), bool(_IS_COMPLETE.search(text))
    counted = _MODEL_COUNT.search(text)
    if is_complete and not counted:
        counted = _SOLUTIONS_FOUND.search(text)
    return SolverOutput(
        solutions=[(end, _lookup(values)) for end, values in _READERS[form][0](text)],
        verdict=verdict[0].strip() if verdict else None,
        is_refuted=bool(verdict and verdict[1] in ("UNSAT", "INFEASIBLE")),
        is_complete=is_complete,
        count=int(counted[1]) if counted else None,
        effort={
            name: int(found[-1])
            for name, pattern in _EFFORTS.items()
            if (found := re.findall(pattern, text, re.M))
        },
    )


def solutions_in(text: str, form: str) -> list[Value]:
    """Return the solutions in a solver's output, or raise if it has none."""
    answer = answer_in(text, form)
    if not answer.solutions:
        said, wanted = f"the solver said {answer.verdict!r}", _READERS[form][1]
        cause = said if answer.verdict else f"expected lines such as: {wanted}"
        raise InputError(f"it holds no solution; {cause}")
    return [value for _, value in answer.solutions]


def _without_colours(text: str) -> str:
    """Remove colour codes, and pad each line so that later places in the text do not move."""
    return "\n".join(_COLOUR.sub("", line).ljust(len(line)) for line in text.split("\n"))


def _lookup(values: dict[int, int]) -> Value:
    def value(variable: int) -> int:
        if variable not in values:
            raise InputError(f"variable {variable} has no value; is this the same problem?")
        return values[variable]

    return value


def _literals(text: str) -> _Found:
    """Read `v` lines or bare literals. A 0 ends a solution, and so does a repeated variable."""
    values: dict[int, int] = {}
    end = 0
    for line in _LITERALS.finditer(text):
        for literal in map(int, re.findall(r"-?\d+", line[1])):
            if values and (not literal or abs(literal) in values):
                yield end, values
                values = {}
            if literal:
                values[abs(literal)], end = literal > 0, line.end()
    if values:
        yield end, values


def _bits(text: str) -> _Found:
    """Read a MaxSAT answer: a digit for each variable or, from older solvers, literals."""
    if not _BITS.search(text):
        yield from _literals(text)
    for line in _BITS.finditer(text):
        yield line.end(), dict(enumerate(map(int, line[1]), 1))


def _response(text: str) -> _Found:
    """Read a `CpSolverResponse` in text form."""
    listed = " ".join(re.findall(r"\bsolution: *(\[[^\]]*\]|\S+)", text))
    if values := dict(enumerate(map(int, re.findall(r"-?\d{1,19}", listed)))):
        yield len(text), values


def _assignments(text: str) -> _Found:
    """Read the MiniZinc model's own output, or that of a FlatZinc solver."""
    for found in re.finditer(rf"^{CELLS} = [^\[\n]*\[([^\]]*)\]", text, re.M):
        listed = found[1].replace("true", "1").replace("false", "0")
        yield found.end(), dict(enumerate(map(int, re.findall(r"-?\d{1,19}", listed))))


def _instantiations(text: str) -> _Found:
    """Read XCSP3 values, where `1x3` stands for `1 1 1`. Those of the cells come first."""
    for found in re.finditer(r"<values>([^<]*)</values>", text):
        runs = re.findall(r"(-?\d{1,19}|\*)(?:x(\d{1,6}))?", found[1])
        listed = [value for value, times in runs for _ in range(int(times or 1))]
        yield found.end(), {at: int(value) for at, value in enumerate(listed) if value != "*"}


_READERS = {
    "cnf": (_literals, "v 1 -2 3 0"),
    "wcnf": (_bits, "v 101"),
    "mzn": (_assignments, f"{CELLS} = [0, 1];"),
    "xcsp": (_instantiations, "<values> 0 1 </values>"),
    "pb": (_response, "solution: 1"),
    "pbtxt": (_response, "solution: 1"),
}
