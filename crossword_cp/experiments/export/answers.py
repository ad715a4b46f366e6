"""Read what another solver printed: its solutions, what it proved, and its effort."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crossword_cp.errors import InputError
from crossword_cp.experiments.export.constraints import CELLS

Value = Callable[[int], int]
"""A variable's value in a solution, by its DIMACS number or its index among the others."""

_Found = Iterator[tuple[int, dict[int, int]]]

_NO_SOLUTION = re.compile(r"^\W*(?:s\s+|status:\s*)?(UNSAT|INFEASIBLE|UNKNOWN|INDET)\w*", re.M)
_IS_COMPLETE = re.compile(
    r"^(={10}|s OPTIMUM FOUND|d (COMPLETE|FULL) EXPLORATION|status: OPTIMAL)\s*$", re.M
)
_MODEL_COUNT = re.compile(r"^(?:s p?mc|c s exact \w+ int) (\d+)\s*$", re.M)
_LITERALS = re.compile(r"^[ \t]*(?:v\b)?((?:[ \t]*+-?\d{1,18}\b)++)[ \t]*$", re.M)
_BITS = re.compile(r"^v ([01]{2,}|1)[ \t]*$", re.M)
_EFFORTS = {
    "conflicts": r"^(?:%%%mzn-stat: failures="
    r"|(?:c )?(?:num_)?conflicts *: *|d WRONG DECISIONS +)(\d+)",
    "nodes": r"^(?:%%%mzn-stat: nodes=|(?:c )?(?:decisions|num_branches) *: *)(\d+)",
}


@dataclass(frozen=True)
class Answer:
    solutions: list[tuple[int, Value]]
    """Each with the place in the text where it ends."""
    verdict: str | None
    """What the solver said, if it said that it has no solution to give."""
    is_refuted: bool
    is_complete: bool
    """Whether it said that it has given every solution, or the best."""
    count: int | None
    """From a model counter."""
    effort: dict[str, int]


def answer_in(text: str, form: str) -> Answer:
    verdict, counted = _NO_SOLUTION.search(text), _MODEL_COUNT.search(text)
    return Answer(
        solutions=[(end, _lookup(values)) for end, values in _READERS[form][0](text)],
        verdict=verdict[0].strip() if verdict else None,
        is_refuted=bool(verdict and verdict[1] in ("UNSAT", "INFEASIBLE")),
        is_complete=bool(_IS_COMPLETE.search(text)),
        count=int(counted[1]) if counted else None,
        effort={
            name: int(found[-1])
            for name, pattern in _EFFORTS.items()
            if (found := re.findall(pattern, text, re.M))
        },
    )


def solutions_in(text: str, form: str) -> list[Value]:
    """At least one."""
    answer = answer_in(text, form)
    if not answer.solutions:
        said, wanted = f"the solver said {answer.verdict!r}", _READERS[form][1]
        cause = said if answer.verdict else f"expected lines such as: {wanted}"
        raise InputError(f"it holds no solution; {cause}")
    return [value for _, value in answer.solutions]


def _lookup(values: dict[int, int]) -> Value:
    def value(variable: int) -> int:
        if variable not in values:
            raise InputError(f"variable {variable} has no value; is this the same problem?")
        return values[variable]

    return value


def _literals(text: str) -> _Found:
    """`v` lines or bare literals. A 0 ends a solution, and so does a variable that comes again."""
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
    """MaxSAT solvers have given a digit for each variable since 2020, and literals before."""
    lines = list(_BITS.finditer(text))
    for line in lines:
        yield line.end(), dict(enumerate(map(int, line[1]), 1))
    yield from () if lines else _literals(text)


def _response(text: str) -> _Found:
    listed = " ".join(re.findall(r"\bsolution: *(\[[^\]]*\]|\S+)", text))
    if values := dict(enumerate(map(int, re.findall(r"-?\d{1,19}", listed)))):
        yield len(text), values


def _assignments(text: str) -> _Found:
    """The model's own output, or that of a FlatZinc solver."""
    for found in re.finditer(rf"^{CELLS} = [^\[\n]*\[([^\]]*)\]", text, re.M):
        listed = found[1].replace("true", "1").replace("false", "0")
        yield found.end(), dict(enumerate(map(int, re.findall(r"-?\d{1,19}", listed))))


def _instantiations(text: str) -> _Found:
    """The cells are declared first, so their values come first. `1x3` stands for `1 1 1`."""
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
