"""What the user asks of a new grid."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import product
from typing import Any

from crossword_cp.construct.theme.entry import ThemeEntry, note_dropped, parse_entry
from crossword_cp.errors import InputError, Parameter
from crossword_cp.fill.editing import count_cheaters
from crossword_cp.fill.problem import FillProblem, SlotRule, pattern_test
from crossword_cp.fill.styled import in_style
from crossword_cp.fill.tabulate import spaces
from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.grid import EMPTY, Cell, Grid
from crossword_cp.puzzle.letters import Spelling
from crossword_cp.puzzle.style import AMERICAN, GridStyle, style_named
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.puzzle.words import WordList

Pin = tuple[int | None, int | None]
"""The row and the column of an entry's first letter, from 0. None leaves one of them open."""

# A daily with at most 72 of the usual 78 entries is a themeless.
_THEMELESS = 72 / 78
_FEW_SEEDS = 2
# Few patterns happen to have a slot for a word this long, so the blocks are designed round it.
_SHORTEST_PLACED = 8
_AS_IN_THE_STYLE: Any = None
_LONGEST_GROWN_SIDE, _MOST_LETTERS_IN_A_GROWN_LINE = 21, 31


def longest_line(grid: Grid) -> int:
    """Count the letters that the longest row or column would hold, with each rebus spelt out."""
    return max(len("".join(line)) for line in (*grid.cells, *zip(*grid.cells, strict=True)))


