"""Draw, for a colour terminal, how likely each cell is to be a block."""

from collections.abc import Sequence

# Codes in the 256-colour palette: pale yellow for "rarely a block" to dark red for "nearly always".
_RAMP = (230, 229, 228, 221, 214, 208, 202, 160, 124, 88)
_BLACK, _WHITE = 16, 231


def heat_map(odds: Sequence[Sequence[float]], unicode: bool) -> str:
    """The percentage is written in each doubtful cell, so the colours are only an aid."""
    rows = ["".join(_cell(share, unicode) for share in row) + "\x1b[0m" for row in odds]
    return "\n".join([*rows, "Numbers are the percentage of layouts with a block in that cell."])


def _cell(share: float, unicode: bool) -> str:
    if share == 1:
        return f"\x1b[38;5;{_BLACK};48;5;{_BLACK}m" + ("███" if unicode else "###")
    if share == 0:
        return f"\x1b[38;5;250;48;5;{_WHITE}m . "
    ink = _BLACK if share < 0.7 else _WHITE
    percent = min(max(round(100 * share), 1), 99)
    return f"\x1b[38;5;{ink};48;5;{_RAMP[int(share * len(_RAMP))]}m{percent:>2} "
