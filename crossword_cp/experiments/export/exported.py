"""One problem in one format. It holds exactly the problem's solutions, or names what it cannot."""

from collections.abc import Iterator
from dataclasses import MISSING, fields
from functools import cached_property

from crossword_cp import __version__
from crossword_cp.errors import InputError, Parameter, joined
from crossword_cp.experiments.export.constraints import TableConstraint
from crossword_cp.experiments.export.exchange import as_bytes, dimacs, proto, wcnf
from crossword_cp.experiments.export.forms import FORMATS
from crossword_cp.experiments.export.minizinc import minizinc
from crossword_cp.experiments.export.objective import IntegerObjective, objective_of
from crossword_cp.experiments.export.whole_model import (
    Problem,
    WholeModel,
    fill_model,
    layout_model,
)
from crossword_cp.experiments.export.xcsp3 import xcsp3
from crossword_cp.fill.encodings import ENCODINGS as FILL_ENCODINGS
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tables import SlotTables
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.encodings import ENCODINGS as LAYOUT_ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.encoding import Encoding, choose

REGISTRIES = {"fill": FILL_ENCODINGS, "layout": LAYOUT_ENCODINGS}
_WRITERS = {"cnf": dimacs, "wcnf": wcnf}
_KINDS = {"cnf": "a SAT encoding", "proto": "a CP-SAT model"}
# Any other field that is set is refused, so that a new rule cannot be left out in silence.
_HELD = {
    "fill": "grid words min_score allow_repeats slots banned rules "
    "screen allowed_roots min_score_by_length",
    "layout": "height width numbering symmetry style start allow_blank_edges min_length "
    "drawn positions fragments",
}


def kind_of(problem: Problem) -> str:
    if not isinstance(problem, FillProblem | LayoutProblem):
        raise TypeError(f"expected a FillProblem or a LayoutProblem, not {type(problem).__name__}")
    return "fill" if isinstance(problem, FillProblem) else "layout"


def encoding_named(name: str, problem: Problem) -> Encoding:
    """Find an encoding, or raise if it cannot honour the problem's options."""
    if isinstance(problem, LayoutProblem):
        return encoding_for(problem, name, False)
    return choose(name, FILL_ENCODINGS)


class Exported:
    """A problem in one format, by default the encoding's own. The model is built on first use."""

    def __init__(
        self,
        problem: Problem,
        form: str | None = None,
        encoding: str = "auto",
        best: bool = False,
        as_text: bool = False,
    ) -> None:
        self.problem, self.kind = problem, kind_of(problem)
        self.encoding = self._encoding(form, encoding)
        if form:
            self.form = form
        elif self.encoding and self.encoding.exports == "proto":
            self.form = "pbtxt" if as_text else "pb"
        else:
            self.form = "wcnf" if best else "cnf"
        self.best = best or form == "wcnf"
        if lost := list(self._options_not_held()):
            raise InputError(f"a model in {self.form} cannot hold ", joined(" or ", lost))
        if self.best and self.kind == "layout":
            cause = " and WCNF are only for a fill"
            raise InputError("a layout has no score, so ", Parameter("best"), cause)
        if self.best and self.form == "cnf":
            raise InputError("DIMACS has no objective; for ", Parameter("best"), ", write .wcnf")

    @cached_property
    def tables(self) -> SlotTables:
        assert isinstance(self.problem, FillProblem)
        return tabulate(self.problem)

    @cached_property
    def whole(self) -> WholeModel:
        if isinstance(self.problem, LayoutProblem):
            return layout_model(self.problem, self.encoding)
        return fill_model(self.problem, self.tables, self.encoding, self._objective)

    @property
    def comments(self) -> list[str]:
        how = f"in the {self.encoding.name} encoding" if self.encoding else "as a constraint model"
        lines = [" ".join(f"crossword-cp {__version__}: a {self.kind} {how}".split())]
        if self.form == "wcnf" and (objective := self._objective):
            lines.append(f"score = ({sum(objective.tops)} - cost) / {objective.scale}")
        return lines

    def as_bytes(self) -> bytes:
        if self.encoding is None:
            write = minizinc if self.form == "mzn" else xcsp3
            return as_bytes(write(self.whole.model, self.comments))
        if self.form in _WRITERS:
            return as_bytes(_WRITERS[self.form](self.whole, self.comments))
        return proto(self.whole, as_text=self.form == "pbtxt")

    def sizes(self) -> dict[str, int]:
        model = self.whole.model
        if self.form in _WRITERS:
            return {"variables": model.variables, "clauses": len(model.clauses)}
        if self.encoding:
            return {
                "variables": len(model.proto.variables),
                "clauses": len(model.proto.constraints),
            }
        rules = [each for constraints in model.rules.values() for each in constraints]
        tables = [each for each in rules if isinstance(each, TableConstraint)]
        return {
            "variables": sum(array.size for array in model.arrays.values()),
            "clauses": len(rules) + sum(len(table.scopes) - 1 for table in tables),
            "tuples": sum(len(table.scopes) * len(table.rows) for table in tables),
        }

    @cached_property
    def _objective(self) -> IntegerObjective | None:
        return objective_of(self.tables) if self.best else None

    def _options_not_held(self) -> Iterator[str]:
        held = _HELD[self.kind].split()
        held += [] if self.best else ["preferred", "weigh_by_length"]
        for each in fields(self.problem):
            value, default = getattr(self.problem, each.name), each.default
            is_set = value != default if default not in (MISSING, ()) else bool(value)
            if is_set and value is not False and each.name not in held:
                yield Parameter(each.name)

    def _encoding(self, form: str | None, name: str) -> Encoding | None:
        if not (wanted := FORMATS[form or "cnf"]):
            if name != "auto":
                cause = f"{form} has a model of its own, so it takes no "
                raise InputError(cause, Parameter("encoding"))
            return None
        able = [each for each in REGISTRIES[self.kind] if each.exports]
        if name == "auto":
            name = next(each.name for each in able if each.exports == wanted)
        if not (chosen := encoding_named(name, self.problem)).exports:
            offered = ", ".join(each.name for each in able)
            raise InputError(
                f"the {self.kind} encodings that can be exported are {offered}, not {name!r}"
            )
        if form and chosen.exports != wanted:
            raise InputError(
                f"{form} needs {_KINDS[wanted]}, and {name} is {_KINDS[chosen.exports]}"
            )
        if chosen.parameters and not chosen.plugin:
            raise InputError(f"a model holds no parameters of a solver, as in {name}")
        return chosen
