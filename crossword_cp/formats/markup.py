"""The text of clues and credits: plain, but for a few tags such as `<i>` that mark emphasis."""

import html
import re

from crossword_cp.formats.files import tidy

LINE_BREAK = "\u2028"
EMPHASIS = ("b", "i", "u", "s", "sub", "sup")
TAG_SYNONYMS = {"em": "i", "strong": "b", "strike": "s"} | {tag: tag for tag in EMPHASIS}
_EMPHASIS_TAG = re.compile(f"(</?(?:{'|'.join(EMPHASIS)})>)")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the characters that XML forbids, that end a .puz string or that drive a terminal."""
    return _UNPRINTABLE.sub("", tidy(text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def clue_lines(text: str) -> str:
    """One line, but for the breaks that a file marks as meant."""
    return "\n".join(filter(None, map(one_line, text.split(LINE_BREAK))))


def escape(text: str) -> str:
    return html.escape(printable(text), quote=False)


def split_emphasis(text: str) -> list[str]:
    """Text and tags in turn, starting and ending with text."""
    return _EMPHASIS_TAG.split(text)


def to_html(text: str) -> str:
    parts = split_emphasis(text)
    parts[::2] = map(escape, parts[::2])
    return "".join(parts).replace("\n", "<br>")


def from_html(text: str) -> str:
    def plain(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name in TAG_SYNONYMS:
            return f"<{tag[1]}{TAG_SYNONYMS[name]}>"
        return {"br": "\n", "p": "\n", "div": "\n", "span": ""}.get(name, tag[0])

    text = re.sub(r"<(/?)([a-zA-Z]{1,6})(?: [^<>]{0,200})?/?>", plain, text)
    # No character has so long a number, and `int` refuses the longest.
    return html.unescape(re.sub(r"&(?=#[0-9]{9})", "&amp;", text))
