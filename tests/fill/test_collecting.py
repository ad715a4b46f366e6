"""A stopped search may leave compiled objects in a reference cycle, as through a traceback."""

import subprocess
import sys

import pytest

import crossword_cp as cw

PROGRAM = """
import gc
import crossword_cp as cw
from crossword_cp.fill.encodings.bitset.beam import Beam, FailureCounts
from crossword_cp.fill.encodings.bitset.engine import Engine
from crossword_cp.fill.solve import Filler
from crossword_cp.solvers.run import Run

gc.disable()
words = cw.WordList(["CAT", "COW", "WIN", "TEN", "TAN", "CAW"])
problem = cw.FillProblem(cw.Grid(["...", ".#.", "..."]), words)
model = Engine(Filler(problem, "bitset", Run()).tables, Run()).model
cycle = [Beam(model, FailureCounts(model, 0), 0.0, 0.0, lambda: None)._root]
assert not gc.is_tracked(cycle[0])
cycle.append(cycle)
del cycle
gc.collect()
print("collected")
"""


@pytest.mark.skipif(not cw.is_compiled(), reason="it is about the compiled search")
def test_a_beam_node_in_a_cycle_is_collected_without_a_crash():
    assert subprocess.check_output([sys.executable, "-c", PROGRAM]) == b"collected\n"
