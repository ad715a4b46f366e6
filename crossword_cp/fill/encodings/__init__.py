"""The fill encodings. `auto` takes the first that it can use."""

from crossword_cp.solvers.encoding import Encoding

ENCODINGS = (
    Encoding("bitset", f"{__name__}.bitset", compiled=True),
    Encoding("table", f"{__name__}.table", isolated=True, exports="proto"),
    Encoding("full-table", f"{__name__}.full_table", isolated=True, exports="proto"),
    Encoding("word-index", f"{__name__}.word_index", isolated=True, exports="proto"),
    Encoding("support", f"{__name__}.support", isolated=True, axes=("solver",), exports="cnf"),
    Encoding("mdd", f"{__name__}.mdd", isolated=True, axes=("solver",), exports="cnf"),
)
