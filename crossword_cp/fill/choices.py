"""List or count the solutions of some tables on one job, under the side rules."""

from collections.abc import Generator

from crossword_cp.fill.reasons import short_of_words
from crossword_cp.fill.side_rules import SideRules
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.encoding import Encoding
from crossword_cp.solvers.run import Run


def is_evidently_impossible(tables: SlotTables) -> bool:
    return not all(slot.allowed for slot in tables.slots) or bool(short_of_words(tables))


def choices_of(
    tables: SlotTables, encoding: Encoding, side_rules: SideRules, run: Run
) -> Generator[Choice]:
    if is_evidently_impossible(tables):
        return
    if side_rules:
        from crossword_cp.fill.splitting import Splitting

        yield from Splitting(side_rules, encoding, run).solutions(tables)
    else:
        yield from encoding.solutions(tables, run)


def count_of(tables: SlotTables, encoding: Encoding, side_rules: SideRules, run: Run) -> int:
    if side_rules or is_evidently_impossible(tables):
        for _ in choices_of(tables, encoding, side_rules, run):
            run.progress.count += 1
        return run.progress.count
    return encoding.count(tables, run)
