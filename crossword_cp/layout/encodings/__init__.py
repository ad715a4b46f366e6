"""The layout encodings."""

from crossword_cp.layout.solution_set import Surveys
from crossword_cp.solvers.abilities import Counts
from crossword_cp.solvers.encoding import Encoding

_SAT_AXES = ("solver", "connectivity")
_SAT_ONLY = frozenset({"answers", "the romanian style"})

ENCODINGS = (
    Encoding("sat", f"{__name__}.sat", isolated=True, axes=(*_SAT_AXES, "counts"), exports="cnf"),
    # A diagram ignores the seed, and the diagrams of its parts repeat each other's work.
    Encoding(
        "frontier",
        f"{__name__}.frontier",
        (Counts, Surveys),
        divides_well=False,
        compiled=True,
        lacks=_SAT_ONLY | {"fragments", "a British style with clue numbers"},
    ),
    Encoding("counter", f"{__name__}.counter", isolated=True, axes=_SAT_AXES, exports="cnf"),
    Encoding("binary", f"{__name__}.binary", isolated=True, axes=_SAT_AXES, exports="cnf"),
    Encoding("integer", f"{__name__}.integer", isolated=True, lacks=_SAT_ONLY, exports="proto"),
)
