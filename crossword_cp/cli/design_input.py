"""The options that describe a new grid, and the words that fill it."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.fill_input import Paths, Rules, Taste
from crossword_cp.cli.options import Reading, Texts, option, repeatable
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.letters import spell


@dataclass
class Theme:
    """The theme."""

    theme: Annotated[
        Texts,
        repeatable(
            "--theme",
            "WORD",
            "An Across entry to place, in this order. POL[ICE] has a rebus, HOT(DOG) circles, "
            "and WATER{F}ALL turns Down at its F.",
        ),
    ] = None
    theme_down: Annotated[Texts, repeatable("--theme-down", "WORD", "A Down entry.")] = None
    pin: Annotated[
        Texts,
        repeatable(
            "--pin",
            "WORD=ROW[,COL]",
            "Where a theme entry starts, counted from 1; ? leaves the row open.",
        ),
    ] = None
    any_order: Annotated[bool, option("--any-order", "Let the theme come in another order.")] = (
        False
    )

    pool: Annotated[
        str | None,
        option(
            "--pool FILE",
            "Choose from these entries the set that pairs and fills best. --theme stays last.",
        ),
    ] = None
    pick: Annotated[int | None, option("--pick N", "How many to take from --pool. Default: 4.")] = (
        None
    )

    def choice(self, reading: Reading) -> dict[str, Any]:
        """Read the pool, and give the keywords of `generate` that are about it."""
        pool = None if self.pool is None else cw.read_pool(self.pool, charset=reading["charset"])
        return {"pool": pool, "pick": self.pick}

    def keywords(self) -> dict[str, Any]:
        """Give the keywords of a `Design`."""
        across, down = self.theme or [], self.theme_down or []
        if both := {*map(spell, across)} & {*map(spell, down)}:
            raise cw.InputError(f"{min(both)} is given with both --theme and --theme-down")
        pins = dict(map(_pin, self.pin or ()))
        return {"theme": across + down, "down": down, "pins": pins, "any_order": self.any_order}


@dataclass(kw_only=True)
class DesignOptions:
    """The grid."""

    theme: Theme
    size: Annotated[
        str | None,
        option("--size ROWSxCOLS|N", "As 15 or 15x16. Default: 15, or the template's."),
    ] = None
    symmetry: Annotated[
        str | None,
        option("--symmetry NAME", f"{options.SYMMETRIES}. Default: rotational."),
    ] = None
    style: options.Style = None
    entries: Annotated[
        str | None,
        option(
            "--entries N|N-M",
            "How many entries. With at most 72 in a 15x15, the theme's are seeds, in stacks.",
        ),
    ] = None
    blocks: Annotated[str | None, option("--blocks N|N-M", "How many blocks.")] = None
    stack: Annotated[
        str | None,
        option(
            "--stack NxLENGTH",
            "Stack N Across entries of at least this length, as in 3x15.",
        ),
    ] = None
    cheaters: Annotated[
        int | None, option("--cheaters N", "The most blocks that add no entry.")
    ] = None
    template: Annotated[
        str | None,
        option(
            "--template GRID",
            "Keep its letters, blocks and paths, and each + cell white; design the rest.",
        ),
    ] = None
    diagramless: Annotated[
        bool,
        option(
            "--diagramless",
            "Give its clue numbers only one layout; -o saves it as a diagramless, with hints.",
        ),
    ] = False
    paths: Paths
    reading: Reading

    def load(self) -> tuple[cw.Design, cw.Puzzle | None]:
        """Give the design, and the puzzle that is its template."""
        drawn = cw.read_puzzle(self.template, **self.reading) if self.template else None
        size = (drawn.grid.height, drawn.grid.width) if drawn else (None, None)
        height, width = options.parse_size(self.size) if self.size else size
        keywords = options.given(
            height=height,
            width=width,
            symmetry=self.symmetry,
            style=self.style,
            diagramless=self.diagramless,
            entries=self.entries and options.parse_range(self.entries, "--entries"),
            blocks=self.blocks and options.parse_range(self.blocks, "--blocks"),
            stack=None if self.stack is None else _stack(self.stack),
            cheaters=self.cheaters,
            template=drawn and drawn.grid,
            keep_accents=self.reading["keep_accents"],
            language=self.reading["language"],
        )
        design = cw.Design(**keywords, **self.theme.keywords())
        if self.paths == Paths():
            return design, drawn
        drawn = drawn or cw.Puzzle(cw.Grid([EMPTY * design.width] * design.height))
        drawn, rules = self.paths.added_to(drawn, self.reading, is_template=True)
        patterns = {name: rule.pattern for name, rule in rules.items() if rule.pattern}
        return replace(design, template=drawn.grid, path_patterns=patterns), drawn


@dataclass(kw_only=True)
class Filling:
    """The fill."""

    fill: Annotated[
        bool, option("--fill", "Design blocks and fill together. Any word option implies it.")
    ] = False
    words: options.Words = None
    min_score: options.MinScore = None
    taste: Taste
    rules: Rules

    def load(self, reading: Reading, needs_words: bool) -> dict[str, Any]:
        """Read the words, and give the keywords of `generate` that are about the fill."""
        for ban in self.rules.ban or ():
            if "=" in ban:
                raise cw.InputError(f"--ban {ban} names a slot, and a new grid has none yet")
        has_rules = self.rules != Rules() or self.min_score is not None
        if not (needs_words or self.fill or self.words or has_rules):
            return {}
        return {
            "words": cw.read_words(*self.words or (), **reading),
            "min_score": self.min_score,
            **self.taste.keywords(reading),
            **self.rules.keywords(reading),
        }


def _stack(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not found:
        raise cw.InputError(f"--stack is written NxLENGTH, as in 3x15, not {text!r}")
    return int(found[1]), int(found[2])


def _pin(text: str) -> tuple[str, tuple[int | None, int | None]]:
    found = re.fullmatch(r"(.+)=\s*(\d{1,9}|\?)\s*(?:,\s*(\d{1,9}|\?)\s*)?", text)
    if not found:
        raise cw.InputError(f"--pin is written WORD=ROW or WORD=ROW,COLUMN, not {text!r}")
    row, column = (int(part) - 1 if part and part != "?" else None for part in found.groups()[1:])
    return found[1], (row, column)
