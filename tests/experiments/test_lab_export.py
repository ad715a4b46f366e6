"""An exported model means the whole problem, and a proof convinces an independent checker."""

import dratify
import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Solver
from random_problems import all_fills, all_layouts, fill_problem, layout_problem

import crossword_cp as cw
from crossword_cp import Grid, InputError, LayoutProblem, Numbering
from crossword_cp.experiments.export.answers import answer_in, solutions_in
from crossword_cp.experiments.export.exported import REGISTRIES, Exported
from crossword_cp.experiments.exporting import certify
from crossword_cp.experiments.groups import instances_of
from crossword_cp.experiments.suite import Group
from crossword_cp.solvers.encoding import choose
from crossword_cp.solvers.run import Run

# Two squares that meet only at a corner obey every rule but connectivity.
APART = LayoutProblem(6, 6, Numbering.of(Grid(["...###"] * 3 + ["###..."] * 3)))
FILES = {"grid": "..\n..\n", "words": "AB\nCD\nAC\nBD\n"}
FILL = ("export", "fill", "grid", "--words", "words")


def exporting(kind):
    pairs = [(p, each) for p, all_ in REGISTRIES.items() for each in all_ if each.exports == kind]
    return pytest.mark.parametrize(("kind", "encoding"), pairs, ids=[e.name for _, e in pairs])


def cases(kind, how_many):
    """Problems, each with its solutions as tuples of cells."""
    if kind == "fill":
        return [(each, all_fills(each)) for each in map(fill_problem, range(how_many))]
    problems = [APART, *map(layout_problem, range(how_many))]
    return [(each, {Grid(rows).cells for rows in all_layouts(each)}) for each in problems]


def is_proof(formula, proof):
    return dratify.check_proof(dratify.parse_dimacs(formula), proof).ok


@exporting("cnf")
def test_the_projected_models_of_a_dimacs_file_are_the_solutions(kind, encoding):
    for problem, expected in cases(kind, 40):
        exported = Exported(problem, "cnf", encoding.name)
        whole, text = exported.whole, exported.as_bytes().decode()
        (line,) = [line for line in text.splitlines() if line.startswith("c p show")]
        shown, found = [int(each) for each in line.split()[3:-1]], []
        assert all(f"\nc var {variable} row " in text for variable in shown)
        with Solver(name="minisat22", bootstrap_with=CNF(from_string=text).clauses) as solver:
            while solver.solve():
                model = solver.get_model()
                answer = f"s SATISFIABLE\nv {' '.join(map(str, model))} 0\n"
                found.append(whole.decode(*solutions_in(answer, "cnf")).cells)
                solver.add_clause([-model[variable - 1] for variable in shown])
        assert sorted(found) == sorted(expected), problem


@exporting("proto")
def test_a_proto_is_feasible_exactly_when_the_problem_is(kind, encoding):
    for problem, expected in cases(kind, 25):
        as_text, as_binary = (Exported(problem, form, encoding.name) for form in ("pbtxt", "pb"))
        whole = as_text.whole
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        model.proto.parse_text_format(as_text.as_bytes().decode())
        binary = cp_model_pb2.CpModelProto.FromString(as_binary.as_bytes())
        assert len(binary.constraints) == len(model.proto.constraints)
        solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
        assert solver.solve(model) == (cp_model.OPTIMAL if expected else cp_model.INFEASIBLE)
        if expected and whole.shown:
            assert whole.decode(*solutions_in(str(solver.response_proto), "pb")).cells in expected


@exporting("cnf")
@pytest.mark.parametrize("solver", ["cadical195", "cadical300", "glucose4", "maplechrono"])
def test_proofs_pass_an_independent_checker(kind, encoding, solver):
    encoding = choose(f"{encoding.name}+{solver}", REGISTRIES[kind])
    for problem, expected in cases(kind, 12):
        if len(expected) < 30:
            exported = Exported(problem, "cnf", encoding.name)
            ((solutions, formula, proof),) = certify(exported, 30, Run(settings=encoding.settings))
            assert {grid.cells for grid in solutions} == expected
            assert is_proof(formula.decode(), proof.decode()), problem


def test_a_corrupted_proof_is_rejected(cli, tmp_path):
    done = cli("export", "layout", "--size", 5, "-o", "f.cnf", "--proof", "f.drat")
    assert done.code == 0 and "12 solutions and no other" in done.err
    assert {tuple(text.split()) for text in done.out.split("\n\n")} == all_layouts(
        LayoutProblem(5, 5)
    )
    formula, proof = ((tmp_path / name).read_text() for name in ("f.cnf", "f.drat"))
    assert is_proof(formula, proof)
    assert not is_proof(formula, "0\n")
    assert not is_proof(formula, "-1 0\n" + proof)
    with_a_solution_left = "\n".join([*formula.splitlines()[:-1], "1 0\n"])
    assert not is_proof(with_a_solution_left, proof)


