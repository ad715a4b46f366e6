"""Other solvers find exactly the problem's solutions, and its best score, in an exported model."""

import random
import shutil
import subprocess
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import brute_force
import pytest
from ortools.sat.python import cp_model
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver
from random_problems import all_fills, all_layouts, fill_problem, layout_problem

from crossword_cp import (
    FillProblem,
    Grid,
    InputError,
    LayoutProblem,
    Numbering,
    WordList,
    check,
    parse_grid,
    solve,
)
from crossword_cp.experiments.export.answers import answer_in
from crossword_cp.experiments.export.exported import Exported
from crossword_cp.experiments.exporting import export
from crossword_cp.layout.fragment import Fragment

# Two squares that meet only at a corner obey every rule but connectivity.
APART = LayoutProblem(6, 6, Numbering.of(Grid(["...###"] * 3 + ["###..."] * 3)))
SQUARE = FillProblem(Grid(["..", ".."]), WordList(["AB", "CD", "AC", "BD"]))


def solver_output(exported, folder):
    path = folder / ("model.mzn" if exported.form == "mzn" else "model.xml")
    path.write_bytes(exported.as_bytes())
    if exported.form == "mzn":
        if not (shutil.which("minizinc") and shutil.which("fzn-gecode")):
            pytest.skip("needs MiniZinc and Gecode")
        command = ["minizinc", "--solver", "gecode", "-a", path]
    else:
        if not (shutil.which("java") and (package := find_spec("pycsp3"))):
            pytest.skip("needs Java, and pycsp3 for the ACE solver")
        jar = next(Path(package.origin).parent.rglob("ACE*.jar"))
        options = ["-npc", *["-s=all", "-xe"] * (not exported.best)]
        command = ["java", "-XX:TieredStopAtLevel=1", "-jar", jar, path, *options]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder)
    return done.stdout + done.stderr


def solutions_by_solver(exported, folder):
    """With repeats, since a model must not have two solutions for one grid."""
    if exported.form in ("cnf", "wcnf"):
        whole, found, text = exported.whole, [], exported.as_bytes().decode()
        clauses = WCNF(from_string=text).hard if exported.best else CNF(from_string=text).clauses
        with Solver(bootstrap_with=clauses) as solver:
            while solver.solve():
                model = solver.get_model()
                found.append(whole.decode(lambda n, model=model: model[n - 1] > 0))
                solver.add_clause([-model[variable - 1] for variable in whole.shown])
        return found
    text = solver_output(exported, folder)
    answer = answer_in(text, exported.form)
    assert answer.is_complete or answer.is_refuted, text
    found = [exported.whole.decode(value) for _, value in answer.solutions]
    if exported.form == "xcsp" and found and not exported.best:
        # ACE prints its last solution again at the end.
        found = list(dict.fromkeys(found))
        assert f"d FOUND SOLUTIONS  {len(found)}\n" in text
    return found


def hinted_layout(seed):
    """Hints that are true of one layout, with letters that may clash in others."""
    rng = random.Random(seed)
    style = rng.choice(["american", "american", "british", "british-loose"])
    size, symmetry = rng.choice([((5, 5), "none"), ((5, 5), "rotational"), ((5, 5), "left-right")])
    every = [Grid(rows) for rows in sorted(brute_force.layouts(*size, symmetry, style=style))]
    grid = rng.choice(every)
    grid = grid.with_cells({cell: rng.choice("AB") for cell in grid.white_cells()})
    clues, hints, rules = Numbering.of(grid), {}, {}
    slots = rng.sample(grid.slots, 4)
    kinds = rng.sample(["lengths", "ranges", "answers", "positions", "drawn", "fragments"], 2)
    if "lengths" in kinds:
        hints["lengths"] = {slots[0].name: len(slots[0].cells)}
    if "ranges" in kinds:
        hints["length_ranges"] = {slots[1].name: (len(slots[1].cells), len(slots[1].cells) + 1)}
    if "answers" in kinds or "drawn" in kinds:
        words = {slot.name: grid.entry(slot) for slot in slots}
        hints["answers"] = {
            name: rng.choice([word, f"?{word[1:]}", f"{word[:2]}*", f"{word[0]}*{word[-2:]}"])
            for name, word in words.items()
        }
    if "positions" in kinds:
        rules["positions"] = {slots[2].number: slots[2].cells[0]}
    if "drawn" in kinds:
        rules["drawn"] = ["".join(rng.choice([x, "?", "?"]) for x in row) for row in grid.rows[:3]]
    if "fragments" in kinds:
        r, c = slots[3].cells[0]
        rows = [
            "".join(x if x == "#" else "." for x in row[c : c + 3]) for row in grid.rows[r : r + 2]
        ]
        rules["fragments"] = [Fragment(rows, rng.choice([None, slots[3].number]))]
    numbering = Numbering(clues.across, clues.down, **hints)
    problem = LayoutProblem(*size, numbering, symmetry=symmetry, style=style, **rules)
    return problem, {each.cells for each in every if not check(problem, each)}


