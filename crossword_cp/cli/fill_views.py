"""What `fill` says about a fill, besides showing it."""

from collections.abc import Collection
from typing import Any

from crossword_cp.cli.terminal import plural, say
from crossword_cp.fill.analysis.differences import Change, changes
from crossword_cp.fill.problem import FillProblem, score_of
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.solvers.search import Summary

_WEAKEST_SHOWN = 3


def quality(problem: FillProblem, fill: Grid) -> dict[str, Any]:
    """Of the entries that were filled in; those that were typed are not the filler's doing."""
    entries: list[dict[str, Any]] = [
        {"slot": name, "word": word, "score": score_of(problem, word)}
        for name, word in _filled_in(problem, fill).items()
    ]
    if not entries:
        return {}
    return {
        "mean_score": round(sum(entry["score"] for entry in entries) / len(entries), 2),
        "weakest": sorted(entries, key=lambda entry: entry["score"])[:_WEAKEST_SHOWN],
    } | ({"preferred": packed(problem, fill)} if problem.preferred else {})


def packed(problem: FillProblem, fill: Grid) -> list[str]:
    return [
        word for word in _filled_in(problem, fill).values() if word in (problem.preferred or ())
    ]


def side_effects(before: Grid, after: Grid, named: Collection[str]) -> dict[str, Any]:
    others = [change for change in changes(before, after) if change.slot not in named]
    return {"changed": [change._asdict() for change in others]}


def alternatives(before: Grid, fills: list[Grid]) -> dict[str, Any]:
    return {"alternatives": [[each._asdict() for each in changes(before, f)] for f in fills]}


def say_alternatives(before: Grid, fills: list[Grid], problem: FillProblem) -> None:
    for number, fill in enumerate(fills, 1):
        scored = (f"{each} {score_of(problem, each.new):g}" for each in changes(before, fill))
        say(f"{number:2}. {', '.join(scored)}")


def remark(summary: Summary, fields: dict[str, Any]) -> str:
    remarks = []
    if (words := fields.get("preferred")) is not None:
        letters = f" of {sum(map(len, words))} letters ({', '.join(words)})" if words else ""
        remarks.append(plural(len(words), "preferred word") + letters)
    if summary.score is not None:
        bound = (
            "not proved optimal" if words is not None else f"and no fill beats {summary.bound:g}"
        )
        remarks.append(
            f"total score {summary.score:g}, {'proved optimal' if summary.optimal else bound}"
        )
    if "weakest" in fields:
        weakest = ", ".join("{slot} {word} {score:g}".format(**each) for each in fields["weakest"])
        remarks.append(f"mean score {fields['mean_score']:.1f}, weakest {weakest}")
    if fields.get("changed"):
        others = ", ".join(str(Change(**change)) for change in fields["changed"])
        remarks.append(f"this also changed {others}")
    return "; ".join(remarks)


def _filled_in(problem: FillProblem, fill: Grid) -> dict[str, str]:
    return {
        slot.name: word
        for slot in problem.grid.slots
        if EMPTY in problem.grid.entry(slot) and EMPTY not in (word := fill.entry(slot))
    }
