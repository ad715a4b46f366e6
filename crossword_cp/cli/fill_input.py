"""The options that describe a fill, which `fill`, `explain` and `candidates` share."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Annotated, Any

from typer import Option

from crossword_cp.cli import options
from crossword_cp.cli.inputs import require_one_stdin
from crossword_cp.cli.options import split_assignment
from crossword_cp.errors import InputError, note
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem, SlotRule, slot_name
from crossword_cp.formats.puzzles.read import read_puzzle
from crossword_cp.formats.words.read import read_words
from crossword_cp.native import is_compiled
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.letters import spell
from crossword_cp.solvers.encoding import names

FillEncoding = Annotated[str, Option("--encoding", metavar="NAME", help=names(ENCODINGS))]
Texts = list[str] | None


def _repeatable(flag: str, metavar: str, text: str) -> Any:
    return Option(flag, metavar=metavar, help=f"{text} Repeatable.")


NoSharedRoots = Annotated[
    bool,
    Option(
        "--no-shared-roots",
        help="No two entries share an English root, as SPA and SPAS or SALE and ONSALE do.",
    ),
]
AllowRoot = Annotated[
    Texts, _repeatable("--allow-root", "WORD", "Let entries share this word's root.")
]
Screen = Annotated[
    bool, Option("--screen", help="Leave out slurs and obscenities, inside phrases too.")
]


@dataclass(frozen=True)
class FillOptions:
    grid: options.GridFile
    words: options.Words = None
    min_score: options.MinScore = None
    allow_repeats: options.AllowRepeats = False
    keep_accents: options.KeepAccents = False
    dot_is_block: options.DotIsBlock = False
    clear: Annotated[
        bool, Option("--clear", help="Erase the letters first; with --slots, only theirs.")
    ] = False
    slots: Annotated[
        str | None,
        Option("--slots", metavar="1A,5D", help="Fill only these; those crossing stay fillable."),
    ] = None
    region: Annotated[
        str | None,
        Option("--region", metavar="1A", help="Fill only the open region around this slot."),
    ] = None
    ban: Annotated[
        Texts, _repeatable("--ban", "WORD|1A=WORD", "Keep a word out of the grid, or one slot.")
    ] = None
    pattern: Annotated[
        Texts, _repeatable("--pattern", "1A=PATTERN", "Hold a slot to a pattern such as ?[AO]*S.")
    ] = None
    slot_words: Annotated[
        Texts, _repeatable("--slot-words", "1A=FILE", "Give a slot a word list of its own.")
    ] = None
    slot_min_score: Annotated[
        Texts, _repeatable("--slot-min-score", "1A=N", "Give a slot a minimum score of its own.")
    ] = None
    require: Annotated[
        Texts, _repeatable("--require", "WORD", "A word that must be an entry somewhere.")
    ] = None
    pangram: Annotated[bool, Option("--pangram", help="Use every letter.")] = False
    max_shared: Annotated[
        int | None,
        Option("--max-shared", metavar="N", help="No two entries share over N letters in a row."),
    ] = None
    no_shared_roots: NoSharedRoots = False
    allow_root: AllowRoot = None
    screen: Screen = False

    def load(self) -> tuple[Puzzle, FillProblem]:
        require_one_stdin(self.grid, *self.words or ())
        accents = self.keep_accents
        puzzle = read_puzzle(self.grid, dot_is_block=self.dot_is_block, keep_accents=accents)
        grid, slots = self._part(puzzle)
        return puzzle, FillProblem(
            grid,
            read_words(*self.words or (), keep_accents=accents),
            min_score=self.min_score,
            allow_repeats=self.allow_repeats,
            slots=slots,
            banned=[self._word(text) for text in self.ban or () if "=" not in text],
            rules=self._rules(),
            required=list(map(self._word, self.require or ())),
            pangram=self.pangram,
            max_shared=self.max_shared,
            no_shared_roots=self.no_shared_roots,
            allowed_roots=list(map(self._word, self.allow_root or ())),
            screen=self.screen,
        )

    def _word(self, text: str) -> str:
        return spell(text, self.keep_accents) or text

    def _part(self, puzzle: Puzzle) -> tuple[Grid, list[str] | None]:
        grid, chosen = puzzle.grid, None
        if self.slots is not None:
            listed = re.split(r"\s*,\s*|(?<=[A-Za-z])\s+", self.slots.strip(" ,"))
            chosen = [slot_name(grid, name) for name in listed]
        if self.clear:
            cells = {c for slot in grid.slots if slot.name in (chosen or ()) for c in slot.cells}
            erased = {cell: EMPTY for cell in cells if len(grid[cell]) == 1}
            grid = puzzle.cleared_grid() if chosen is None else grid.with_cells(erased)
        if self.region is not None:
            from crossword_cp.fill.analysis.review import open_region

            (slot,) = [slot for slot in grid.slots if slot.name == slot_name(grid, self.region)]
            chosen = [*(chosen or ()), *(each.name for each in open_region(grid, slot))]
        return grid, chosen

    def _rules(self) -> dict[str, SlotRule]:
        rules: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for text in (text for text in self.ban or () if "=" in text):
            name, word = split_assignment(text, "--ban", "1A=WORD")
            rules[name].setdefault("banned", []).append(self._word(word))
        for text in self.slot_words or ():
            name, path = split_assignment(text, "--slot-words", "1A=FILE")
            rules[name].setdefault("words", []).append(path)
        for key, texts, flag, example, form, read in (
            ("pattern", self.pattern, "--pattern", "1A=?[AO]*S", ".+", str),
            ("min_score", self.slot_min_score, "--slot-min-score", "1A=60", r"-?\d+\.?\d*", float),
        ):
            for text in texts or ():
                name, value = split_assignment(text, flag, example, form)
                if key in rules[name]:
                    raise InputError(f"{flag} is given twice for {name}")
                rules[name][key] = read(value)
        for rule in rules.values():
            if "words" in rule:
                rule["words"] = read_words(*rule["words"], keep_accents=self.keep_accents)
        return {name: SlotRule(**rule) for name, rule in rules.items()}


def with_fill_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of `FillOptions` in place of the command's first parameter."""
    shared = inspect.signature(FillOptions).parameters.values()
    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*shared, *own)]

    @wraps(command)
    def expanded(**given: Any) -> None:
        if given["encoding"] == "auto" and not is_compiled():
            note("this install was made without a C compiler, so it fills through CP-SAT")
        command(FillOptions(**{f.name: given.pop(f.name) for f in fields(FillOptions)}), **given)

    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in parameters}
    return expanded
