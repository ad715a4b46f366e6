"""The tasks of the Diagramless tab."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import wraps
from itertools import product

import crossword_cp as cw
from crossword_cp.puzzle.grid import MAX_SIDE
from crossword_cp.web.bodies import CluesBody, Limits
from crossword_cp.web.clue_box import answers_renamed, answers_without, corrected, numbering_of
from crossword_cp.web.wording import Reply, explained, fix, outcome, reworded, setting_fix, worded

_Task = Callable[[CluesBody, Limits], Iterator[Reply]]
_UNKNOWN = "?"


def _offering_corrections(task: _Task) -> _Task:
    """Make a task offer fixes, and not fail, if the clue numbers have a gap or are out of order."""

    @wraps(task)
    def offering(body: CluesBody, limits: Limits) -> Iterator[Reply]:
        try:
            yield from task(body, limits)
        except cw.NumberingError as error:
            yield {"reason": str(error)}
            why = cw.corrections(error, _shapes_of(body), **limits())
            yield explained(why, _fixes(why.remedies, body))

    return offering


@_offering_corrections
def layouts(body: CluesBody, limits: Limits) -> Iterator[Reply]:
    """Give the count, each cell's odds and some layouts. If counting is slow, layouts go first."""
    family = _family_of(body)
    for gallery in cw.browse(family, body.first, **limits()):
        shown = [{"cells": each.grid.cells, "choices": _places(each)} for each in gallery.layouts]
        page = {"first": str(gallery.first), "layouts": shown, "odds": gallery.odds}
        if not gallery.summary:
            yield page
        elif gallery.summary.status == cw.Status.IMPOSSIBLE:
            yield {"reason": outcome(gallery.summary)["reason"]}
            yield _why_none(family, gallery.summary, body, limits)
        else:
            yield page | outcome(gallery.summary)


@_offering_corrections
def fits(body: CluesBody, limits: Limits) -> Iterator[Reply]:
    """Find the sizes, symmetries and styles that the clues fit, likeliest first."""
    # The marks may be wrong, so they must not sway the guess.
    family = _family_of(replace(body, drawn=[]))
    found = cw.guess(family, **limits())
    shapes = [
        {"height": each.height, "width": each.width, "symmetry": each.symmetry, "style": each.style}
        for each in dict.fromkeys(family.loosened(fit.problem) for fit in found.fits)
    ]
    if found.corrections and _marks_of(body):
        # A correction is offered only if it works with the marks too.
        found = replace(found, corrections=cw.guess(_family_of(body), **limits()).corrections)
    if found.summary.status == cw.Status.IMPOSSIBLE and not found.corrections:
        yield _why_none(_family_of(body), found.summary, body, limits)
        return
    slips = _fixes(found.corrections, body)
    yield outcome(found.summary) | {"fits": shapes, "slips" if shapes else "fixes": slips}


@_offering_corrections
def hint(body: CluesBody, limits: Limits) -> Iterator[Reply]:
    """Give away one thing, as a fix with a `tone` and a `detail`."""
    if body.kind == "size":
        body = replace(body, height=None, width=None, drawn=[])
    family, has_size = _family_of(body), body.height and body.width
    if body.kind in ("check", "block") and not has_size:
        raise cw.InputError("this needs the grid's size: type it, or ask for it")
    if body.kind == "check":
        yield _checked(family, body, limits)
        return
    found = cw.hint(family, body.slot if body.kind == "length" else body.kind, **limits())
    slips = _fixes(found.corrections, body)
    if found.summary.status == cw.Status.SOLVED:
        told = _revealed(found.hint, found.assumed or family.likeliest, body)
        if found.assumed and not (found.hint and found.hint.kind in ("size", "symmetry")):
            told["detail"] += " That is with the likeliest size and symmetry."
        yield told | {"slips": slips}
    elif found.summary.status == cw.Status.IMPOSSIBLE and has_size:
        yield _checked(family, body, limits)
    else:
        yield outcome(found.summary) | {"fixes": slips}


def _places(layout: cw.Replay) -> list[int] | None:
    """Give the cells that were choices by their places in reading order."""
    if layout.choices is None:
        return None
    return sorted(row * layout.grid.width + column for row, column in layout.choices)


def _shapes_of(body: CluesBody) -> cw.LayoutFamily:
    """Read all of the form but its clues."""
    heights, widths = ([n] if n else range(2, MAX_SIDE + 1) for n in (body.height, body.width))
    return cw.LayoutFamily(
        sizes=list(product(heights, widths)) if body.height or body.width else [],
        symmetry=body.symmetry or "any",
        style=None if body.style == "any" else body.style,
        known={
            "start": body.start,
            "allow_blank_edges": body.allow_blank_edges,
            "drawn": _marks_of(body),
        },
    )


def _marks_of(body: CluesBody) -> list[str]:
    """Give the drawn rows, or none if nothing is marked: even blank rows rule out other sizes."""
    return body.drawn if "".join(body.drawn).strip(_UNKNOWN) else []


