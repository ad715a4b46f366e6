"""A constraint model in the forms that MiniZinc and XCSP3 share. Terms print as in XCSP3."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

CELLS = "cell"
"""The array that a solution is read from. Its values determine those of every other variable."""


class Variable(NamedTuple):
    array: str
    place: int

    def __str__(self) -> str:
        return f"{self.array}[{self.place}]"


class Call(NamedTuple):
    operator: str
    operands: "tuple[Term, ...]"

    def __str__(self) -> str:
        return f"{self.operator}({','.join(map(str, self.operands))})"


Term: TypeAlias = int | Variable | Call
"""The only constant conditions are `True` and `False`."""


class Array(NamedTuple):
    meaning: str
    size: int
    values: Sequence[int] | None
    """In rising order; None for Booleans."""


class TableConstraint(NamedTuple):
    """The values of each scope's variables must be one of the rows."""

    rows: Sequence[Sequence[int]]
    scopes: list[list[Variable]]


class AllDifferent(NamedTuple):
    scope: list[Variable]


Constraint: TypeAlias = Variable | Call | TableConstraint | AllDifferent


@dataclass
class ConstraintModel:
    arrays: dict[str, Array] = field(default_factory=dict)
    rules: dict[str, list[Constraint]] = field(default_factory=dict)
    """The constraints, under what they say."""
    objective: list[Variable] | None = None
    """To be added up and maximised."""
    picture: Sequence[Sequence[str | Variable]] = ()
    symbols: Sequence[str] = ()
    """How the picture shows each value of a cell."""
    branching: tuple[str, str, str] = (CELLS, "input_order", "indomain_max")
    """An array, and how MiniZinc should choose its variables and their values."""

    def array(
        self, name: str, meaning: str, size: int, values: Sequence[int] | None = None
    ) -> list[Variable]:
        if size:
            self.arrays[name] = Array(meaning, size, values)
        return [Variable(name, place) for place in range(size)]

    def require(self, rule: str, *constraints: Term | Constraint) -> None:
        for each in constraints:
            if not isinstance(each, int):
                self.rules.setdefault(rule, []).append(each)
            elif not each:
                (never,) = self.array("never", "It must be both true and false", 1)
                self.rules[rule] = [never, Call("not", (never,))]


def negation(condition: Term) -> Term:
    if isinstance(condition, Call) and condition.operator == "not":
        return condition.operands[0]
    return not condition if isinstance(condition, int) else Call("not", (condition,))


def all_of(*conditions: Term) -> Term:
    return _joined("and", conditions, True)


def any_of(*conditions: Term) -> Term:
    return _joined("or", conditions, False)


def implies(condition: Term, consequence: Term) -> Term:
    return any_of(negation(condition), consequence)


def iff(variable: Variable, condition: Term) -> Term:
    if isinstance(condition, int):
        return variable if condition else negation(variable)
    return Call("iff", (variable, condition))


def call(operator: str, *operands: Term) -> Term:
    """Apply `eq`, `ne`, `le`, `add`, `sub` or `min`. A Boolean counts as 0 or 1."""
    numbers = tuple(int(each) if isinstance(each, int) else each for each in operands)
    return Call(operator, numbers) if len(numbers) > 1 else numbers[0]


def _joined(operator: str, conditions: Sequence[Term], neutral: bool) -> Term:
    left = tuple(dict.fromkeys(each for each in conditions if each is not neutral))
    if any(isinstance(each, int) for each in left):
        return not neutral
    if len(left) > 1:
        return Call(operator, left)
    return left[0] if left else neutral
