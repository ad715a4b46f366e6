"""The options that describe a diagramless, which `layout` and `export` share."""

import os
import re
import warnings
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Annotated, Any

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.options import (
    Reading,
    Texts,
    argument,
    option,
    parse_range,
    repeatable,
    spelt,
    split_assignment,
)
from crossword_cp.errors import InputError, note
from crossword_cp.puzzle.grid import Cell, require_size
from crossword_cp.puzzle.partial import enumerated_length, spell_answer

At = Annotated[Texts, repeatable("--at", "17=ROW,COL", "A number's cell, counted from 1.")]


@dataclass
class Known:
    """What you know so far."""

    start: options.Start = None
    entries: Annotated[
        str | None, option("--entries N|N-M", "How many entries, Across and Down together.")
    ] = None
    blocks: Annotated[str | None, option("--blocks N|N-M", "How many blocks.")] = None
    length: Annotated[
        Texts, repeatable("--length", "1A=5", "An entry's length, or a range as 1A=5-7.")
    ] = None
    answer: Annotated[
        Texts,
        repeatable(
            "--answer", "1A=WORD", "An answer, in which ? is an unknown letter and * any number."
        ),
    ] = None
    at: At = None
    drawn: Annotated[
        str | None, option("--drawn FILE", "The top rows so far: # block, . white, ? unknown.")
    ] = None
    fragment: Annotated[
        Texts,
        repeatable(
            "--fragment",
            "[17=]FILE",
            "A piece drawn in the same way, whose position is unknown; 17= gives the number of "
            "its first white cell.",
        ),
    ] = None

    def pieces(self) -> list[tuple[str, int | None]]:
        """Each fragment's file and number."""
        numbered = [(text, re.fullmatch(r"(\d{1,9})=(.+)", text)) for text in self.fragment or ()]
        return [(found[2], int(found[1])) if found else (text, None) for text, found in numbered]

    def keywords(self, reading: Reading) -> dict[str, Any]:
        return {
            "start": self.start,
            "entries": None if self.entries is None else parse_range(self.entries, "--entries"),
            "blocks": None if self.blocks is None else parse_range(self.blocks, "--blocks"),
            "positions": dict(map(_position, self.at or ())),
            "drawn": cw.read_drawn(self.drawn, **reading) if self.drawn else (),
            "fragments": [cw.Fragment(cw.read_drawn(f, **reading), n) for f, n in self.pieces()],
        }

    def of_entries(self) -> tuple[dict[str, tuple[int, int]], dict[str, str]]:
        """The ranges of lengths and the answers. Either option may give word lengths, as 4,7."""
        spans, typed = {}, {}
        for text in self.length or ():
            name, span = split_assignment(text, "--length", "1A=5 or 1A=5-7", r"[\d\s,–-]+")
            span = str(enumerated_length(span) or span)
            spans[name] = parse_range(span.replace("–", "-"), "a --length")
        for text in self.answer or ():
            name, word = split_assignment(text, "--answer", "1A=WORD")
            if length := enumerated_length(word):
                spans[name] = length, length
            else:
                typed[name] = word
        return spans, typed

    def added_to(self, numbering: cw.Numbering | None, reading: Reading) -> cw.Numbering | None:
        if not numbering:
            if self.length or self.answer or self.at:
                raise InputError("--length, --answer and --at need clue numbers")
            return None
        spans, typed = self.of_entries()
        if from_clues := len(numbering.length_bounds().keys() - spans.keys() - typed.keys()):
            note(f"using the lengths or answers that the clues give for {from_clues} entries")
        numbering = numbering.with_known(spans, {})
        spell = partial(spelt, reading=reading)
        answers = {
            name: spell_answer(word, numbering.lengths.get(name), spell)
            for name, word in {**numbering.answers, **typed}.items()
        }
        return numbering.with_known({}, answers)


@dataclass
class WholePuzzle:
    """A layout together with a fill."""

    words: Annotated[Texts, option("--words -w FILE", "Fill each layout from these lists.")] = None
    min_score: options.MinScore = None
    allow_repeats: options.AllowRepeats = False