def _family_of(body: CluesBody) -> cw.LayoutFamily:
    return replace(_shapes_of(body), numbering=numbering_of(body.clues, body.answers))


def _revealed(hint: cw.Hint | None, problem: cw.LayoutProblem, body: CluesBody) -> Reply:
    likeliest = "It is the likeliest that fits the clues."
    match hint:
        case cw.Hint("size"):
            height, width = str(problem.height), str(problem.width)
            text = f"The grid is probably {height}×{width}"
            return _told(fix(text, height=height, width=width, style=problem.style), likeliest)
        case cw.Hint("symmetry", _, symmetry):
            name = "no" if symmetry == cw.Symmetry.NONE else reworded(cw.Symmetry(symmetry))
            text = f"The grid probably has {name} symmetry"
            return _told(fix(text, symmetry=symmetry), likeliest)
        case cw.Hint("start", _, column):
            return _told(fix(str(hint), start=column))
        case cw.Hint("row", row, marks):
            at, known = int(row) - 1, dict(problem.known_cells())
            news = {
                (at, column): mark
                for column, mark in enumerate(marks)
                if mark != _UNKNOWN and at * problem.width + column not in known
            }
            part = "part of row" if _UNKNOWN in marks else "row"
            return _told(fix(f"{part} {row} is drawn", news))
        case cw.Hint("cell", _, mark) if hint.cell:
            return _told(fix(str(hint), {hint.cell: mark}))
        case cw.Hint("length", name, span):
            text = f"{name} has {span.replace('-', ' to ')} letters"
            item = f"{name}={span}"
            answers = body.answers if item in body.answers.split() else f"{body.answers}  {item}"
            return _told(fix(text, answers=answers.strip()))
        case cw.Hint("clue", name):
            return _told(fix(f"try {name} next"), "Its length would settle the most.")
    if len(list(problem.known_cells())) == problem.cells:
        return _told(fix("the grid is complete"), "This layout fits the clues.")
    if body.kind == "clue":
        return _told(fix("no clue is needed"), "Every entry's length is settled already.")
    return _told(fix("nothing more is certain"), "An answer or a length may settle more.", "open")


def _checked(family: cw.LayoutFamily, body: CluesBody, limits: Limits) -> Reply:
    """Check the solver's work. Name each mistake, but do not say what is right instead."""
    work = cw.mistakes(family, **limits())
    if work.summary.status == cw.Status.SOLVED:
        return _told(fix("right so far"), "Some layout agrees with all that you have.")
    if not work.mistakes:
        return _why_none(family, work.summary, body, limits)
    hints = [hint for mistake in work.mistakes for hint in mistake]
    detail = "; ".join(
        " and ".join(map(worded, mistake))
        + (" cannot all be right" if mistake[1:] else " is wrong")
        for mistake in work.mistakes
    )
    count = "there is a mistake" if len(work.mistakes) == 1 else "there are mistakes"
    return _told(fix(count), f"{detail[0].upper()}{detail[1:]}.", "bad") | {
        "wrong": [hint.cell for hint in hints if hint.cell],
        "fixes": [_undoing(hint, body.answers) for hint in hints],
    }


def _told(what: Reply, detail: str = "Every layout that fits agrees.", tone: str = "good") -> Reply:
    return what | {"status": cw.Status.SOLVED, "tone": tone, "detail": detail}


def _why_none(family: cw.LayoutFamily, after: cw.Summary, body: CluesBody, limits: Limits) -> Reply:
    why = cw.explain(family, after=after, **limits())
    return explained(why, _fixes(why.remedies, body))


def _fixes(remedies: Sequence[cw.Remedy], body: CluesBody) -> list[Reply]:
    fixes = []
    for remedy in remedies:
        if isinstance(remedy, cw.DropHint):
            fixes.append(_undoing(remedy.hint, body.answers))
        elif isinstance(remedy, cw.CorrectNumber):
            clues = corrected(body.clues, remedy)
            edits = {"clues": clues, "answers": answers_renamed(body.answers, remedy)}
            fixes.append(fix(str(remedy), {}, **edits) if clues else fix(str(remedy)))
        else:
            fixes.append(setting_fix(remedy))
    return fixes


def _undoing(hint: cw.Hint, answers: str) -> Reply:
    """Make the fix that takes back something that the solver has marked or typed."""
    match hint:
        case cw.Hint("row", row, marks):
            cells = [(int(row) - 1, at) for at, mark in enumerate(marks) if mark != _UNKNOWN]
            return fix(f"clear {worded(hint)}", dict.fromkeys(cells, _UNKNOWN))
        case cw.Hint("cell") if hint.cell:
            return fix(f"clear {worded(hint)}", {hint.cell: _UNKNOWN})
        case cw.Hint("start"):
            return fix("forget the column of square 1", start="")
    if (kept := answers_without(answers, hint)) is not None:
        return fix(f"drop {worded(hint)}", answers=kept)
    return fix(f"take {worded(hint)} out of the clues")
