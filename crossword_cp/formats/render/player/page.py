"""Write a puzzle as a web page that holds its own script and styles, and fetches nothing."""

import base64
import hashlib
import json
from collections.abc import Callable
from importlib.resources import files
from string import Template

from crossword_cp.formats.markup import escape, one_line
from crossword_cp.formats.player_stamp import stamped
from crossword_cp.formats.render.figure import emphasised
from crossword_cp.formats.render.player.content import content_of
from crossword_cp.puzzle.document import Puzzle

# They are joined into one script, in which each may use what an earlier one defines.
_SCRIPTS = ("dom", "letters", "game", "cursor", "progress", "board", "clues", "keys", "main")


def write(puzzle: Puzzle, warn: Callable[[str], None], hints: bool = True) -> bytes:
    """Give the page. `hints=False` leaves out the hints of a diagramless."""
    title = "".join(run for run, _ in emphasised(one_line(puzzle.title)))
    allowed = "; ".join(f"{directive} {source}" for directive, source in hashes().items())
    content = json.dumps(content_of(puzzle, warn, hints), separators=(",", ":"))
    page = Template(_static("page.html")).substitute(
        policy=f"default-src 'none'; {allowed}; base-uri 'none'; form-action 'none'",
        title=escape(title or "Crossword"),
        style=_static("player.css"),
        script=_script(),
        # Without a `<`, no text of the puzzle can end the element that holds it.
        content=content.replace("<", "\\u003c"),
    )
    return stamped(page.encode())


def hashes() -> dict[str, str]:
    """The Content-Security-Policy sources that allow this script and these styles, and no more."""
    inline = {"script-src": _script(), "style-src": _static("player.css")}
    digests = {key: hashlib.sha256(text.encode()).digest() for key, text in inline.items()}
    return {key: f"'sha256-{base64.b64encode(each).decode()}'" for key, each in digests.items()}


def _script() -> str:
    return "\n".join(_static(f"{name}.js") for name in _SCRIPTS)


def _static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")
