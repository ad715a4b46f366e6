"""The layout encodings."""

from crossword_cp.solvers.encoding import Encoding

ENCODINGS = (
    Encoding("sat", f"{__name__}.sat", isolated=True),
    Encoding("frontier", f"{__name__}.frontier", compiled=True, lacks=frozenset({"answers"})),
)
