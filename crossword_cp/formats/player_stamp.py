"""The opening lines of a playable page, which say what it is and whether it has been edited."""

import hashlib

PLAYER_OPENING = "<!doctype html>\n<!-- crossword-cp player "


def stamped(markup: bytes) -> bytes:
    """Put the opening before a page's markup, with a digest of that markup."""
    return f"{PLAYER_OPENING}{hashlib.sha256(markup).hexdigest()[:16]} -->\n".encode() + markup


def is_unedited_player(page: bytes) -> bool:
    """Whether this is a playable page just as it was written, but for its line endings."""
    page = page.replace(b"\r\n", b"\n")
    return page.startswith(PLAYER_OPENING.encode()) and page == stamped(page.split(b"\n", 2)[-1])
