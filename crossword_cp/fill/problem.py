"""What the user asks of a fill."""

import fnmatch
import math
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace

from crossword_cp.errors import InputError, Parameter
from crossword_cp.lexicon.expressions import expression_test
from crossword_cp.lexicon.vocabulary import EDITION
from crossword_cp.puzzle.grid import EMPTY, Grid, Slot, short_slot_name
from crossword_cp.puzzle.letters import spell
from crossword_cp.puzzle.words import WordList, spelling_of


@dataclass(frozen=True, kw_only=True)
class SlotRule:
    """What one slot may take. `words` and `min_score` replace the problem's; the rest add to it."""

    words: WordList | None = None
    min_score: float | None = None
    pattern: str | None = None
    """As for file names: `?` or `.` is any letter, `*` any letters, `[AEIOU]` one of these.

    One with any of `^$\\(){}|+` is a regular expression, of the whole word unless it is anchored.
    """
    banned: Collection[str] = ()
    extra: Collection[str] = ()
    """Words that it may take although they are unlisted or score too little."""


@dataclass(frozen=True)
class FillProblem:
    """Put a listed word in every slot of `grid`, keeping the letters that are typed in it."""

    grid: Grid
    words: WordList
    _: KW_ONLY
    min_score: float | None = None
    """Use no word that scores less. With None, a search for one fill avoids the lowest scores."""
    allow_repeats: bool = False
    slots: Collection[str] | None = None
    """Fill only these slots, such as `1A`. Each slot that crosses them must still match a word."""
    banned: Collection[str] = ()
    rules: Mapping[str, SlotRule] = field(default_factory=dict, hash=False)
    required: Collection[str] = ()
    """Words that must be entries. They need not be listed."""
    pangram: bool = False
    """Use every letter that the list's words have, digits aside."""
    max_shared: int | None = None
    """The most consecutive letters that two entries may have in common."""
    no_shared_roots: bool | None = None
    """No two entries share a root, as SPA and SPAS or SALE and ONSALE do, unless both are typed.

    True makes it a rule and False turns it off. With None, a search for one fill prefers it.
    """
    allowed_roots: Collection[str] = ()
    """Words whose roots entries may share all the same."""
    screen: bool | None = None
    """Leave out slurs and obscenities, unless they are typed or required. None is as above."""
    min_score_by_length: Mapping[int, float] = field(default_factory=dict, hash=False)
    """For entries of these lengths, a floor in place of `min_score`."""
    preferred: WordList | None = None
    """Words that any slot may take. The best fill has most letters in them, whatever it scores."""
    weigh_by_length: bool = False
    """In the best fill's total, an entry's score counts once for each of its letters."""
    excused: Collection[str] = ()
    """Words that pass the screen, and may share roots with one another."""
    lexicon_edition: int = field(default=EDITION, repr=False)
    """The edition of the screen and the roots. Only an older checkpoint has reason to set it."""

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid) or not isinstance(self.words, WordList):
            raise TypeError("a FillProblem takes a Grid and a WordList")
        if not isinstance(self.preferred, WordList | None):
            raise TypeError("the preferred words must be a WordList")
        floors = [self.min_score, *(rule.min_score for rule in self.rules.values())]
        floors += self.min_score_by_length.values()
        if any(floor is not None and math.isnan(floor) for floor in floors):
            raise InputError("a minimum score must be a number")
        if self.max_shared is not None and self.max_shared < 1:
            raise InputError(Parameter("max_shared"), f" must be at least 1, not {self.max_shared}")
        rules = {
            slot_name(self.grid, name): replace(
                rule, banned=_spelt(rule.banned), extra=_spelt(rule.extra)
            )
            for name, rule in self.rules.items()
        }
        for rule in rules.values():
            pattern_test(self, rule)
        object.__setattr__(self, "rules", rules)
        object.__setattr__(self, "banned", _spelt(self.banned))
        object.__setattr__(self, "required", _spelt(self.required))
        object.__setattr__(self, "allowed_roots", _spelt(self.allowed_roots))
        object.__setattr__(self, "excused", _spelt(self.excused))
        if self.slots is not None:
            names = _several(self.slots)
            object.__setattr__(self, "slots", frozenset(slot_name(self.grid, n) for n in names))
        if both := sorted({*self.banned} & {*self.required}):
            raise InputError(f"{both[0]} is both banned and required")
        for slot in self.grid.slots if rules else ():
            if slot.name in rules and EMPTY not in self.grid.entry(slot):
                raise InputError(f"{slot} has a rule, but is typed in full; clear it first")


def slot_named(grid: Grid, text: str) -> Slot:
    """The slot that text such as `17A`, `17-Across` or `2P` names."""
    name = short_slot_name(text)
    for slot in grid.slots:
        if slot.name == name:
            return slot
    raise InputError(f"the grid has no slot {name}")


def slot_name(grid: Grid, text: str) -> str:
    return slot_named(grid, text).name


def score_of(problem: FillProblem, word: str) -> float:
    """A word has one score wherever it stands: the first that a list gives it, or else 0."""
    lists = [problem.words, *(rule.words for rule in problem.rules.values()), problem.preferred]
    scores = (words.score(word) for words in lists if words is not None)
    return next((score for score in scores if score is not None), 0.0)


def min_score_for(problem: FillProblem, length: int, rule: SlotRule | None = None) -> float | None:
    if rule is not None and rule.min_score is not None:
        return rule.min_score
    return problem.min_score_by_length.get(length, problem.min_score)


def pattern_test(problem: FillProblem, rule: SlotRule) -> Callable[[str], object]:
    """Whether a word matches the rule's pattern, whose letters are spelt as the list's are."""
    if rule.pattern is None:
        return bool
    text = spelling_of(problem.words).pattern(rule.pattern).replace(" ", "")
    wildcards = text.upper().replace(".", "?").replace("[^", "[!")
    if not re.search(r"[\^$\\(){}|+]", wildcards):
        if stray := re.search(r"(?![\w?*])[ -~]|_", re.sub(r"\[.+?\]", "", wildcards)):
            raise InputError(f"{stray[0]!r} means nothing in the pattern {text}; ? is any letter")
        return re.compile(fnmatch.translate(wildcards)).match
    is_anchored = text.startswith("^") or text.endswith("$")
    return expression_test(text, whole_word=not is_anchored)


def _several(texts: Collection[str]) -> Collection[str]:
    if isinstance(texts, str):
        raise InputError(f"expected a list, as in [{texts!r}]")
    return texts


def _spelt(words: Collection[str]) -> tuple[str, ...]:
    for word in _several(words):
        if not spell(word):
            raise InputError(f"{word!r} has no letters")
    return tuple(dict.fromkeys(spell(word, keep_accents=True) for word in words))
