"""The options that describe a fill, which `fill`, `explain`, `candidates` and `export` share."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.options import (
    Reading,
    Texts,
    option,
    parse_range,
    repeatable,
    spelt,
    split_assignment,
)
from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import short_slot_name
from crossword_cp.puzzle.words import MAX_WORD_LENGTH

AllowRoot = Annotated[
    Texts, repeatable("--allow-root", "WORD", "Let entries share this word's root.")
]
LengthMinScore = Annotated[
    Texts,
    repeatable(
        "--length-min-score",
        "3-4=N",
        "A minimum score of their own for lengths such as 3, 3-4 or 8+.",
    ),
]


@dataclass
class Taste:
    """What an editor would send back.

    A search for one fill avoids it where it can. These make that a rule, or turn it off.
    """

    screen: Annotated[
        bool | None,
        option(
            "--screen/--no-screen",
            "Never use slurs and obscenities, or use them freely. Default: one fill avoids them.",
        ),
    ] = None
    no_shared_roots: Annotated[
        bool | None,
        option(
            "--no-shared-roots/--allow-shared-roots",
            "Forbid or allow entries with one English root, such as SPA and SPAS. "
            "Default: one fill avoids them.",
        ),
    ] = None
    allow_root: AllowRoot = None

    def keywords(self, reading: Reading) -> dict[str, Any]:
        allowed = [spelt(word, reading) or word for word in self.allow_root or ()]
        return {
            "screen": self.screen,
            "no_shared_roots": self.no_shared_roots,
            "allowed_roots": allowed,
        }


@dataclass
class Rules:
    """Rules of your own."""

    ban: Annotated[
        Texts, repeatable("--ban", "WORD|1A=WORD", "Keep a word out of the grid, or one slot.")
    ] = None
    require: Annotated[
        Texts, repeatable("--require", "WORD", "A word that must be an entry somewhere.")
    ] = None
    pangram: Annotated[bool, option("--pangram", "Use every letter.")] = False
    max_shared: Annotated[
        int | None,
        option("--max-shared N", "No two entries share over N letters in a row."),
    ] = None
    length_min_score: LengthMinScore = None

    def keywords(self, reading: Reading) -> dict[str, Any]:
        return {
            "banned": [spelt(word, reading) or word for word in self.ban or () if "=" not in word],
            "required": [spelt(word, reading) or word for word in self.require or ()],
            "pangram": self.pangram,
            "max_shared": self.max_shared,
            "min_score_by_length": floors_by_length(self.length_min_score),
        }


@dataclass
class SlotRules:
    """Rules for one slot."""

    pattern: Annotated[
        Texts,
        repeatable(
            "--pattern",
            "1A=PATTERN",
            "Hold a slot to a pattern such as ?[AO]*S, or to a regular expression.",
        ),
    ] = None
    slot_words: Annotated[
        Texts,
        repeatable(
            "--slot-words",
            "1A=FILE",
            "Give a slot a list of its own. Minimum scores are read in that list; --best and the "
            "mean take a word's score from --words, and from this list only if it is not there.",
        ),
    ] = None
    slot_min_score: Annotated[
        Texts, repeatable("--slot-min-score", "1A=N", "Give a slot a minimum score of its own.")
    ] = None

    def lists(self) -> list[tuple[str, str]]:
        """Each slot that has a list of its own, with that list's file."""
        return [split_assignment(text, "--slot-words", "1A=FILE") for text in self.slot_words or ()]

    def load(self, bans: Texts, reading: Reading) -> dict[str, cw.SlotRule]:
        rules: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for text in (text for text in bans or () if "=" in text):
            name, word = split_assignment(text, "--ban", "1A=WORD")
            rules[name].setdefault("banned", []).append(spelt(word, reading) or word)
        for key, texts, flag, example, form, read in (
            ("pattern", self.pattern, "--pattern", "1A=?[AO]*S", ".+", str),
            ("min_score", self.slot_min_score, "--slot-min-score", "1A=60", r"-?\d+\.?\d*", float),
        ):
            for text in texts or ():
                name, value = split_assignment(text, flag, example, form)
                if key in rules[name]:
                    raise InputError(f"{flag} is given twice for {name}")
                rules[name][key] = read(value)
        for name in dict(self.lists()):
            paths = [path for slot, path in self.lists() if slot == name]
            rules[name]["words"] = cw.read_words(*paths, **reading)
        return {name: cw.SlotRule(**rule) for name, rule in rules.items()}


@dataclass
class Paths:
    """Slots along other paths.

    They are named 1P, 2P and so on: the file's own, then each --path, then each --replacing-path.
    """

    path: Annotated[
        Texts,
        repeatable(
            "--path",
            "1,1:2,2:3,3[=WORD]",
            "Add a slot through these cells, by row and column; 1,1-3,3 is a straight line. "
            "After = comes its word or a pattern.",
        ),
    ] = None
    replacing_path: Annotated[
        Texts,
        repeatable(
            "--replacing-path",
            "1,1-1,4-3,4[=WORD]",
            "As --path, in place of the runs that it follows from end to end: "
            "for an entry that turns, jumps a block or reads backwards.",
        ),
    ] = None

    def added_to(
        self, puzzle: cw.Puzzle, reading: Reading, is_template: bool = False
    ) -> tuple[cw.Puzzle, dict[str, cw.SlotRule]]:
        """The puzzle with these paths, and the rules that hold them to their patterns."""
        rules: dict[str, cw.SlotRule] = {}
        for texts, replaces in ((self.path, False), (self.replacing_path, True)):
            for text in texts or ():
                puzzle, added = cw.add_path(
                    puzzle,
                    text,
                    replaces=replaces,
                    is_template=is_template,
                    keep_accents=reading["keep_accents"],
                    language=reading["language"],
                )
                rules |= added
        return puzzle, rules


