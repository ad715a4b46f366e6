"""Write a constraint model as one MiniZinc file that needs no data file."""

import json
from collections.abc import Iterable, Iterator, Sequence

from crossword_cp.experiments.export.constraints import (
    CELLS,
    AllDifferent,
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
        yield f"array[0..{array.size - 1}] of var {_domain(array.values)}: {name};"
    tables = 0
    for rule, constraints in model.rules.items():
        yield f"\n% {rule}"
        for each in constraints:
            if isinstance(each, TableConstraint):
                name, shape = (
                    f"tuples{(tables := tables + 1)}",
                    f"1..{len(each.rows)}, 1..{len(each.scopes[0])}",
                )
                yield f"array[{shape}] of int: {name} = array2d({shape}, ["
                yield ",\n".join(",".join(map(str, row)) for row in each.rows) + "]);"
                yield from (f"constraint table({_list(scope)}, {name});" for scope in each.scopes)
            elif isinstance(each, AllDifferent):
                yield f"constraint alldifferent({_list(each.scope)});"
            else:
                yield f"constraint {_term(each)};"
    yield f"\nsolve {_search(model)}{'maximize sum(points)' if model.objective else 'satisfy'};"
    yield from _output(model)


def _domain(values: Sequence[int] | None) -> str:
    if isinstance(values, range):
        return f"{values[0]}..{values[-1]}"
    return "bool" if values is None else f"{{{', '.join(map(str, values))}}}"


def _list(terms: Iterable[Term]) -> str:
    return f"[{', '.join(map(_term, terms))}]"


def _term(term: Term) -> str:
    if isinstance(term, int):
        return str(term)
    if isinstance(term, Variable):
        return f"{term.array}[{term.place}]"
    if term.operator in _INFIX:
        return f"({f' {_INFIX[term.operator]} '.join(map(_term, term.operands))})"
    return (
        f"(not {_term(term.operands[0])})"
        if term.operator == "not"
        else f"min({_list(term.operands)})"
    )


def _search(model: ConstraintModel) -> str:
    name, variables, values = model.branching
    if name not in model.arrays:
        return ""
    kind = "bool" if model.arrays[name].values is None else "int"
    return f":: {kind}_search({name}, {variables}, {values}) "


def _output(model: ConstraintModel) -> Iterator[str]:
    """Print the values that `decode_answer` reads, and then the grid for people."""

    def text(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    def shown(cell: str | Variable) -> str:
        return text(cell) if isinstance(cell, str) else f"symbol[1 + fix({_term(cell)})]"

    yield f"\narray[int] of string: symbol = {text(list(model.symbols))};"
    values = f'join(", ", [show(each) | each in {CELLS}])' if CELLS in model.arrays else '""'
    yield f'output ["{CELLS} = [", {values}, "];\\n",'
    yield from (f'  "% ", {", ".join(map(shown, row))}, "\\n",' for row in model.picture)
    yield '  "% points = \\(sum(points))\\n"];' if model.objective else "];"
