"""The options that describe a fill, which `fill`, `explain` and `candidates` share."""

import inspect
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Annotated, Any

from typer import Option

from crossword_cp.cli import options
from crossword_cp.cli.inputs import Reading, require_one_stdin, spelt
from crossword_cp.cli.options import parse_range, split_assignment
from crossword_cp.errors import InputError, note
from crossword_cp.fill.encodings import ENCODINGS
from crossword_cp.fill.problem import FillProblem, SlotRule, slot_name
from crossword_cp.formats.puzzles.read import read_grid, read_puzzle
from crossword_cp.formats.words.read import read_words
from crossword_cp.native import is_compiled
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import EMPTY, Grid
from crossword_cp.puzzle.words import MAX_WORD_LENGTH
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
LengthMinScore = Annotated[
    Texts,
    _repeatable(
        "--length-min-score",
        "3-4=N",
        "A minimum score of their own for lengths such as 3, 3-4 or 8+.",
    ),
]
Screen = Annotated[
    bool, Option("--screen", help="Leave out slurs and obscenities, inside phrases too.")
]


@dataclass(eq=False, repr=False)
class FillOptions:
    grid: options.GridFile
    words: options.Words = None
    min_score: options.MinScore = None
    allow_repeats: options.AllowRepeats = False
    keep_accents: options.KeepAccents = False
    language: options.Language = None
    charset: options.Charset = None
    dot_is_block: options.DotIsBlock = False
    given: Annotated[
        str | None,
        Option(
            "--given",
            metavar="FILE",
            help="A grid whose letters are locked, such as the theme. .ipuz and .xd keep locks.",
        ),
    ] = None
    clear: Annotated[
        bool, Option("--clear", help="Erase unlocked letters first; with --slots, only theirs.")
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
        Texts,
        _repeatable(
            "--pattern",
            "1A=PATTERN",
            "Hold a slot to a pattern such as ?[AO]*S, or to a regular expression.",
        ),
    ] = None
    slot_words: Annotated[
        Texts,
        _repeatable(
            "--slot-words",
            "1A=FILE",
            "Give a slot a list of its own. Minimum scores are read in that list; --best and the "
            "mean take a word's score from --words, and from this list only if it is not there.",
        ),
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
    length_min_score: LengthMinScore = None

    @property
    def reading(self) -> Reading:
        return Reading(keep_accents=self.keep_accents, language=self.language, charset=self.charset)

    def load(self, locked_only: bool = False) -> tuple[Puzzle, FillProblem]:
        """With `locked_only`, the problem's grid has none of the puzzle's other letters."""
        require_one_stdin(self.grid, self.given, *self.words or ())
        puzzle = read_puzzle(self.grid, dot_is_block=self.dot_is_block, **self.reading)
        if self.given is not None:
            puzzle = _locking(puzzle, read_grid(self.given, **self.reading))
        grid, slots = self._part(puzzle)
        return puzzle, FillProblem(
            puzzle.cleared_grid() if locked_only else grid,
            read_words(*self.words or (), **self.reading),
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
            min_score_by_length=floors_by_length(self.length_min_score),
        )

    def _word(self, text: str) -> str:
        return spelt(text, self.reading) or text

    def _part(self, puzzle: Puzzle) -> tuple[Grid, list[str] | None]:
        grid, chosen = puzzle.grid, None
        if self.slots is not None:
            listed = re.split(r"\s*,\s*|(?<=[A-Za-z])\s+", self.slots.strip(" ,"))
            chosen = [slot_name(grid, name) for name in listed]
        if self.clear:
            cells = {c for slot in grid.slots if slot.name in (chosen or ()) for c in slot.cells}
            erased = {cell: EMPTY for cell in cells - puzzle.given if len(grid[cell]) == 1}
            grid = puzzle.cleared_grid() if chosen is None else grid.with_cells(erased)
        if self.region is not None:
            from crossword_cp.fill.analysis.shape import open_region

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
                rule["words"] = read_words(*rule["words"], **self.reading)
        return {name: SlotRule(**rule) for name, rule in rules.items()}


def floors_by_length(texts: Texts) -> dict[int, float]:
    floors: dict[int, float] = {}
    for text in texts or ():
        if not (found := re.fullmatch(r"\s*(\d[\d\s-]*?)(\+?)\s*=\s*(-?\d+\.?\d*)\s*", text)):
            raise InputError(f"--length-min-score is written as in 3-4=60 or 8+=70, not {text!r}")
        least, most = parse_range(found[1], "--length-min-score")
        for length in range(least, min(MAX_WORD_LENGTH if found[2] else most, MAX_WORD_LENGTH) + 1):
            if floors.setdefault(length, float(found[3])) != float(found[3]):
                raise InputError(f"--length-min-score is given twice for length {length}")
    return floors


def _locking(puzzle: Puzzle, locked: Grid) -> Puzzle:
    """These locks take the place of any that the file had."""
    from crossword_cp.fill.analysis.differences import with_locks

    cells = {cell for cell in locked.white_cells() if locked[cell] != EMPTY}
    return replace(puzzle, grid=with_locks(puzzle.grid, locked), given=cells)


def with_fill_options(command: Callable[..., None]) -> Callable[..., None]:
    """Declare the fields of `FillOptions` in place of the command's first parameter."""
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
