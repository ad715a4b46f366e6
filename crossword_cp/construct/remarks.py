"""What the designer tells the user: where a grid gave way, and why there is none."""

import math
from collections import Counter
from collections.abc import Iterator

from crossword_cp.construct.designer import Designer
from crossword_cp.construct.filling import Brief, Made
from crossword_cp.construct.theme.groups import lie_unpaired
from crossword_cp.construct.theme.template import note_changes
from crossword_cp.errors import Message, Parameter, note
from crossword_cp.puzzle.grid import BLOCK
from crossword_cp.puzzle.words import parts

_CROSSINGS_NAMED = 3


def note_compromises(designer: Designer, made: Made) -> None:
    design, spots = designer.brief.design, sorted(made.candidate.placement.spots)
    note_changes(design, designer.patterns.drawing, made.pattern)
    order = [spot.word for spot in spots if not spot.is_down]
    if not design.any_order and order != [word for word in design.theme if word in order]:
        note(f"so that entries lie opposite their mirrors, the order is {', '.join(order)}")
    if lie_unpaired(design):
        both = " and ".join(f"{word} ({len(word)})" for word in design.theme)
        note(f"{both} differ in length, so they do not mirror each other")
    if objections := list(_objections(designer, made)):
        note(f"no better grid was found than one with {'; '.join(objections)}")
    for word, times in Counter(design.theme).items():
        if times > 1:
            note(f"{word} is in the theme {times} times")


def _objections(designer: Designer, made: Made) -> Iterator[str]:
    taste, grid, theme = designer.patterns.taste, made.pattern, designer.brief.design.theme
    counts = {
        "entries": (len(grid.slots), taste.usual_entries[1]),
        "blocks": (str(grid).count(BLOCK), taste.usual_blocks[1]),
        "three-letter entries": (sum(len(s.cells) == 3 for s in grid.slots), taste.most_threes),
    }
    found = [f"{n} {name}, over the usual {most}" for name, (n, most) in counts.items() if n > most]
    others = [s for s in grid.slots if s.direction == "A" and grid.entry(s) not in theme]
    if taste.longest_across and any(len(s.cells) > taste.longest_across for s in others):
        found.append("an Across entry longer than a theme entry")
    if made.candidate.verdict.objections:
        yield from found or ["a part that hangs by one cell"]
    for seed in designer.patterns.placer.unstacked(made.candidate.placement):
        yield f"{seed} outside a stack"


def uncrossable(brief: Brief) -> str | None:
    """A proof that needs no search: no word is usable, or none has one of the theme's letters."""
    design = brief.design
    is_checked = design.rules().grid_style.checks_every_cell
    if brief.words is None or design.template:
        return None
    floor = -math.inf if brief.min_score is None else brief.min_score
    tables = [*parts(brief.words)[1].values()]
    preferred = [*parts(brief.preferred)[1].values()] if brief.preferred else []
    has_open_row = not design.theme or (is_checked and len(design.theme) < design.height)
    best = max((table.scores[0] for table in tables if table), default=floor)
    if best < floor and has_open_row and not preferred:
        return Message(
            "no word reaches ", Parameter("min_score"), f" {floor:g}; the best scores {best:g}"
        )
    if design.down or not is_checked:
        return None
    return next(
        (
            f"no listed word has a {letter}, so nothing can cross {word} there"
            for word in design.theme
            for letter in word
            if not any(letter in table.text for table in tables + preferred)
        ),
        None,
    )


def trouble(designer: Designer) -> str | None:
    design = designer.brief.design
    crossings = [
        " with ".join(f"{word[:at]}[{word[at]}]{word[at + 1 :]}" for word, at in letters)
        for letters, _ in designer.failed_crossings.most_common(_CROSSINGS_NAMED)
    ]
    reasons = [f"the crossings that failed most are {'; '.join(crossings)}"] * bool(crossings)
    if not designer.has_legal_pattern and (design.entries or design.blocks):
        reasons.append("no pattern had those numbers of entries and blocks")
    elif not designer.has_legal_pattern and not crossings:
        reasons.append("no legal pattern of blocks was found")
    return "; ".join(reasons) or None


def why_impossible(designer: Designer) -> str:
    def counted(span: tuple[int, int] | None, noun: str) -> str:
        return f"{'-'.join(map(str, dict.fromkeys(span)))} {noun}" if span else ""

    design = designer.brief.design
    pinned = " and ".join(design.pins)
    conditions = [
        f"{design.symmetry} symmetry" if design.symmetry != "none" else "",
        counted(design.entries, "entries"),
        counted(design.blocks, "blocks"),
        "this theme" + f", with {pinned} as pinned" * bool(pinned) if design.theme else "",
        "this template" if design.template else "",
        "a fill from these words" if designer.has_legal_pattern else "",
    ]
    has = " and ".join(filter(None, conditions)) or "all that is asked"
    return f"no legal {design.height}x{design.width} grid has {has}"
