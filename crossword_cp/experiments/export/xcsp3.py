"""Write a constraint model in XCSP3-core."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from crossword_cp.experiments.export.constraints import (
    AllDifferent,
    Constraint,
    ConstraintModel,
    TableConstraint,
    Term,
    Variable,
)


def xcsp3(model: ConstraintModel, comments: Iterable[str]) -> Iterator[str]:
    kind, note = "COP" if model.objective else "CSP", escape("; ".join(comments))
    yield f'<instance format="XCSP3" type="{kind}" note="{note}">\n<variables>'
    for name, array in model.arrays.items():
        attributes = f'id="{name}" note="{escape(array.meaning)}" size="[{array.size}]"'
        yield f"<array {attributes}> {_domain(array.values)} </array>"
    if not model.arrays:
        yield '<var id="nothing" note="An instance must have a variable"> 0 </var>'
    yield "</variables>\n<constraints>"
    for rule, constraints in model.rules.items():
        yield f'<block note="{escape(rule)}">'
        yield from (line for each in constraints for line in _constraint(each))
        yield "</block>"
    if not model.arrays:
        yield "<intension> eq(nothing,0) </intension>"
    yield "</constraints>"
    if model.objective:
        yield f'<objectives><maximize type="sum"> {_list(model.objective)} </maximize></objectives>'
    yield "</instance>"


def _constraint(constraint: Constraint) -> Iterator[str]:
    if isinstance(constraint, TableConstraint):
        rows = "".join(
            f"({','.join(map(str, row))})" for row in sorted(map(tuple, constraint.rows))
        )
        yield f"<group>\n<extension><list> %... </list><supports> {rows} </supports></extension>"
        yield from (f"<args> {_list(scope)} </args>" for scope in constraint.scopes)
        yield "</group>"
    elif isinstance(constraint, AllDifferent):
        yield f"<allDifferent> {_list(constraint.scope)} </allDifferent>"
    else:
        text = _term(constraint)
        condition = f"eq({text},1)" if isinstance(constraint, Variable) else text
        yield f"<intension> {condition} </intension>"


def _domain(values: Sequence[int] | None) -> str:
    if isinstance(values, range) and values[1:]:
        return f"{values[0]}..{values[-1]}"
    return " ".join(map(str, values or (0, 1)))


def _list(variables: Iterable[Variable]) -> str:
    return " ".join(map(_term, variables))


def _term(term: Term) -> str:
    if isinstance(term, int):
        return str(term)
    if isinstance(term, Variable):
        return f"{term.array}[{term.place}]"
    return f"{term.operator}({','.join(map(_term, term.operands))})"
