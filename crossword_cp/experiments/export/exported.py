"""One problem in one format. It holds exactly the problem's solutions, or names what it cannot."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from mimetypes import MimeTypes
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from crossword_cp import __version__
from crossword_cp.errors import InputError, Parameter, joined, located
from crossword_cp.experiments.export.constraints import TableConstraint
from crossword_cp.experiments.export.languages import minizinc, xcsp3
from crossword_cp.experiments.export.whole_model import (
    IntegerObjective,
    Problem,
    WholeModel,
    fill_model,
    layout_model,
    objective_of,
)
from crossword_cp.experiments.instances import options_set
from crossword_cp.fill.encodings import ENCODINGS as FILL_ENCODINGS
from crossword_cp.fill.problem import FillProblem
from crossword_cp.fill.tables import SlotTables
from crossword_cp.fill.tabulate import tabulate
from crossword_cp.layout.auto import encoding_for
from crossword_cp.layout.encodings import ENCODINGS as LAYOUT_ENCODINGS
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.solvers.encoding import Encoding, choose

FORMATS: dict[str, str] = {
    "cnf": "cnf",
    "wcnf": "cnf",
    "mzn": "",
    "xcsp": "",
    "pb": "proto",
    "pbtxt": "proto",
}
"""For each format, what its encoding must export. MiniZinc and XCSP3 need no encoding."""

_SUFFIXES = {name: name for name in FORMATS} | {
    "dimacs": "cnf", "xml": "xcsp", "xcsp3": "xcsp",
    "binpb": "pb", "txtpb": "pbtxt", "textproto": "pbtxt",
}  # fmt: skip
_OF_OTHER_SOLVERS = "fzn dzn ozn lp mps nl opb wbo smt smt2 asp eprime wcsp qdimacs drat lrat"
_OF_DOCUMENTS = "puz ipuz jpz xd cfp docx xlsx pptx odt ods rtf md jsonl toml yaml yml"
_OF_ARCHIVES = "gz bz2 xz lzma zst 7z"
_OF_ANY_CONTENT = {"txt", "bin"}
REGISTRIES = {"fill": FILL_ENCODINGS, "layout": LAYOUT_ENCODINGS}
_KINDS = {"cnf": "a SAT encoding", "proto": "a CP-SAT model"}
# Any other field that is set is refused, so that a new rule cannot be left out in silence.
_HELD = {
    "fill": "grid words min_score allow_repeats slots banned rules "
    "screen allowed_roots min_score_by_length",
    "layout": "height width numbering symmetry style start allow_blank_edges min_length "
    "drawn positions fragments entries blocks",
}


def format_for(path: str | None, asked: str | None = None) -> str | None:
    """Choose a format by the file's name or as asked. None leaves the choice to the encoding."""
    if asked is not None and (asked := _SUFFIXES.get(given := asked.lower())) is None:
        raise InputError(f"unknown format {given!r}; choose from {', '.join(FORMATS)}")
    suffix = PurePath(path or "").suffix.lower()[1:]
    if path and (named := _SUFFIXES.get(suffix)):
        if asked not in (None, named):
            raise located(path, None, f"this is the name of a {named} file, not of {asked}")
        return named
    if path and _is_well_known(suffix):
        offered = ", ".join(f".{name}" for name in FORMATS)
        raise located(path, None, f"export does not write .{suffix} files; it writes {offered}")
    return asked


def require_proof_name(path: str) -> None:
    if (suffix := PurePath(path).suffix.lower()[1:]) != "drat" and _is_well_known(suffix):
        raise located(path, None, f"a proof is written in DRAT, not as a .{suffix} file")


def _is_well_known(suffix: str) -> bool:
    known = {*_SUFFIXES, *" ".join([_OF_OTHER_SOLVERS, _OF_DOCUMENTS, _OF_ARCHIVES]).split()}
    is_known = suffix in known or f".{suffix}" in MimeTypes().types_map[True]
    return is_known and suffix not in _OF_ANY_CONTENT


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
        held = _HELD[self.kind].split() + ([] if self.best else ["preferred", "weigh_by_length"])
        if lost := [Parameter(name) for name in options_set(problem) if name not in held]:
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
        if self.form in ("pb", "pbtxt"):
            return _proto(self.whole, as_text=self.form == "pbtxt")
        if self.form in ("mzn", "xcsp"):
            write = minizinc if self.form == "mzn" else xcsp3
            return as_bytes(write(self.whole.model, self.comments))
        return as_bytes(self.dimacs(self.comments))

    def dimacs(self, comments: Iterable[str]) -> Iterator[str]:
        """Write CNF, or WCNF in the form that the MaxSAT Evaluation has used since 2022."""
        formula, shown = self.whole.model, _clause(self.whole.shown)
        yield from (f"c {comment}" for comment in comments)
        yield from (f"c var {number} {text}" for number, text in sorted(formula.meanings().items()))
        if self.form == "wcnf":
            yield from (f"h {_clause(clause)}" for clause in formula.clauses)
            yield from (f"{cost} {-variable} 0" for variable, cost in self.whole.costs.items())
        else:
            yield f"p cnf {formula.variables} {len(formula.clauses)}"
            # Model counters know the first form of the projection, and samplers the second.
            yield f"c p show {shown}\nc ind {shown}"
            yield from map(_clause, formula.clauses)

    def sizes(self) -> dict[str, int]:
        model = self.whole.model
        if self.form in ("cnf", "wcnf"):
            return {"variables": model.variables, "clauses": len(model.clauses)}
        if self.encoding:
            proto = model.proto
            return {"variables": len(proto.variables), "clauses": len(proto.constraints)}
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
            cause = f"the {self.kind} encodings that can be exported are {offered}, not {name!r}"
            raise InputError(cause)
        if form and chosen.exports != wanted:
            cause = f"{form} needs {_KINDS[wanted]}, and {name} is {_KINDS[chosen.exports]}"
            raise InputError(cause)
        if chosen.parameters and not chosen.plugin:
            raise InputError(f"a model holds no parameters of a solver, as in {name}")
        return chosen


def _proto(whole: WholeModel, as_text: bool) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.txt" if as_text else "model.pb")
        if not whole.model.export_to_file(str(path)):
            raise OSError("the model could not be written to a temporary file")
        return path.read_bytes()


def as_bytes(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _clause(literals: Iterable[int]) -> str:
    return " ".join(map(str, [*literals, 0]))
