"""The fill encodings. `auto` takes the first that it can use."""

from functools import partial

from crossword_cp.fill.abilities import (
    BEST_WITH_SIDE_RULES,
    Climbs,
    Estimates,
    Optimises,
    Probes,
    Proves,
    Splits,
)
from crossword_cp.solvers.abilities import Counts
from crossword_cp.solvers.encoding import Encoding

# The solver comes from `encodings/suites/choices.toml`.
_sat = partial(Encoding, isolated=True, axes=("solver",), prefers=("cadical195",), exports="cnf")

ENCODINGS = (
    Encoding(
        "bitset",
        f"{__name__}.bitset.search",
        (Climbs, Counts, Estimates, Optimises, Probes, Proves, Splits),
        compiled=True,
        tuning=f"{__name__}.bitset.parameters",
    ),
    Encoding(
        "table",
        f"{__name__}.table.search",
        (Counts, Optimises),
        isolated=True,
        lacks=frozenset({BEST_WITH_SIDE_RULES}),
        exports="proto",
    ),
    Encoding("full-table", f"{__name__}.full_table", isolated=True, exports="proto"),
    Encoding("word-index", f"{__name__}.word_index", isolated=True, exports="proto"),
    _sat("support", f"{__name__}.support"),
    _sat("mdd", f"{__name__}.mdd"),
)