def case(kind, seed):
    if kind == "fill":
        return (problem := fill_problem(seed)), all_fills(problem)
    if kind == "hinted":
        return hinted_layout(seed)
    if kind == "british":
        style = ("british", "british-loose")[seed % 2]
        problem, grids = (
            LayoutProblem(5, 5, style=style),
            brute_force.layouts(5, 5, "rotational", style=style),
        )
        return problem, {Grid(rows).cells for rows in grids}
    if kind == "ranged":
        style = ("american", "british")[seed % 2]
        problem = LayoutProblem(5, 5, style=style, entries=(6, 10 - seed), blocks=(3, 6 + 3 * seed))
        grids = map(Grid, brute_force.layouts(5, 5, "rotational", style=style))
        return problem, {grid.cells for grid in grids if not check(problem, grid)}
    problem = layout_problem(seed) if seed else APART
    return problem, {Grid(rows).cells for rows in all_layouts(problem)}


@pytest.mark.parametrize(
    ("form", "kind", "seeds"),
    [
        ("mzn", "fill", range(8)),
        ("mzn", "layout", range(9)),
        ("mzn", "british", range(2)),
        ("mzn", "hinted", range(8)),
        ("cnf", "hinted", range(15)),
        ("mzn", "ranged", range(2)),
        ("cnf", "ranged", range(2)),
        ("xcsp", "ranged", [1]),
        ("xcsp", "fill", [3]),
        ("xcsp", "hinted", [1]),
    ],
)
def test_a_model_has_exactly_the_solutions(form, kind, seeds, tmp_path):
    total = 0
    for problem, expected in (case(kind, seed) for seed in seeds):
        found = solutions_by_solver(Exported(problem, form), tmp_path)
        assert sorted(grid.cells for grid in found) == sorted(expected), problem
        total += len(found)
    assert total


@pytest.mark.parametrize("form", ["mzn", "cnf"])
def test_a_part_of_a_grid_with_rules_of_its_own(form, tmp_path):
    words = WordList(["ABA", "BAB", "AAB", "BBA", "ABB", "BBB", "AAA"])
    problem = FillProblem(
        Grid(["..."] * 3), words, slots=["1A"], banned=["BBB"], allow_repeats=True
    )
    found = solutions_by_solver(Exported(problem, form), tmp_path)
    assert len(found) == 6 and set(found) == set(solve(problem))


def protos_solutions(exported):
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    model.proto.parse_text_format(exported.as_bytes().decode())

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.append(list(self.response_proto.solution))

    solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
    solver.parameters.enumerate_all_solutions = True
    assert solver.solve(model, Collector()) in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return [exported.whole.decode(values.__getitem__) for values in found]


@pytest.mark.parametrize("form", ["cnf", "wcnf", "mzn", "xcsp", "pbtxt"])
@pytest.mark.parametrize(
    ("text", "fills"),
    [
        ("...\n*#*\n*#*", {"ABA", "ABB", "BAA", "BAB"}),
        ("...\n*#B\nB#*", {"ABA", "BAA"}),
        ("...\n###\nBB*", set()),
    ],
    ids=["open", "typed", "dead end"],
)
def test_wild_cells_stay_empty_but_their_slots_must_match_a_word(form, text, fills, tmp_path):
    problem = FillProblem(parse_grid(text), WordList(["ABA", "ABB", "BAA", "BAB"]))
    exported = Exported(problem, form)
    solutions = list(solve(problem))
    assert {grid.rows[0] for grid in solutions} == fills
    found = (
        protos_solutions(exported) if form == "pbtxt" else solutions_by_solver(exported, tmp_path)
    )
    assert sorted(map(str, found)) == sorted(map(str, solutions))


