"""What the designer tells the user: where a grid gave way, and why there is none."""

from collections import Counter
from collections.abc import Iterator

from crossword_cp.construct.design import DesignProblem
from crossword_cp.construct.designed import DesignedGrid
from crossword_cp.construct.designer import Designer
from crossword_cp.construct.theme.groups import symmetric_groups
from crossword_cp.construct.theme.placement import template_changes
from crossword_cp.errors import Message, Parameter
from crossword_cp.fill.tabulate import Tabulator
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.words import parts
from crossword_cp.solvers.run import Run

_CROSSINGS_NAMED = 3


def about(designed: DesignedGrid, designer: Designer, run: Run) -> Iterator[str]:
    """Say where a grid departs from what was asked for, or from what is usual."""
    design, placement = designer.problem.design, designed.proposal.placement
    yield from template_changes(design, designer.patterns.template, designed.pattern)
    order = [spot.word for spot in sorted(placement.spots) if spot.is_ordered]
    if not design.any_order and order != [word for word in design.theme if word in order]:
        cause = "to suit the pins" if design.pins else "so that entries lie opposite their mirrors"
        yield f"{cause}, the order is {', '.join(order)}"
    symmetric = symmetric_groups(design)
    if design.theme and not symmetric:
        both = " and ".join(f"{word} ({len(design.entry(word).cells)})" for word in design.theme)
        yield f"{both} differ in length, so they do not mirror each other"
    elif not placement.is_from(symmetric):
        yield "no grid has the whole theme in symmetric places, so some of it lies elsewhere"
    if designed.proposal.assessment.excesses:
        remark = f"this grid has {'; '.join(_excesses(designed, designer))}"
        if run.timeout is None and designer.may_do_better:
            remark = Message(remark, "; give ", Parameter("timeout"), " to search for that long")
        yield remark
    for seed in designer.patterns.placer.unstacked(placement):
        yield f"this grid has {seed} outside a stack"
    for word, times in Counter(design.theme).items():
        if times > 1:
            yield f"{word} is in the theme {times} times"


def _excesses(designed: DesignedGrid, designer: Designer) -> list[str]:
    taste, grid, theme = designer.patterns.taste, designed.pattern, designer.problem.design.theme
    counts = {
        "entries": (len(grid.runs), taste.usual_entries[1]),
        "blocks": (designed.blocks, taste.usual_blocks[1]),
        "three-letter entries": (designed.threes, taste.most_threes),
    }
    found = [f"{n} {name}, over the usual {most}" for name, (n, most) in counts.items() if n > most]
    others = [s for s in grid.slots if s.direction == "A" and grid.entry(s) not in theme]
    if taste.longest_across and any(len(s.cells) > taste.longest_across for s in others):
        found.append("an Across entry longer than a theme entry")
    return found or ["a part that hangs by one cell"]


def impossible_at_sight(problem: DesignProblem) -> str | None:
    """Give a proof that needs no search: no word is usable, or none has a letter of the theme."""
    design, floor = problem.design, problem.lowest_score
    if problem.words is None:
        return None
    if design.template:
        return _path_without_words(problem, design.template)
    tables = [*parts(problem.words)[1].values()]
    preferred = [*parts(problem.extra_words)[1].values()] if problem.extra_words else []
    needs_a_word = not design.theme or (not design.is_lattice and len(design.theme) < design.height)
    if floor is not None and needs_a_word and not preferred:
        best = max((table.scores[0] for table in tables if table), default=floor)
        if best < floor:
            cause = f" {floor:g}; the best scores {best:g}"
            return Message("no word reaches ", Parameter("min_score"), cause)
    if not (design.down or design.turning or design.is_lattice):
        for word in design.theme:
            for letter in word:
                if not any(letter in table.text for table in tables + preferred):
                    return f"no listed word has a {letter}, so nothing can cross {word} there"
    return None


def _path_without_words(problem: DesignProblem, template: Grid) -> str | None:
    """Name a path that no word fits, whatever the blocks are."""
    if not template.paths:
        return None
    tabulator = Tabulator(problem.fill_of(template))
    paths = [space for space in tabulator.spaces if space.name.endswith("P")]
    for slot in tabulator.tables(only=paths).entries:
        if not slot.allowed:
            return f"no word fits {slot.label}, which has {len(slot.pattern)} letters"
    return None


def what_failed(designer: Designer) -> str | None:
    """Say what is known of a search that stopped without a grid."""
    design, reasons = designer.problem.design, []
    crossings = [
        " with ".join(design.entry(word).pointing_at(at) for word, at in letters)
        for letters, _ in designer.failed_crossings.most_common(_CROSSINGS_NAMED)
    ]
    if crossings:
        reasons.append(f"the crossings that failed most are {'; '.join(crossings)}")
    if not designer.has_legal_pattern and (design.stack or design.cheaters is not None):
        reasons.append("no pattern was found with the shape that was asked for")
    elif not designer.has_legal_pattern and (design.entries or design.blocks):
        reasons.append("no pattern was found with those numbers of entries and blocks")
    elif not designer.has_legal_pattern and not crossings:
        reasons.append("no legal pattern of blocks was found")
    return "; ".join(reasons) or None


def why_impossible(designer: Designer) -> str:
    """Name every condition that the proof rests on."""
    problem, design, conditions = designer.problem, designer.problem.design, []
    if reason := impossible_at_sight(problem):
        return reason
    if design.symmetry != "none":
        conditions.append(f"{design.symmetry} symmetry")
    for noun, span in (("entries", design.entries), ("blocks", design.blocks)):
        if span:
            least, most = span
            conditions.append(f"{least} {noun}" if least == most else f"{least}-{most} {noun}")
    if design.stack:
        conditions.append("a stack of {} entries of {} letters or more".format(*design.stack))
    if design.cheaters is not None:
        conditions.append(f"at most {design.cheaters} cheater{'' if design.cheaters == 1 else 's'}")
    if design.pins:
        conditions.append(f"this theme, with {' and '.join(design.pins)} as pinned")
    elif design.theme:
        is_ordered = not design.any_order and len(design.theme) > len(design.down) + 1
        conditions.append("this theme in this order" if is_ordered else "this theme")
    if design.anywhere:
        conditions.append(f"room for {' and '.join(design.anywhere)}")
    if design.template:
        conditions.append("these cells and paths" if design.template.paths else "this template")
    if designer.has_legal_pattern:
        rules = " by the editor's rules" if problem.no_shared_roots or problem.screen else ""
        rules = " by these rules" if problem.has_own_rules else rules
        conditions.append(f"a fill from these words{rules}")
    has = " and ".join(conditions) or "all that is asked"
    return f"no legal {design.height}x{design.width} grid has {has}"
