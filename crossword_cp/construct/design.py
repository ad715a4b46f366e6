"""What the user asks of a new grid."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial

from crossword_cp.errors import InputError, Parameter, note
from crossword_cp.fill.problem import FillProblem
from crossword_cp.layout.checker import layout_faults
from crossword_cp.layout.problem import LayoutProblem
from crossword_cp.puzzle.enumeration import enumerations
from crossword_cp.puzzle.grid import Grid
from crossword_cp.puzzle.letters import is_letter, spell
from crossword_cp.puzzle.style import AMERICAN, style_named
from crossword_cp.puzzle.symmetry import Symmetry
from crossword_cp.puzzle.words import WordList

Pin = tuple[int | None, int | None]
"""The row and the column of an entry's first letter, from 0. None leaves one of them open."""

# A daily with at most 72 of the usual 78 entries is a themeless.
_THEMELESS = 72 / 78
# What a phrase is written with, and a crossword is expected to leave out.
_PUNCTUATION = re.compile(r"""[\s\-‐-―'‘’ʻʼ"“”«»,:;!¡¿/]|(?<!\.)\.(?!\.)|(?<!\?)\?["”!]?$""")


@dataclass(frozen=True)
class Design:
    """What a generated grid must be like. Ranges include both ends."""

    height: int = 15
    width: int = 15
    _: KW_ONLY
    symmetry: Symmetry | str = Symmetry.ROTATIONAL
    entries: tuple[int, int] | None = None
    blocks: tuple[int, int] | None = None
    theme: Sequence[str] = ()
    """Entries to place, in their order."""
    template: Grid | None = None
    """Letters and blocks to keep where they are."""
    down: Collection[str] = ()
    """The theme entries that run Down."""
    pins: Mapping[str, Pin] = field(default_factory=dict, hash=False)
    any_order: bool = False
    """Whether the theme entries may come in another order."""
    style: str = AMERICAN.name
    keep_accents: bool = True
    language: str | None = None
    """With `keep_accents`, how the theme is spelt: as in `read_words`."""
    enumerations: Mapping[str, str] = field(default_factory=dict, hash=False, compare=False)
    """Such as (4,7) for each theme entry that was typed as several words."""

    def __post_init__(self) -> None:
        shortest = self.rules().min_length
        for name, span in (("entries", self.entries), ("blocks", self.blocks)):
            if span and not 0 <= span[0] <= span[1]:
                raise InputError(Parameter(name), f" {span[0]}-{span[1]} is not a rising range")
        if min(self.height, self.width) < shortest:
            raise InputError(f"a grid needs at least {shortest} cells a side")
        size = self.height, self.width
        if self.template and (self.template.height, self.template.width) != size:
            raise InputError(f"the template is not {self.height}x{self.width}")
        if isinstance(self.theme, str) or isinstance(self.down, str):
            raise InputError("a theme is a list of entries")
        for word in self.theme:
            note_dropped(word)
        spelt = partial(spell, keep_accents=self.keep_accents, language=self.language)
        typed = {**enumerations(self.theme, spelt), **self.enumerations}
        object.__setattr__(self, "enumerations", typed)
        if (theme := list(map(spelt, self.theme))) != list(self.theme):
            object.__setattr__(self, "theme", tuple(theme))
        object.__setattr__(self, "down", tuple(map(spelt, self.down)))
        object.__setattr__(self, "pins", {spelt(word): pin for word, pin in self.pins.items()})
        for word in {*self.down, *self.pins}.difference(theme):
            raise InputError(f"{word} is pinned or runs Down, but is not in the theme")
        for word in theme:
            room = self.height if word in self.down else self.width
            if not word:
                raise InputError("a theme entry has no letters")
            if not shortest <= len(word) <= room:
                cause = f"the theme entry {word} needs from {shortest} to {room} letters"
                raise InputError(cause, ", or a larger grid" if len(word) > room else "")

    def rules(self) -> LayoutProblem:
        return LayoutProblem(self.height, self.width, symmetry=self.symmetry, style=self.style)

    def allows(self, pattern: Grid) -> bool:
        """Whether the blocks are legal, and give the numbers of entries and blocks asked for."""
        blocks = self.height * self.width - len(pattern.white_cells())
        counts = (len(pattern.slots), self.entries), (blocks, self.blocks)
        is_within = all(span[0] <= count <= span[1] for count, span in counts if span)
        return is_within and not layout_faults(self.rules(), pattern)

    @property
    def is_lattice(self) -> bool:
        return not style_named(self.style).checks_every_cell

    @property
    def is_themeless(self) -> bool:
        """Whether so few entries are asked for that the theme's are seeds, which go in stacks."""
        usual = style_named(self.style).most_entries.get((self.height, self.width))
        if not self.entries or not usual or self.is_lattice:
            return False
        return self.entries[1] <= round(_THEMELESS * usual)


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

    def fill_of(self, pattern: Grid, banned: Collection[str] = ()) -> FillProblem:
        """Give the problem of filling one pattern. Every field but `design` is one of its own."""
        rules = {name: value for name, value in vars(self).items() if name != "design"}
        return FillProblem(pattern, banned=banned, **rules)


def note_dropped(typed: str) -> None:
    """Say so if a theme entry has signs that may have been meant as cells."""
    signs = dict.fromkeys(x for x in _PUNCTUATION.sub("", typed) if not is_letter(x))
    if signs:
        note(
            f"dropped {' '.join(signs)} from the theme entry {typed}, which takes one cell for "
            "each letter; spell it out, or type a rebus such as [ICE] in a ",
            Parameter("template"),
        )