def score(problem, cells):
    runs = [run for run in brute_force.slots(cells) if any(problem.grid[at] == "." for at in run)]
    return sum(problem.words.score("".join(cells[r][c] for r, c in run)) for run in runs)


def best_by_solver(exported, folder):
    if exported.form == "wcnf":
        with RC2(WCNF(from_string=exported.as_bytes().decode())) as solver:
            text = "v " + "".join(str(int(literal > 0)) for literal in solver.compute())
    elif exported.form == "pbtxt":
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        model.proto.parse_text_format(exported.as_bytes().decode())
        solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
        assert solver.solve(model) == cp_model.OPTIMAL
        text = str(solver.response_proto)
    else:
        return solutions_by_solver(exported, folder)[-1]
    return exported.whole.decode(answer_in(text, exported.form).solutions[-1][1])


@pytest.mark.parametrize(
    ("form", "encoding", "how_many"),
    [
        ("wcnf", "support", 12),
        ("wcnf", "mdd", 12),
        ("pbtxt", "auto", 8),
        ("mzn", "auto", 3),
        ("xcsp", "auto", 1),
    ],
)
def test_the_objective_gives_the_best_fill(form, encoding, how_many, tmp_path):
    problems = (fill_problem(seed) for seed in range(1000))
    problems = (each for each in problems if not each.min_score and len(all_fills(each)) > 3)
    for _, problem in zip(range(how_many), problems, strict=False):
        quarters = WordList(
            (word, problem.words.score(word) / 4 + len(set(word))) for word in problem.words
        )
        problem = replace(problem, words=quarters)
        found = best_by_solver(Exported(problem, form, encoding, best=True), tmp_path)
        assert score(problem, found.cells) == max(
            score(problem, each) for each in all_fills(problem)
        )


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("m.mzn", b"% crossword-cp"),
        ("M.XML", b'<instance format="XCSP3"'),
        ("m.wcnf", b"c crossword-cp"),
        ("m.pbtxt", b"variables {"),
        ("m.out", b"c crossword-cp"),
        ("m.txt", b"c crossword-cp"),
    ],
)
def test_the_name_sets_the_format(name, start, tmp_path):
    export(SQUARE, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("problem", "name", "options", "cause"),
    [
        *(
            (SQUARE, f"m.{each}", {}, "does not write")
            for each in ["lp", "pdf", "png", "html", "docx", "json", "puz", "cnf.gz"]
        ),
        (SQUARE, "m.mzn", {"format": "cnf"}, "name of a mzn file"),
        (SQUARE, "m.mzn", {"encoding": "mdd"}, "takes no encoding"),
        (SQUARE, "m.pb", {"encoding": "mdd"}, "needs a CP-SAT model"),
        (SQUARE, "m.cnf", {"best": True}, "write .wcnf"),
        (APART, "m.wcnf", {}, "only for a fill"),
        (replace(SQUARE, required=["AB"], pangram=True), "m.mzn", {}, "required or pangram"),
        (replace(SQUARE, max_shared=1), "m.cnf", {}, "max_shared"),
        (replace(SQUARE, no_shared_roots=True), "m.xml", {}, "no_shared_roots"),
        (replace(SQUARE, weigh_by_length=True), "m.wcnf", {}, "weigh_by_length"),
        (replace(APART, words=SQUARE.words), "m.cnf", {}, "hold words"),
        (replace(APART, fragments=[Fragment(["AB"])]), "m.mzn", {}, "fragments with letters"),
    ],
)
def test_what_a_file_cannot_hold_is_refused_by_name(problem, name, options, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        export(problem, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_hints_reach_the_model_and_the_answer_is_decoded(cli, tmp_path):
    problem = ["--size=5", "--across=1,4,6,7,8", "--down=1,2,3,4,5", "--symmetry=none"]
    problem += ["--length=4A=5", "--at=1=1,2"]
    assert cli("export", "layout", *problem, "-o", "m.mzn").code == 0
    if not shutil.which("minizinc"):
        pytest.skip("needs MiniZinc")
    answer = subprocess.check_output(["minizinc", "-a", "m.mzn"], cwd=tmp_path, text=True)
    decoded = cli("export", "layout", *problem, "--format", "mzn", "--decode", "-", stdin=answer)
    listed = cli("layout", *problem, "--all")
    assert (
        sorted(decoded.out.strip().split("\n\n"))
        == sorted(listed.out.strip().split("\n\n"))
        != [""]
    )