@dataclass
class Erasing:
    """Filling part of a grid."""

    clear: Annotated[
        bool, option("--clear", "Erase unlocked letters first; with --slots, only theirs.")
    ] = False
    region: Annotated[
        str | None,
        option("--region 1A", "Fill only the open region around this slot."),
    ] = None


@dataclass(kw_only=True)
class FillOptions:
    """The grid and the words."""

    grid: options.GridFile
    words: options.Words = None
    min_score: options.MinScore = None
    allow_repeats: options.AllowRepeats = False
    dot_is_block: options.DotIsBlock = False
    given: Annotated[
        str | None,
        option(
            "--given FILE",
            "A grid whose letters are locked, such as the theme. .ipuz and .xd keep locks.",
        ),
    ] = None
    slots: Annotated[
        str | None,
        option("--slots 1A,5D", "Fill only these; those crossing stay fillable."),
    ] = None
    taste: Taste
    rules: Rules
    slot_rules: SlotRules
    paths: Paths
    reading: Reading

    @property
    def files(self) -> list[str | None]:
        own_lists = [path for _, path in self.slot_rules.lists()]
        return [self.grid, self.given, *(self.words or ()), *own_lists]

    def load(self, erasing: Erasing | None = None) -> tuple[cw.Puzzle, cw.FillProblem]:
        """Without `erasing`, the problem is that of reworking: its grid has only locked letters."""
        options.require_one_stdin(*self.files)
        reading = self.reading
        deck = self._deck() if self.grid.lower().endswith(".qxd") else None
        if deck:
            puzzle, rules = cw.lock(cw.Puzzle(deck.grid), deck.grid), deck.rules
        else:
            puzzle = cw.read_puzzle(self.grid, dot_is_block=self.dot_is_block, **reading)
            if self.given is not None:
                puzzle = cw.lock(puzzle, cw.read_grid(self.given, **reading))
            puzzle, rules = self.paths.added_to(puzzle, reading)
        grid, slots = puzzle.grid, None
        if self.slots is not None:
            slots = re.split(r"\s*,\s*|(?<=[A-Za-z])\s+", self.slots.strip(" ,"))
        if erasing is None or erasing.clear:
            grid = cw.clear(puzzle, slots if erasing else None)
        if erasing and erasing.region is not None:
            slots = [*(slots or ()), *cw.region(grid, erasing.region)]
        return puzzle, cw.FillProblem(
            grid,
            deck.words if deck else cw.read_words(*self.words or (), **reading),
            min_score=self.min_score,
            allow_repeats=self.allow_repeats or bool(deck and deck.allow_repeats),
            slots=slots,
            rules=_together(rules, self.slot_rules.load(self.rules.ban, reading)),
            **self.rules.keywords(reading),
            **self.taste.keywords(reading),
        )

    def _deck(self) -> cw.FillProblem:
        if self.given or self.paths.path or self.paths.replacing_path:
            raise InputError("a deck has no rows or columns, so it takes no --given and no paths")
        words = cw.read_words(*self.words, **self.reading) if self.words else None
        return cw.read_deck(self.grid, words, **self.reading)


def _together(
    earlier: Mapping[str, cw.SlotRule], options: Mapping[str, cw.SlotRule]
) -> dict[str, cw.SlotRule]:
    """Join the rules of a deck or of paths with those of the options for one slot."""
    rules = dict(earlier)
    for text, rule in options.items():
        name = short_slot_name(text)
        if (other := earlier.get(name)) is None:
            rules[text] = rule
        elif other.pattern and rule.pattern:
            raise InputError(f"--pattern is given for {name}, which has a pattern already")
        else:
            words = other.words if rule.words is None else rule.words
            rules[name] = replace(rule, words=words, pattern=rule.pattern or other.pattern)
    return rules


def floors_by_length(texts: Texts) -> dict[int, float]:
    floors: dict[int, float] = {}
    for text in texts or ():
        if not (found := re.fullmatch(r"\s*(\d[\d\s-]*?)(\+?)\s*=\s*(-?\d+\.?\d*)\s*", text)):
            raise InputError(f"--length-min-score is written as in 3-4=60 or 8+=70, not {text!r}")
        least, most = parse_range(found[1], "--length-min-score")
        most = MAX_WORD_LENGTH if found[2] else min(most, MAX_WORD_LENGTH)
        for length in range(least, most + 1):
            if floors.setdefault(length, float(found[3])) != float(found[3]):
                raise InputError(f"--length-min-score is given twice for length {length}")
    return floors
