"""The task that gives away one thing about a diagramless, and nothing else."""

from collections.abc import Iterator
from dataclasses import replace

from crossword_cp import InputError, LayoutProblem, Status, Symmetry
from crossword_cp.layout.analysis.hints import Hint
from crossword_cp.layout.analysis.reveal import reveal
from crossword_cp.layout.analysis.work import check_work
from crossword_cp.layout.problem import UNKNOWN
from crossword_cp.layout.solve import LayoutFinder
from crossword_cp.puzzle.grid import parse_slot_name
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import HintBody
from crossword_cp.web.findings import fix, undoing, worded
from crossword_cp.web.layout_tasks import problem_of, shapes_that_fit, why_none, with_corrections
from crossword_cp.web.wording import Reply, outcome, reworded


def hint(body: HintBody, run: Run) -> Iterator[Reply]:
    """Give a hint of the kind asked for, as a fix with a `tone` and a `detail`."""
    return with_corrections(body, run, _hint(body, run))


def _hint(body: HintBody, run: Run) -> Iterator[Reply]:
    has_size, kind = bool(body.height and body.width), body.kind
    if kind == "next" and not has_size:
        kind = "size"
    elif kind == "next" and not body.symmetry:
        kind = "symmetry"
    if kind in ("check", "block") and not has_size:
        raise InputError("this needs the grid's size: type it, or ask for it")
    shape: Reply = {}
    slips = None
    if kind in ("size", "symmetry") or not (has_size and body.symmetry):
        unknown: Reply = {"size": {"height": None, "width": None}, "symmetry": {"symmetry": None}}
        (found,) = shapes_that_fit(replace(body, **unknown.get(kind, {})), run, 1)
        if not found["fits"]:
            yield found
            return
        shape, slips = found["fits"][0], found.get("slips")
    if kind in ("size", "symmetry"):
        yield _about_the_shape(kind, shape) | {"slips": slips}
    else:
        told = _about_the_grid(kind, replace(body, **shape), run)
        if shape and "detail" in told:
            told["detail"] += " That is with the likeliest size and symmetry."
        yield told | {"slips": slips}


def _about_the_shape(kind: str, shape: Reply) -> Reply:
    height, width, symmetry = shape["height"], shape["width"], shape["symmetry"]
    text = f"The grid is probably {height}×{width}"
    settings = {"height": str(height), "width": str(width), "style": shape["style"]}
    if kind == "symmetry":
        name = "no" if symmetry == Symmetry.NONE else reworded(symmetry)
        text, settings = f"The grid probably has {name} symmetry", {"symmetry": symmetry}
    return _told("good", fix(text, {}, **settings), "It is the likeliest that fits the clues.")


def _about_the_grid(kind: str, body: HintBody, run: Run) -> Reply:
    problem = problem_of(body)
    if kind != "check":
        about = "{}{}".format(*parse_slot_name(body.slot)) if kind == "length" else kind
        found = reveal(LayoutFinder(problem, "auto", run), about)
        if found.summary.status == Status.SOLVED:
            return _revealed(found.hint, problem, body)
        if found.summary.status != Status.IMPOSSIBLE:
            return {"status": found.summary.status}
    return _checked(problem, body, run)


def _revealed(hint: Hint | None, problem: LayoutProblem, body: HintBody) -> Reply:
    match hint:
        case Hint("start", _, column):
            return _told("good", fix(str(hint), {}, start=column))
        case Hint("row", row, marks):
            at, known = int(row) - 1, dict(problem.known_cells())
            news = {
                (at, column): mark
                for column, mark in enumerate(marks)
                if mark != UNKNOWN and at * problem.width + column not in known
            }
            part = "part of row" if UNKNOWN in marks else "row"
            return _told("good", fix(f"{part} {row} is drawn", news))
        case Hint("cell", _, mark) if hint.cell:
            return _told("good", fix(str(hint), {hint.cell: mark}))
        case Hint("length", name, span):
            text = f"{name} has {span.replace('-', ' to ')} letters"
            item = f"{name}={span}"
            answers = body.answers if item in body.answers.split() else f"{body.answers}  {item}"
            return _told("good", fix(text, {}, answers=answers.strip()))
        case Hint("clue", name):
            return _told("good", fix(f"try {name} next"), "Its length would settle the most.")
    if len(list(problem.known_cells())) == problem.cells:
        return _told("good", fix("the grid is complete"), "This layout fits the clues.")
    if body.kind == "clue":
        return _told("good", fix("no clue is needed"), "Every entry's length is settled already.")
    return _told("open", fix("nothing more is certain"), "An answer or a length may settle more.")


def _checked(problem: LayoutProblem, body: HintBody, run: Run) -> Reply:
    """Check the solver's work. Name each mistake, but do not say what is right instead."""
    work = check_work(LayoutFinder(problem, "auto", run.aside()))
    if work.summary.status == Status.SOLVED:
        return _told("good", fix("right so far"), "Some layout agrees with all that you have.")
    if work.summary.status != Status.IMPOSSIBLE:
        return {"status": work.summary.status}
    if not work.mistakes:
        return outcome(work.summary) | why_none(problem, body, run)
    hints = [hint for mistake in work.mistakes for hint in mistake]
    named = [
        " and ".join(map(worded, mistake))
        + (" cannot all be right" if mistake[1:] else " is wrong")
        for mistake in work.mistakes
    ]
    count = "there is a mistake" if len(named) == 1 else "there are mistakes"
    detail = "; ".join(named)
    return _told("bad", fix(count), f"{detail[0].upper()}{detail[1:]}.") | {
        "wrong": [hint.cell for hint in hints if hint.cell],
        "fixes": [undoing(hint, body.answers) for hint in hints],
    }


def _told(tone: str, what: Reply, detail: str = "Every layout that fits agrees.") -> Reply:
    return what | {"status": Status.SOLVED, "tone": tone, "detail": detail}
