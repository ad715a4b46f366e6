"""What the designer tells the user: where a grid gave way, and why there is none."""

from collections import Counter
from collections.abc import Iterator

from crossword_cp.construct.designer import Designer
from crossword_cp.construct.filling import Brief, Made
from crossword_cp.construct.theme.template import note_changes
from crossword_cp.errors import note
from crossword_cp.puzzle.grid import BLOCK
from crossword_cp.puzzle.words import parts

_CROSSINGS_NAMED = 3


def note_compromises(designer: Designer, made: Made) -> None:
    design, spots = designer.brief.design, sorted(made.candidate.placement.spots)
    note_changes(design, designer.patterns.drawing, made.pattern)
    order = [spot.word for spot in spots if not spot.is_down]
    if not design.any_order and order != [word for word in design.theme if word in order]:
        note(f"so that entries lie opposite their mirrors, the order is {', '.join(order)}")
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
    """A proof that needs no search: a theme letter that only a listed word could cross."""
    design = brief.design
    lists = [words for words in (brief.words, brief.preferred) if words is not None]
    is_checked = design.rules().grid_style.checks_every_cell
    if not lists or design.down or design.template or not is_checked:
        return None
    alphabet = "".join(parts(words)[0] for words in lists)
    return next(
        (
            f"no listed word has a {letter}, so nothing can cross {word} there"
            for word in design.theme
            for letter in word
            if letter not in alphabet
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
    return "; ".join(reasons) or None


def why_impossible(designer: Designer) -> str:
    def counted(span: tuple[int, int] | None, noun: str) -> str:
        return f"{'-'.join(map(str, dict.fromkeys(span)))} {noun}" if span else ""

    design = designer.brief.design
    conditions = [
        f"{design.symmetry} symmetry" if design.symmetry != "none" else "",
        counted(design.entries, "entries"),
        counted(design.blocks, "blocks"),
        "this theme" if design.theme else "",
        "this template" if design.template else "",
        "a fill from these words" if designer.has_legal_pattern else "",
    ]
    has = " and ".join(filter(None, conditions)) or "all that is asked"
    return f"no legal {design.height}x{design.width} grid has {has}"
