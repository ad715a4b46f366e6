"""Regular expressions that users write, which must not be able to hang a search."""

import math
import re
from collections.abc import Callable

from crossword_cp.errors import InputError

# An ordinary expression takes a microsecond on a word. One that backtracks can take years.
_SECONDS_FOR_A_WORD = 0.5
# Compiling writes out each counted repeat, and so multiplies the counts of nested ones.
_MOST_REPEATS = 1_000_000


def expression_test(expression: str, *, whole_word: bool) -> Callable[[str], object]:
    """Make a test of whether a word matches. The test raises `InputError` if it runs away."""
    # Unlike `re`, this library takes a time-out, which works in any thread.
    import regex

    counts = re.findall(r"\{0*([1-9]\d{0,9})", expression)
    if math.prod(map(int, counts)) > _MOST_REPEATS:
        raise InputError(f"the regular expression {expression} has too many counted repeats")
    try:
        compiled = regex.compile(expression)
    except (regex.error, OverflowError, RecursionError, ValueError) as error:
        raise InputError(f"{expression} is not a regular expression: {error}") from None
    match = compiled.fullmatch if whole_word else compiled.search

    def test(word: str) -> object:
        try:
            # Other threads are kept waiting, since their time would count against this match.
            return match(word, timeout=_SECONDS_FOR_A_WORD, concurrent=False)
        except TimeoutError:
            raise InputError(
                f"the regular expression {expression} takes too long on {word}; "
                "simplify it, above all any repeat within a repeat"
            ) from None

    return test