def test_an_outside_answer_is_decoded_and_checked(cli):
    with Solver(bootstrap_with=CNF(from_string=cli(*FILL, **FILES).out).clauses) as solver:
        solver.solve()
        literals = " ".join(map(str, solver.get_model()))
    decoded = cli(*FILL, "--decode", "-", stdin=f"SAT\n{literals} 0\n")
    assert decoded.out in ("AB\nCD\n", "AC\nBD\n")
    wrong = cli(*FILL, "--decode", "answer", answer=literals.replace("-", ""))
    assert wrong.code == 2 and "answer: this is no solution" in wrong.err


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("s UNSATISFIABLE\n", "the solver said"),
        ("c only a comment 1 2\n", "expected lines"),
        ("v 1 2 0\n", "has no value"),
        (" ".join(map(str, range(1, 99))), "no solution of the problem"),
    ],
)
def test_answers_that_are_no_solution(answer, cause):
    whole = Exported(APART).whole
    with pytest.raises(InputError, match=cause):
        whole.decode(*solutions_in(answer, "cnf"))


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ("--encoding bitset", 2, "can be exported are"),
        ("--size 5", 2, "No such option"),
        ("-o m.fzn", 2, "does not write .fzn files"),
        ("-o m.cnf --encoding table", 2, "cnf needs a SAT encoding"),
        ("--proof p.pdf -o f", 2, "not as a .pdf file"),
        ("-o grid", 2, "also an input"),
        ("-o words", 2, "--force"),
        ("--proof grid -o f", 2, "also an input"),
        ("--proof f -o f", 2, "needs two files"),
        ("--proof p", 2, "--proof needs -o"),
        ("--proof p -o f --encoding table", 2, "needs a SAT encoding"),
        ("--proof p -o f --encoding mdd+minisat22", 2, "writes no proofs"),
        ("--proof p -o f --limit 1", 2, "raise --limit"),
        ("--proof p -o f --timeout 0", 3, "proves nothing"),
    ],
)
def test_a_refusal_leaves_no_file(cli, tmp_path, arguments, code, cause):
    done = cli(*FILL, *arguments.split(), **FILES)
    assert done.code == code and cause in done.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES


def test_answers_in_clue_lists_are_spelt_in_the_language(cli, tmp_path):
    dutch, clues = ("--language", "nl"), "Across: 1(3)=ijst 4 5\nDown: 1 2 3\n"
    assert cli("export", "layout", "clues", "--size", 3, *dutch, clues=clues).code == 0
    assert cli("check", "grid", "--clues", "clues", *dutch, grid="[IJ]ST\n...\n...\n").code == 0
    table = tmp_path / "table.jsonl"
    table.write_text('{"size": 3, "across": "1(3)=ijst 4 5", "down": "1 2 3"}')
    for source in ({"files": (str(tmp_path / "clues"),)}, {"instances": str(table)}):
        group = Group(name="a", problem="layout", language="nl", sizes=((3, 3),), **source)
        assert [each.problem.numbering.answers["1A"] for each in instances_of(group)] == ["ĲST"]


@pytest.mark.parametrize(
    ("text", "is_refuted"),
    [
        ("s UNSATISFIABLE\r\n", True),
        ("UNSAT\n", True),
        ("=====UNSATISFIABLE=====\n", True),
        ("status: INFEASIBLE\n", True),
        ("\x1b[92ms UNSATISFIABLE\x1b[0m\n", True),
        ("s UNKNOWN\n", False),
        ("% UNSATED\n", False),
        ("% UNSAT\n", False),
        ("% #INFEASIBLE\n", False),
    ],
)
def test_a_verdict_is_a_whole_line(text, is_refuted):
    assert answer_in(text, "mzn").is_refuted == is_refuted


def test_colours_do_not_move_the_place_where_a_solution_ends():
    text = "\x1b[92mc hello\x1b[0m\nv 1 -2 0\n"
    assert [end for end, _ in answer_in(text, "cnf").solutions] == [len(text) - 1]


@pytest.mark.parametrize("form", ["cnf", "wcnf", "mzn", "xml", "pb", "pbtxt"])
@pytest.mark.parametrize("words", [["AB"], ["ABC"]], ids=["solvable", "impossible"])
def test_a_model_may_be_written_again_but_not_over_other_work(form, words, tmp_path):
    problem, path = cw.FillProblem(Grid([".."]), cw.WordList(words)), tmp_path / f"m.{form}"
    path.write_text("My own model.")
    with pytest.raises(InputError, match="force"):
        cw.export(problem, path)
    assert path.read_text() == "My own model."
    cw.export(problem, path, force=True)
    assert cw.export(problem, path).data == path.read_bytes()


def test_a_program_exports_decodes_and_proves(tmp_path):
    problem = LayoutProblem(3, 3)
    model = cw.export(problem)
    assert str(model).startswith("a cnf model in the sat encoding")
    with Solver(bootstrap_with=CNF(from_string=model.data.decode()).clauses) as solver:
        solver.solve()
        (tmp_path / "answer").write_text(" ".join(map(str, solver.get_model())))
    assert cw.decode_answer(problem, tmp_path / "answer") == [Grid(["..."] * 3)]
    for each, status in ((problem, "solved"), (APART, "impossible")):
        proof = cw.prove(each, tmp_path / "f.cnf", tmp_path / "f.drat")
        assert proof.status == status and proof.solutions == list(cw.solve(each))
        assert is_proof(proof.formula.read_text(), proof.drat.read_text())
    assert str(proof).startswith("no solution: ")
