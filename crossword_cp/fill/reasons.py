"""The cheap answers to why a grid cannot be filled."""

from functools import reduce
from operator import or_

from crossword_cp.errors import Message, Parameter, joined
from crossword_cp.fill.problem import FillProblem, min_score_for
from crossword_cp.fill.tables import OpenSlot, SlotTables, original_of
from crossword_cp.lexicon.matching import best_row, rows_matching
from crossword_cp.lexicon.screen import offensive_rows
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.words import parts

_SLOTS_NAMED = 4


def evident_reason(problem: FillProblem, tables: SlotTables) -> str | None:
    """A proof of impossibility that needs no search, if there is one."""
    dead = [slot for slot in tables.entries if not slot.allowed]
    if dead:
        reasons = [_why_no_word(problem, slot) for slot in dead[:_SLOTS_NAMED]]
        others = len(dead) - _SLOTS_NAMED
        return joined("; ", reasons + [f"{others} more have no word either"] * (others > 0))
    for helper in tables.slots[len(tables.entries) :]:
        if not helper.allowed:
            return f"the list has too few different letters for {helper.label}"
    return short_of_words(tables)


def short_of_words(tables: SlotTables) -> str | None:
    for group in tables.all_different:
        words = reduce(or_, (tables.slots[index].allowed for index in group)).bit_count()
        if words < len(group):
            length = tables.slots[group[0]].word_table.length
            return (
                f"{len(group)} slots of length {length} need different words, and only {words} fit"
            )
    return None


def _why_no_word(problem: FillProblem, slot: OpenSlot) -> str:
    word_tables = parts(problem.words)[1]
    length = len(slot.pattern)
    subject = slot.label + (f" ({slot.pattern})" if slot.pattern.strip(EMPTY) else "")
    if slot.label[: slot.label.find("-") + 2].replace("-", "") in problem.rules:
        return f"no word fits {subject} and its own rules"
    if length not in word_tables:
        return f"{subject} needs a word of length {length}, and the list has none"
    fitting = rows_matching(word_tables[length], slot.pattern)
    if not fitting:
        return f"no word fits {subject}"
    best = best_row(fitting)
    word, score = word_tables[length].word(best), word_tables[length].scores[best]
    if (floor := min_score_for(problem, length)) is not None and score < floor:
        best_word = f"the best word for {subject} is {word}, whose score {score:g} is under "
        if length in problem.min_score_by_length:
            return f"{best_word}the minimum for its length"
        return Message(best_word, Parameter("min_score"))
    if problem.screen and not fitting & ~offensive_rows(word_tables[length], problem.words):
        return Message(f"{subject} can take only words that ", Parameter("screen"), " leaves out")
    cells = [original_of(cell) for cell in slot.cells if cell]
    if len(set(cells)) < len(cells):
        return f"{subject} comes back to a cell, and no word that it may take has one letter there"
    is_ruled = problem.banned or problem.max_shared or problem.screen
    ruled_out = "ruled out" if is_ruled else "already used"
    return f"{subject} can take only words that are {ruled_out}, such as {word}"
