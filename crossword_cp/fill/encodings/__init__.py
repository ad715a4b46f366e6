"""The fill encodings. `auto` takes the first that it can use."""

from crossword_cp.solvers.encoding import Encoding

ENCODINGS = (
    Encoding("bitset", f"{__name__}.bitset", compiled=True),
    Encoding("table", f"{__name__}.table", isolated=True),
)
