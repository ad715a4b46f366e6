"""Write a constraint model as one MiniZinc file that needs no data file, or in XCSP3-core."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import escape

from crossword_cp.experiments.export.constraints import (
    CELLS,
    AllDifferent,
    Call,
    Constraint,
    ConstraintModel,
    TableConstraint,
    Term,
    Variable,
)

_INFIX = {
    "and": "/\\", "or": "\\/", "iff": "<->", "eq": "=", "ne": "!=", "le": "<=",
    "add": "+", "sub": "-",
}  # fmt: skip


def minizinc(model: ConstraintModel, comments: Iterable[str]) -> Iterator[str]:
    yield from (f"% {comment}" for comment in comments)
    yield 'include "alldifferent.mzn";\ninclude "table.mzn";\n'
    for name, array in model.arrays.items():
        yield f"% {array.meaning}"
        yield f"array[0..{array.size - 1}] of var {_mzn_domain(array.values)}: {name};"
    tables = 0
    for rule, constraints in model.rules.items():
        yield f"\n% {rule}"
        for each in constraints:
            if isinstance(each, TableConstraint):
                tables += 1
                name, shape = f"tuples{tables}", f"1..{len(each.rows)}, 1..{len(each.scopes[0])}"
                yield f"array[{shape}] of int: {name} = array2d({shape}, ["
                yield ",\n".join(",".join(map(str, row)) for row in each.rows) + "]);"
                for scope in each.scopes:
                    yield f"constraint table({_mzn_list(scope)}, {name});"
            elif isinstance(each, AllDifferent):
                yield f"constraint alldifferent({_mzn_list(each.scope)});"
            else:
                yield f"constraint {_mzn_term(each)};"
    goal = "maximize sum(points)" if model.objective else "satisfy"
    yield f"\nsolve {_mzn_search(model)}{goal};"
    yield from _mzn_output(model)


def _mzn_domain(values: Sequence[int] | None) -> str:
    if isinstance(values, range):
        return f"{values[0]}..{values[-1]}"
    return "bool" if values is None else f"{{{', '.join(map(str, values))}}}"


def _mzn_list(terms: Iterable[Term]) -> str:
    return f"[{', '.join(map(_mzn_term, terms))}]"


def _mzn_term(term: Term) -> str:
    if not isinstance(term, Call):
        return str(term)
    if term.operator == "not":
        return f"(not {_mzn_term(term.operands[0])})"
    if term.operator == "min":
        return f"min({_mzn_list(term.operands)})"
    return f"({f' {_INFIX[term.operator]} '.join(map(_mzn_term, term.operands))})"


def _mzn_search(model: ConstraintModel) -> str:
    name, variables, values = model.branching
    if name not in model.arrays:
        return ""
    kind = "bool" if model.arrays[name].values is None else "int"
    return f":: {kind}_search({name}, {variables}, {values}) "


def _mzn_output(model: ConstraintModel) -> Iterator[str]:
    """Print the values that `decode_answer` reads, and then the grid for people."""

    text = partial(json.dumps, ensure_ascii=False)

    def shown(cell: str | Variable) -> str:
        return text(cell) if isinstance(cell, str) else f"symbol[1 + fix({_mzn_term(cell)})]"

    yield f"\narray[int] of string: symbol = {text(list(model.symbols))};"
    values = f'join(", ", [show(each) | each in {CELLS}])' if CELLS in model.arrays else '""'
    yield f'output ["{CELLS} = [", {values}, "];\\n",'
    yield from (f'  "% ", {", ".join(map(shown, row))}, "\\n",' for row in model.picture)
    yield '  "% points = \\(sum(points))\\n"];' if model.objective else "];"


def xcsp3(model: ConstraintModel, comments: Iterable[str]) -> Iterator[str]:
    kind, note = "COP" if model.objective else "CSP", escape("; ".join(comments))
    yield f'<instance format="XCSP3" type="{kind}" note="{note}">\n<variables>'
    for name, array in model.arrays.items():
        attributes = f'id="{name}" note="{escape(array.meaning)}" size="[{array.size}]"'
        yield f"<array {attributes}> {_xcsp3_domain(array.values)} </array>"
    if not model.arrays:
        yield '<var id="nothing" note="An instance must have a variable"> 0 </var>'
    yield "</variables>\n<constraints>"
    for rule, constraints in model.rules.items():
        yield f'<block note="{escape(rule)}">'
        yield from (line for each in constraints for line in _xcsp3_constraint(each))
        yield "</block>"
    if not model.arrays:
        yield "<intension> eq(nothing,0) </intension>"
    yield "</constraints>"
    if model.objective:
        terms = _xcsp3_list(model.objective)
        yield f'<objectives><maximize type="sum"> {terms} </maximize></objectives>'
    yield "</instance>"


def _xcsp3_constraint(constraint: Constraint) -> Iterator[str]:
    if isinstance(constraint, TableConstraint):
        ordered = sorted(map(tuple, constraint.rows))
        rows = "".join(f"({','.join(map(str, row))})" for row in ordered)
        yield f"<group>\n<extension><list> %... </list><supports> {rows} </supports></extension>"
        yield from (f"<args> {_xcsp3_list(scope)} </args>" for scope in constraint.scopes)
        yield "</group>"
    elif isinstance(constraint, AllDifferent):
        yield f"<allDifferent> {_xcsp3_list(constraint.scope)} </allDifferent>"
    else:
        condition = f"eq({constraint},1)" if isinstance(constraint, Variable) else constraint
        yield f"<intension> {condition} </intension>"


def _xcsp3_domain(values: Sequence[int] | None) -> str:
    if isinstance(values, range) and values[1:]:
        return f"{values[0]}..{values[-1]}"
    return " ".join(map(str, values or (0, 1)))


def _xcsp3_list(variables: Iterable[Variable]) -> str:
    return " ".join(map(str, variables))