@dataclass(kw_only=True)
class LayoutOptions:
    """The clues and the grid's shape."""

    clues: Annotated[
        str | None, argument("CLUES", "The Across and Down lists, or a puzzle file. - reads stdin.")
    ] = None
    across: options.Across = None
    down: options.Down = None
    size: Annotated[
        str | None,
        option(
            "--size ROWSxCOLS|N",
            "As 15 or 15x16, or a range to search, as 13-17 or 15-17x9-17. Default: the size in "
            "the puzzle file, else the squares from 3 to 25.",
        ),
    ] = None
    symmetry: Annotated[
        str | None,
        option(
            "--symmetry NAME",
            f"{options.SYMMETRIES}. Default: rotational. any counts under each; with no --size, it "
            "finds the likeliest sizes and symmetries.",
        ),
    ] = None
    style: options.Style = None
    allow_blank_edges: options.AllowBlankEdges = False
    min_length: options.MinLength = None
    known: Known
    reading: Reading

    @property
    def files(self) -> list[str | None]:
        return [self.clues, self.known.drawn, *(path for path, _ in self.known.pieces())]

    def load(
        self, whole: WholePuzzle | None = None, numbering: cw.Numbering | None = None
    ) -> cw.LayoutFamily:
        """`numbering` stands in for clue numbers that were not given."""
        options.require_one_stdin(*self.files)
        known = options.given(allow_blank_edges=self.allow_blank_edges, min_length=self.min_length)
        known |= self.known.keywords(self.reading)
        sizes = _parse_sizes(self.size) if self.size else []
        family = cw.LayoutFamily(None, sizes, symmetry=self.symmetry, style=self.style, known=known)
        try:
            listed, stored_size = read_numbers(self.clues, self.across, self.down, self.reading)
        except cw.NumberingError as error:
            error.add_known(*self.known.of_entries())
            raise Misread(error, family) from None
        if whole:
            known |= {"min_score": whole.min_score, "allow_repeats": whole.allow_repeats}
            known["words"] = cw.read_words(*whole.words, **self.reading) if whole.words else None
        return replace(
            family,
            numbering=self.known.added_to(listed or numbering, self.reading),
            sizes=sizes or ([stored_size] if stored_size else []),
            known=known,
        )

    def clue_sheet(self) -> "cw.ClueSheet | None":
        """The title and the clues that an output file keeps. A pipe cannot be read again."""
        if self.clues in (None, "-") or not os.path.isfile(self.clues):
            return None
        # Reading the numbers has already made every note on this file.
        with warnings.catch_warnings(action="ignore", category=cw.InputWarning):
            return cw.read_clue_sheet(self.clues, self.reading["charset"])


def read_numbers(
    clues: str | None, across: str | None, down: str | None, reading: Reading
) -> tuple[cw.Numbering | None, tuple[int, int] | None]:
    """The clue numbers, and the grid's size if their file has it."""
    if clues is not None:
        if across is not None or down is not None:
            raise InputError("give either a clue file or --across and --down, not both")
        return cw.read_diagramless(clues, reading["charset"], reading["language"])
    if across is not None and down is not None:
        return cw.parse_numbers(across, down, reading["language"]), None
    if across is not None or down is not None:
        raise InputError("--across and --down go together; one of them is missing")
    return None, None


class Misread(InputError):
    """Clue numbers that no grid can have, with what else was said of the puzzle."""

    def __init__(self, error: "cw.NumberingError", family: cw.LayoutFamily) -> None:
        super().__init__(error.message)
        self.error, self.family = error, family


def _parse_sizes(text: str) -> list[tuple[int, int]]:
    spans = [
        parse_range(side, "--size", "N or ROWSxCOLS")
        for side in re.split("[xX×*]", text, maxsplit=1)
    ]
    require_size(spans[0][1], spans[-1][1])
    sides = [range(low, high + 1) for low, high in spans]
    if len(sides) == 1:
        return [(side, side) for side in sides[0]]
    return list(product(sides[0], sides[1]))


def _position(text: str) -> tuple[int, Cell]:
    found = re.fullmatch(r"\s*(\d{1,9})\s*=\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", text)
    if not found:
        raise InputError(f"--at is written NUMBER=ROW,COLUMN, as in 17=3,1, not {text!r}")
    return int(found[1]), (int(found[2]) - 1, int(found[3]) - 1)
