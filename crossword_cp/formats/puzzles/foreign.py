"""Recognise well-known files that are not read, so that a refusal can name them."""

import re

_BY_SIGNATURE = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|(?s:RIFF....WEBP|BM....\0\0\0\0)": "a picture",
    rb"(?s:....ftyp(?:hei|mif|avi))": "a picture",
}
_SVG = re.compile(r"(?:<[?!][^>]*>\s*)*<svg\b")
_DECK_DIRECTIVE = re.compile(r"^\.(?:DICTIONARY|UNIQUE|RANDOM|ALPHABET) +\S{1,200}\b", re.MULTILINE)
_INSTEAD = "; export it as .ipuz or .puz"


def binary_refusal(data: bytes) -> str | None:
    """Say why these bytes are no puzzle, if they are a picture or a PDF."""
    for signature, what in _BY_SIGNATURE.items():
        if re.match(signature, data):
            return _only_shown(what)
    return None


def text_refusal(opening: str, name: str) -> str | None:
    """Say why a text that starts so is not read, if it is in a format that has a name."""
    if _SVG.match(opening):
        return _only_shown("an SVG picture")
    if opening.startswith("#QXW2") or name.lower().endswith(".qxw"):
        return f"this is a Qxw save file, which is not read{_INSTEAD}"
    # A deck without directives looks like a grid with spaces between its cells.
    if name.lower().endswith(".qxd") or _DECK_DIRECTIVE.search(opening):
        return "this is a Qxw deck, which is not read; draw its slots as a grid"
    if opening.startswith("<") and re.search(r"(?s)<Puzzles?\b.*?<(?:Rows|Row)>", opening[:4000]):
        return f"this is an XPF puzzle, which is not read{_INSTEAD}"
    guardian_fields = ('"entries"', '"position"', '"direction"')
    is_json = opening.startswith("{") and "ipuz.org" not in opening
    if is_json and all(field in opening for field in guardian_fields):
        return f"this is the Guardian's crossword JSON, which is not read{_INSTEAD}"
    return None


def _only_shown(what: str) -> str:
    return f"this is {what}, not a puzzle file; type or paste its grid or clues into a text file"
