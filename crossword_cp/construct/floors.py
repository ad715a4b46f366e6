"""The word lists that a design is searched with: the sound entries first, then ever more.

A search can only add up scores. So in these lists a word scores a constant, less what it costs the
editor's verdict wherever it stands, plus a little for its place in the user's own order.
"""

from bisect import bisect_right
from dataclasses import replace
from functools import cached_property
from operator import itemgetter, neg
from weakref import WeakKeyDictionary

from crossword_cp.construct.blocks.odds import Odds
from crossword_cp.fill.problem import FillProblem, min_score_for
from crossword_cp.lexicon.cache import remembered
from crossword_cp.lexicon.kinds import EntryKind, kinds_of, table_heading
from crossword_cp.lexicon.merit import COSTS, Merit, is_english, level_of, ranked
from crossword_cp.puzzle.words import WordList, WordTable, parts, rescored

_LEVELS = Merit.SOUND, Merit.GLUE, Merit.POOR, Merit.BAD
_SCORE_OF_A_SOUND_WORD, _WORTH_OF_A_RANK = 100.0, 0.025
_SHORTEST_LIVELY, _WORTH_OF_A_LIVELY_WORD = 7, 1.0
_BIAS_AGAINST_WEAK_WORDS = 2.0

_Key = tuple[Merit, float | None, tuple[tuple[int, float], ...]]
# A pool of themes makes many designers, which can share these lists and their indexes.
_built: WeakKeyDictionary[WordList, dict[_Key, WordList]] = WeakKeyDictionary()


class Floor:
    """The words that reach both a level of merit and the user's own minimum scores."""

    def __init__(self, rules: FillProblem, level: Merit, above: "Floor | None") -> None:
        """Only the list and the rules are taken from `rules`, and not its grid."""
        self._rules, self.level, self._above = rules, level, above

    @cached_property
    def words(self) -> WordList:
        rules = self._rules
        known = _built.setdefault(rules.words, {})
        key = self.level, rules.min_score, tuple(sorted(rules.min_score_by_length.items()))
        if key not in known:
            if len(known) >= 2 * len(_LEVELS):
                known.clear()
            known[key] = self._build()
        return known[key]

    def _build(self) -> WordList:
        ranks = ranked(self._rules.words)
        lively = _lively_words(ranks) if is_english(self._rules.words) else set()
        tables = parts(ranks)[1]
        return rescored(ranks, {n: self._scored(table, lively) for n, table in tables.items()})

    @cached_property
    def odds(self) -> Odds:
        """The odds by which patterns are designed for this floor.

        A pattern that only just fills with glue is full of it. So that floor goes by the odds of
        the sound words, and its own words only keep a slot alive.
        """
        asked_for = self._rules.preferred, WordList(self._rules.required, keep_accents=True)
        if self.level == Merit.GLUE and self._above:
            return Odds(self._above.words, None, 0, self.words, *asked_for)
        bias = 0.0 if self.level == Merit.SOUND else _BIAS_AGAINST_WEAK_WORDS
        return Odds(self.words, None, bias, *asked_for)

    def applied_to(self, problem: FillProblem) -> FillProblem:
        """Give the same problem with this floor's words in place of the user's."""
        return replace(problem, words=self.words, min_score=None, min_score_by_length={})

    def _scored(self, ranks: WordTable, lively: set[str]) -> WordTable:
        """Cut a table of the ranked list down to this floor, and give it the search's scores."""
        length = ranks.length
        ranks = _best_rows(ranks, self.level)
        score_of_rank = {rank: _score_of(rank) for rank in set(ranks.scores)}
        scores = dict(zip(ranks, map(score_of_rank.__getitem__, ranks.scores), strict=True))
        for word in lively.intersection(scores):
            scores[word] += _WORTH_OF_A_LIVELY_WORD
        rows = sorted(scores.items(), key=itemgetter(1), reverse=True)
        if (least := min_score_for(self._rules, length)) is not None:
            allowed = set(_best_rows(parts(self._rules.words)[1][length], least))
            rows = [row for row in rows if row[0] in allowed]
        text = "\n".join(["", *map(itemgetter(0), rows), ""])
        return WordTable(length, text, map(itemgetter(1), rows))


def floors_of(rules: FillProblem) -> list[Floor]:
    """Give each floor that has words which the one before it lacks. The last has every word."""
    tables = parts(ranked(rules.words))[1].values()
    floors: list[Floor] = []
    admitted = 0
    for level in _LEVELS:
        size = sum(_rows_reaching(table, level) for table in tables)
        if size > admitted:
            floors.append(Floor(rules, level, floors[-1] if floors else None))
            admitted = size
    return floors or [Floor(rules, Merit.SOUND, None)]


def _score_of(rank: float) -> float:
    level = level_of(rank)
    return _SCORE_OF_A_SOUND_WORD - COSTS[level] + _WORTH_OF_A_RANK * (rank - level)


def _lively_words(ranks: WordList) -> set[str]:
    """The long, sound words of a ranked list that the editor rewards."""
    long = (table for table in parts(ranks)[1].values() if table.length >= _SHORTEST_LIVELY)
    text = "".join(_best_rows(table, Merit.SOUND).text for table in long)

    def scan() -> list[str]:
        return [word for word in text.split() if EntryKind.LIVELY in kinds_of(word)]

    return set(remembered("merit", [text.encode()], ("lively", table_heading()), scan))


def _rows_reaching(table: WordTable, score: float) -> int:
    return bisect_right(table.scores, -score, key=neg)


def _best_rows(table: WordTable, score: float) -> WordTable:
    """Like `WordTable.at_least`, but the result is not kept, since it is read only once."""
    rows = _rows_reaching(table, score)
    return WordTable(table.length, table.text[: rows * (table.length + 1) + 1], table.scores[:rows])