@dataclass(frozen=True)
class Design:
    """What a generated grid must be like. Ranges include both ends."""

    height: int = _AS_IN_THE_STYLE
    width: int = _AS_IN_THE_STYLE
    """Each is 15 by default, or 13 in the Romanian style."""
    _: KW_ONLY
    symmetry: Symmetry | str = _AS_IN_THE_STYLE
    """By default a half turn, or none in the Romanian style."""
    entries: tuple[int, int] | None = None
    blocks: tuple[int, int] | None = None
    stack: tuple[int, int] | None = None
    """The rows and columns of a rectangle with no block. (3, 15) asks for a triple stack."""
    cheaters: int | None = None
    """The most blocks that may add no entry."""
    theme: Sequence[str] = ()
    """Entries to place, in their order.

    `POL[ICE]` has a rebus, `HOT(DOG)` has circles, and `WATER{F}ALL` turns a corner at its F.
    """
    template: Grid | None = None
    """Letters, blocks and paths to keep where they are. Cells typed as `+` stay white."""
    path_patterns: Mapping[str, str] = field(default_factory=dict, hash=False)
    """For some of the template's paths, such as `1P`, a pattern as in a `SlotRule`."""
    down: Collection[str] = ()
    """The theme entries that run Down."""
    pins: Mapping[str, Pin] = field(default_factory=dict, hash=False)
    any_order: bool = False
    """Whether the theme entries may come in another order."""
    anywhere: Sequence[str] = field(default=(), repr=False)
    """Further entries to place, Across or Down. A `DesignProblem` sets these."""
    style: str = AMERICAN.name
    diagramless: bool = False
    """Whether its clue numbers must have one layout, given its size, symmetry and first square."""
    keep_accents: bool = True
    language: str | None = None
    """With `keep_accents`, how the theme is spelt: as in `read_words`."""
    enumerations: Mapping[str, str] = field(default_factory=dict, hash=False, compare=False)
    """Such as (4,7) for each theme entry that was typed as several words."""
    marked: Mapping[str, ThemeEntry] = field(default_factory=dict, hash=False, repr=False)
    """The theme entries that were typed with any brackets. `theme` keeps only letters."""

    def __post_init__(self) -> None:
        self._take_defaults()
        shortest = self.rules().min_length
        for name, span in (("entries", self.entries), ("blocks", self.blocks)):
            if span and not 0 <= span[0] <= span[1]:
                raise InputError(Parameter(name), f" {span[0]}-{span[1]} is not a rising range")
        if min(self.height, self.width) < shortest:
            raise InputError(f"a grid needs at least {shortest} cells a side")
        if self.diagramless and not self.grid_style.checks_every_cell:
            raise InputError(
                "a diagramless can be designed only in the american ", Parameter("style")
            )
        self._check_stack_and_cheaters()
        size = self.height, self.width
        if self.template and (self.template.height, self.template.width) != size:
            raise InputError(f"the template is not {self.height}x{self.width}")
        if isinstance(self.theme, str) or isinstance(self.down, str):
            raise InputError("a theme is a list of entries")
        self._spell_theme()
        for word in {*self.down, *self.pins}.difference(self.theme):
            raise InputError(f"{word} is pinned or runs Down, but is not in the theme")
        for word in self.theme:
            self._check_room_for(word)
        self._check_paths()
        if self.is_grown:
            self._check_growth()

    def _check_growth(self) -> None:
        refusal = f"a {self.style} grid cannot be designed"
        if self.theme:
            advice = "; give its words as ", Parameter("required"), ", or type them in a template"
            raise InputError(f"{refusal} round a ", Parameter("theme"), *advice)
        if template := self.template:
            template.require_ordinary(f"designing a {self.style} grid")
            if template.bars_right or template.bars_below:
                raise InputError(f"{refusal} with bars")
            if longest_line(template) > _MOST_LETTERS_IN_A_GROWN_LINE:
                most = _MOST_LETTERS_IN_A_GROWN_LINE
                raise InputError(f"{refusal} with more than {most} letters in a row or a column")
        if max(self.height, self.width) > _LONGEST_GROWN_SIDE:
            raise InputError(f"{refusal} with more than {_LONGEST_GROWN_SIDE} cells a side")
        for name in ("entries", "cheaters"):
            if getattr(self, name) is not None:
                raise InputError(f"{refusal} with ", Parameter(name))

    def _check_room_for(self, word: str) -> None:
        if not word:
            raise InputError("a theme entry has no letters")
        entry, shortest = self.entry(word), self.rules().min_length
        rooms = (self.height, self.width) if word in self.down else (self.width, self.height)
        parts = (" as far as its corner", " from its corner on") if entry.turns else ("",)
        for leg, room, part in zip(entry.legs, rooms, parts, strict=False):
            if not shortest <= len(leg) <= room:
                unit = "letters" if len(entry.cells) == len(word) else "cells"
                cause = f"the theme entry {word} needs from {shortest} to {room} {unit}{part}"
                raise InputError(cause, ", or a larger grid" if len(leg) > room else "")

    def _check_paths(self) -> None:
        template = self.template or Grid([EMPTY])
        paths = {
            slot.name: template.entry(slot) for slot in template.slots if slot.direction == "P"
        }
        for name in self.path_patterns:
            if EMPTY not in paths.get(name, ""):
                raise InputError(f"there is a pattern for {name}, which is not an unfilled path")
        for word in set(self.turning).intersection(paths.values()):
            raise InputError(f"{word} is a path of the template, so leave it out of the theme")
        if self.diagramless:
            template.require_ordinary("a diagramless")
            if self.turning:
                raise InputError("a diagramless cannot take a theme entry that turns")

    def _take_defaults(self) -> None:
        style = self.grid_style
        height, width = style.size or (15, 15)
        for name, default in {"height": height, "width": width, "symmetry": style.symmetry}.items():
            if getattr(self, name) is None:
                object.__setattr__(self, name, default)

    def _check_stack_and_cheaters(self) -> None:
        if self.cheaters is not None and self.cheaters < 0:
            raise InputError(Parameter("cheaters"), f" must be 0 or more, not {self.cheaters}")
        if not self.stack:
            return
        if not self.grid_style.checks_every_cell:
            raise InputError(Parameter("stack"), " needs the american ", Parameter("style"))
        (rows, length), shortest = self.stack, self.rules().min_length
        if not (2 <= rows <= self.height and shortest <= length <= self.width):
            limits = f"2 to {self.height} entries of {shortest} to {self.width} letters"
            raise InputError(Parameter("stack"), f" takes {limits}, not {rows} of {length}")

    def _spell_theme(self) -> None:
        """Reduce each typed entry to its letters, and keep aside what else it said."""
        for typed in self.theme:
            note_dropped(typed)
        entries = [self.parse(typed) for typed in self.theme]
        marked = {entry.word: entry for entry in entries if entry.is_marked}
        for entry in entries:
            other = marked.get(entry.word, entry)
            if entry._replace(enumeration="") != other._replace(enumeration=""):
                raise InputError(f"{entry.word} is in the theme twice, with different brackets")
        enumerations = {entry.word: entry.enumeration for entry in entries if entry.enumeration}
        object.__setattr__(self, "marked", {**self.marked, **marked})
        object.__setattr__(self, "enumerations", {**enumerations, **self.enumerations})
        if (theme := [entry.word for entry in entries]) != list(self.theme):
            object.__setattr__(self, "theme", tuple(theme))
        object.__setattr__(self, "down", tuple(self.parse(typed).word for typed in self.down))
        pins = {self.parse(typed).word: pin for typed, pin in self.pins.items()}
        object.__setattr__(self, "pins", pins)

    def parse(self, typed: str) -> ThemeEntry:
        """Read a theme entry in this design's spelling."""
        return parse_entry(typed, Spelling(self.keep_accents, self.language))

    def entry(self, word: str) -> ThemeEntry:
        """Give the cells and the circles of one of the theme's words."""
        return self.marked.get(word) or ThemeEntry(tuple(word))

    def rules(self) -> LayoutProblem:
        """Give the rules that the blocks must keep."""
        size, blocks = (self.height, self.width), None
        if self.grid_style.limits_blocks:
            blocks = self.blocks
        return LayoutProblem(*size, symmetry=self.symmetry, style=self.style, blocks=blocks)

    def allows(self, pattern: Grid) -> bool:
        """Whether the blocks are legal, and give the numbers and the stack that were asked for."""
        if self.cheaters is not None and count_cheaters(pattern) > self.cheaters:
            return False
        if self.stack and not any(map(set(pattern.white_cells()).issuperset, self.stack_places())):
            return False
        blocks = self.height * self.width - len(pattern.white_cells())
        counts = (len(pattern.slots), self.entries), (blocks, self.blocks)
        is_within = all(span[0] <= count <= span[1] for count, span in counts if span)
        return is_within and not layout_faults(self.rules(), pattern)

    def stack_places(self) -> Iterator[list[Cell]]:
        """Yield the cells of each place where the stack might lie."""
        if self.stack:
            rows, length = self.stack
            for top, left in product(range(self.height - rows + 1), range(self.width - length + 1)):
                yield list(product(range(top, top + rows), range(left, left + length)))

    @property
    def turning(self) -> list[str]:
        """The theme entries that turn a corner."""
        return [word for word in self.theme if self.entry(word).turns]

    @property
    def runs(self) -> tuple[int, int] | None:
        """How many runs give the `entries`. A path is an entry, but a replaced run is not."""
        if not self.entries:
            return None
        surplus = len(self.turning)
        if self.template:
            surplus += len(self.template.replaced) - len(self.template.paths)
        return max(self.entries[0] + surplus, 0), max(self.entries[1] + surplus, 0)

    @property
    def grid_style(self) -> GridStyle:
        return style_named(self.style)

    @property
    def is_grown(self) -> bool:
        """Whether its runs may be of any length, so that blocks are best chosen word by word."""
        return not (self.grid_style.checks_every_cell or self.is_lattice)

    @property
    def is_lattice(self) -> bool:
        return self.grid_style.is_lattice

    @property
    def is_themeless(self) -> bool:
        """Whether so few entries are asked for that the theme's are seeds, which go in stacks."""
        usual = self.grid_style.most_entries.get((self.height, self.width))
        if not self.entries or not usual or self.is_lattice:
            return False
        return self.entries[1] <= round(_THEMELESS * usual)

    @property
    def is_wide_open(self) -> bool:
        """Whether its shape, more than any theme, makes fills rare, so each needs a long search."""
        if self.is_themeless:
            return len(self.theme) <= _FEW_SEEDS
        return self.stack is not None and not self.theme


