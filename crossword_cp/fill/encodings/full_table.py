"""The baseline: the model of `table` with every word in it, solved once with no pruning."""

from collections.abc import Iterator

from crossword_cp.fill.encodings.pruning import full_tables
from crossword_cp.fill.encodings.table import encode
from crossword_cp.fill.tables import Choice, SlotTables
from crossword_cp.solvers.cpsat_listing import listing
from crossword_cp.solvers.run import Run

__all__ = ["encode", "solutions"]


def solutions(tables: SlotTables, run: Run) -> Iterator[Choice]:
    words = full_tables(tables)
    if all(words):
        model, word = encode(tables, dict(enumerate(words)))
        # Nothing has ranked the words, so the first of each table is no hint at all.
        model.proto.clear_solution_hint()
        yield from listing(model, word, run)
