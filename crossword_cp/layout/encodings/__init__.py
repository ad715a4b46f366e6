"""The layout encodings. `auto` takes the first that it can use."""

from crossword_cp.solvers.encoding import Encoding

ENCODINGS = (Encoding("sat", f"{__name__}.sat", isolated=True),)
