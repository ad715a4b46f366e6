"""The text of clues and credits: plain, but for a few tags such as `<i>` that mark emphasis."""

import html
import re
from html.parser import HTMLParser

from crossword_cp.formats.files import tidy

LINE_BREAK = "\u2028"
EMPHASIS = ("b", "i", "u", "s", "sub", "sup")
TAG_SYNONYMS = {"em": "i", "strong": "b", "strike": "s"} | {tag: tag for tag in EMPHASIS}
_EMPHASIS_TAG = re.compile(f"(</?(?:{'|'.join(EMPHASIS)})>)")
_LAYOUT_TAGS = {"br": "\n", "p": "\n", "div": "\n", "span": ""}
# A `<` that opens no tag of ours, or the `&` of a number too long for any character and for `int`.
_NOT_MARKUP = re.compile(
    rf"<(?!/?(?:{'|'.join(TAG_SYNONYMS | _LAYOUT_TAGS)})(?: [^<>]{{0,200}})?/?>)|&(?=#[0-9]{{9}})",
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
    # Clues such as "x<y" are not always escaped, and the parser would take them for tags.
    text = _NOT_MARKUP.sub(lambda found: html.escape(found[0]), text)
    parser = _HtmlText()
    parser.feed(text)
    parser.close()
    return "".join(parser.parts)


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_data(self, data: str) -> None:
        self.parts.append(data)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts.append(f"<{TAG_SYNONYMS[tag]}>" if tag in TAG_SYNONYMS else _LAYOUT_TAGS[tag])

    def handle_endtag(self, tag: str) -> None:
        self.parts.append(f"</{TAG_SYNONYMS[tag]}>" if tag in TAG_SYNONYMS else _LAYOUT_TAGS[tag])

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.parts.append(_LAYOUT_TAGS.get(tag, ""))
