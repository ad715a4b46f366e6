"""What an editor likes in a grid, as the limits and the weights that the annealer reads."""

from dataclasses import dataclass, replace

from crossword_cp.construct.design import Design
from crossword_cp.construct.theme.placement import template_of
from crossword_cp.puzzle.style import DAILY_AREA

Range = tuple[int, int]

_LARGEST_MINI, _SMALLEST_WITH_USUAL_COUNTS = 5 * 5, 11 * 11
# A theme entry shorter than this is a revealer, and sets no limit to the other entries.
_SHORTEST_THAT_LIMITS = 7


@dataclass(frozen=True, kw_only=True)
class Taste:
    # A grid outside these ranges has a fault.
    entries: Range
    blocks: Range
    most_cheaters: int
    stack: tuple[int, int]
    """The rows and columns of a rectangle that must be white somewhere. It may have none."""
    # A grid over these limits draws an objection. One under a range only costs a little more.
    usual_entries: Range
    usual_blocks: Range
    most_threes: int
    longest_across: int | None
    objects_to_necks: bool = True
    long_entries: int
    long_length: int = 8
    long_ones_run_down: bool = True
    min_length: int
    checks_every_cell: bool = True
    rounds_down: bool = False

    # The cost of each feature of a pattern.
    fault: float = 30.0
    objection: float = 24.0
    unusual: float = 1.0
    block: float = 0.45
    cheater: float = 1.0
    clump: float = 1.5
    wall: float = 1.0
    neck: float = 8.0
    """A cell by which alone a part of the grid hangs."""
    three: float = 0.3
    four: float = 0.0
    rival: float = 2.5
    """An Across entry as long as a theme entry, which a solver would take for one."""
    lack_of_long: float = 2.5
    undrawn: float = 30.0
    """A block of a sketch that is removed."""
    unlisted: float = 1.0
    """Closing a run of a template's letters as an entry, where it might be part of one."""
    unstacked: float = 8.0
    """A block in the stack of a seed."""
    off_lattice: float = 0.0
    noise: float = 0.35
    """The noise in each cell's cost. Without it, most seeds would find the same best pattern."""

    # The risk that a pattern will not fill; `odds` explains mass.
    freedom: float = 0.05
    """The worth of a unit of log mass anywhere."""
    tightness: float = 0.03
    wanted_log_mass: float = 0.5
    window: int = 5
    """Each window of this side pays `tightness` times the square of the log mass that it lacks."""
    scarcity: float = 1.0
    """The cost of each unit by which the log of a slot's number of words is under `few_words`."""
    few_words: float = 2.0


def taste_for(design: Design, drawn_blocks: int) -> Taste:
    style, area = design.rules().grid_style, design.height * design.width
    scale = area / DAILY_AREA
    lengths = [len(design.entry(word).legs[0]) for word in design.theme if word not in design.down]
    limiting = [length for length in lengths if _SHORTEST_THAT_LIMITS <= length < design.width]
    most_entries = style.usual_most_entries(design.height, design.width)
    taste = Taste(
        min_length=style.min_length,
        entries=design.runs or (0, area),
        blocks=design.blocks or (0, area),
        most_cheaters=area if design.cheaters is None else design.cheaters,
        stack=design.stack or (0, 0),
        usual_entries=(most_entries - 6, most_entries),
        usual_blocks=(round(30 * scale), style.usual_most_blocks(design.height, design.width)),
        most_threes=round(22 * scale ** (0.8 if scale > 1 else 0)),
        longest_across=None if design.stack else min(limiting, default=None),
        long_entries=int(4 * scale) // 2 * 2,
    )
    if not style.checks_every_cell:
        taste = _for_a_lattice(replace(taste, rounds_down=style.rounds_down), scale)
        if any(template_of(design).lattice):
            # Every unchecked edge cell hangs by one cell, and no entry may join two of them.
            taste = replace(taste, neck=0.0, off_lattice=30.0)
    if area < _SMALLEST_WITH_USUAL_COUNTS:
        taste = replace(taste, usual_entries=(0, area), usual_blocks=(0, area))
        if style.checks_every_cell and not design.template and area > _LARGEST_MINI:
            taste = _for_a_midi(taste, design)
    elif design.is_themeless:
        taste = _for_a_themeless(taste, design, scale)
    # What is usual gives way to what the user asks for, and to what they drew.
    most_blocks = max(taste.usual_blocks[1], drawn_blocks + round(12 * scale))
    if design.entries or design.blocks:
        most_blocks = max(most_blocks, taste.blocks[0])
        return replace(taste, usual_entries=(0, area), usual_blocks=(0, most_blocks))
    return replace(taste, usual_blocks=(taste.usual_blocks[0], most_blocks))


def _for_a_midi(taste: Taste, design: Design) -> Taste:
    """The easiest small pattern is mostly three-letter entries, and every seed would find it."""
    return replace(
        taste,
        long_entries=4,
        long_length=7,
        long_ones_run_down=False,
        lack_of_long=1.5,
        # A theme makes the other patterns riskier, so it takes more to choose them.
        three=1.4 if design.theme else 0.9,
        cheater=0.5,
        noise=1.0,
    )


def _for_a_themeless(taste: Taste, design: Design, scale: float) -> Taste:
    """A themeless is judged by how open it is, so it may have only as many blocks as it needs."""
    usual_entries = design.rules().grid_style.most_entries
    entries = taste.entries[1] * usual_entries[15, 15] / usual_entries[design.height, design.width]
    # Published 15x15s have the fewest blocks at 66 to 70 entries. Under that they need cheaters.
    most_blocks = 30 + max(entries - 70, 0) + 1.4 * max(66 - entries, 0)
    taste = replace(
        taste,
        longest_across=None,
        long_ones_run_down=False,
        most_threes=round(16 * scale),
        long_entries=round(12 * scale),
    )
    if design.template or design.stack or not design.is_wide_open:
        # These, like many seeds, need more room. So each block is made dear instead.
        taste = replace(taste, block=3.0, cheater=2.0)
        most_blocks = max(most_blocks, 36)
    else:
        most_blocks += 2 if design.theme else 0
        # Every such pattern is risky. That must not make it worth breaking a rule or a limit.
        taste = replace(taste, tightness=0.015, freedom=0.1, fault=60.0, cheater=0.5, noise=0.2)
    return replace(taste, usual_blocks=(0, round(most_blocks * scale)))


def _for_a_lattice(taste: Taste, scale: float) -> Taste:
    return replace(
        taste,
        checks_every_cell=False,
        objects_to_necks=False,
        usual_entries=(round(26 * scale), taste.usual_entries[1]),
        usual_blocks=(0, taste.usual_blocks[1]),
        most_threes=4,
        longest_across=None,
        long_entries=int(8 * scale),
        long_length=9,
        long_ones_run_down=False,
        cheater=0.0,
        wall=0.3,
        clump=4.0,
        three=3.0,
        four=0.4,
        off_lattice=6.0,
        freedom=0.1,
    )
