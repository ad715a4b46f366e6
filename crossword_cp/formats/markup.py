"""The text of clues and credits: plain, but for a few tags such as `<i>` that mark emphasis."""

import html
import re

from crossword_cp.formats.files import tidy

LINE_BREAK = "\u2028"
EMPHASIS = ("b", "i", "u", "s", "sub", "sup")
TAG_SYNONYMS = {"em": "i", "strong": "b", "strike": "s"} | {tag: tag for tag in EMPHASIS}
_EMPHASIS_TAG = re.compile(f"(</?(?:{'|'.join(EMPHASIS)})>)")
_LAYOUT_TAGS = {"br": "\n", "p": "\n", "div": "\n", "span": ""}
# Only known tags count, since clues such as "x<y" are not always escaped.
_HTML_TAG = re.compile(
    rf"(</?(?:{'|'.join(TAG_SYNONYMS | _LAYOUT_TAGS)})(?: [^<>]{{0,200}})?/?>)",
    re.IGNORECASE | re.ASCII,
)
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Remove the characters that XML forbids, that end a .puz string or that drive a terminal."""
    return _UNPRINTABLE.sub("", tidy(text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def clue_lines(text: str) -> str:
    """Join wrapped lines, keeping only the breaks that a reader has marked with `LINE_BREAK`."""
    return "\n".join(filter(None, map(one_line, text.split(LINE_BREAK))))


def escape(text: str) -> str:
    return html.escape(printable(text), quote=False)


def split_emphasis(text: str) -> list[str]:
    """Split at each emphasis tag. Even places in the result hold text, and odd ones tags."""
    return _EMPHASIS_TAG.split(text)


def to_html(text: str) -> str:
    parts = split_emphasis(text)
    parts[::2] = map(escape, parts[::2])
    return "".join(parts).replace("\n", "<br>")


def from_html(text: str) -> str:
    """Turn HTML into our text: emphasis and line breaks stay, and unknown tags are just text."""
    # A number of nine digits is no character, and a far longer one would make `int` fail.
    parts = _HTML_TAG.split(re.sub("&(?=#[0-9]{9})", "&amp;", text))
    parts[::2] = map(html.unescape, parts[::2])
    parts[1::2] = map(_own_tag, parts[1::2])
    return "".join(parts)


def _own_tag(tag: str) -> str:
    name = tag.strip("</>").split()[0].lower()
    if name in _LAYOUT_TAGS or tag.endswith("/>"):
        return _LAYOUT_TAGS.get(name, "")
    return f"</{TAG_SYNONYMS[name]}>" if tag.startswith("</") else f"<{TAG_SYNONYMS[name]}>"