@dataclass(frozen=True)
class DesignProblem:
    """A design, and the rules of its fill. With no words, the grid is left empty."""

    design: Design
    words: WordList | None = None
    min_score: float | None = None
    no_shared_roots: bool | None = None
    screen: bool | None = None
    allowed_roots: Collection[str] = ()
    preferred: WordList | None = None
    _: KW_ONLY
    banned: Collection[str] = ()
    required: Collection[str] = ()
    pangram: bool = False
    max_shared: int | None = None
    min_score_by_length: Mapping[int, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.words is None:
            if self.has_own_rules:
                raise InputError("rules for the fill need ", Parameter("words"))
            return
        if self.pangram and self.design.is_grown:
            refusal = f"a {self.design.style} grid cannot be designed with "
            raise InputError(refusal, Parameter("pangram"))
        self._check_words()

    def _check_words(self) -> None:
        """Spell and check the banned and required words, and have the long ones placed."""
        # A fill problem checks the rules, and spells their words.
        checked = FillProblem(Grid([EMPTY]), **self._fill_rules())
        object.__setattr__(self, "banned", checked.banned)
        object.__setattr__(self, "required", checked.required)
        design = self.design
        if both := [word for word in design.theme if word in self.banned]:
            raise InputError(f"{both[0]} is both banned and in the theme")
        shortest, longest = design.rules().min_length, max(design.height, design.width)
        rows = design.template.cells if design.template else ()
        lines = [*rows, *(entry.cells for entry in design.marked.values())]
        may_hold_a_rebus = any(len(text) > 1 for line in lines for text in line)
        path_lengths = set(map(len, design.template.paths if design.template else ()))
        # The others need no run of their own.
        in_runs = [
            word
            for word in self.required
            if len(word) not in path_lengths and word not in design.turning
        ]
        for word in in_runs:
            if len(word) < shortest or (len(word) > longest and not may_hold_a_rebus):
                cause = f"the required word {word} needs from {shortest} to {longest} letters"
                raise InputError(cause)
        typed = " ".join(map("".join, [*rows, *zip(*rows, strict=True)]))
        anywhere = tuple(
            word
            for word in in_runs
            if len(word) >= _SHORTEST_PLACED and word not in design.theme and word not in typed
        )
        # Placing a word gives each letter a cell, which would rule out grids with it over a rebus.
        anywhere = () if may_hold_a_rebus else anywhere
        if anywhere != design.anywhere:
            object.__setattr__(self, "design", replace(design, anywhere=anywhere))

    @property
    def has_own_rules(self) -> bool:
        """Whether the user has set any rule beyond the minimum score and the editor's."""
        has_lists = self.banned or self.required or self.min_score_by_length
        has_others = self.pangram or self.design.path_patterns or self.max_shared is not None
        return bool(has_lists or has_others)

    @property
    def lowest_score(self) -> float | None:
        """The score under which a word may stand in no slot, whatever its length."""
        if self.min_score is None:
            return None
        return min([self.min_score, *self.min_score_by_length.values()])

    @property
    def extra_words(self) -> WordList | None:
        """The words that may be entries although they are unlisted, or score too little."""
        if not self.required:
            return self.preferred
        return WordList([*self.required, *(self.preferred or ())], keep_accents=True)

    def fill_of(self, pattern: Grid, banned: Collection[str] = ()) -> FillProblem:
        """Give the problem of filling one pattern, with these further words banned."""
        rules = self._fill_rules()
        rules["banned"] = [*self.banned, *(word for word in banned if word not in self.required)]
        rules["rules"] = {
            slot.name: SlotRule(pattern=self.design.path_patterns[slot.name])
            for slot in pattern.slots
            if slot.name in self.design.path_patterns and EMPTY in pattern.entry(slot)
        }
        return in_style(FillProblem(pattern, **rules), self.design.grid_style)

    def has_mismatched_path(self, pattern: Grid) -> bool:
        """Whether the theme's letters fill a whole path with a word that breaks its pattern."""
        for space in spaces(pattern) if self.design.path_patterns else ():
            if space.name in self.design.path_patterns and EMPTY not in space.pattern:
                rule = SlotRule(pattern=self.design.path_patterns[space.name])
                if not pattern_test(self.fill_of(pattern), rule)(space.pattern):
                    return True
        return False

    def _fill_rules(self) -> dict[str, Any]:
        """Every field but `design` is a keyword of a `FillProblem`."""
        return {name: value for name, value in vars(self).items() if name != "design"}
