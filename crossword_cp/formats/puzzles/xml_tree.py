"""Parse XML from a stranger: no entities of its own, nothing fetched, and a bounded tree."""

from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from crossword_cp.errors import InputError
from crossword_cp.formats.markup import TAG_SYNONYMS

_MAX_DEPTH = 64
_MAX_ELEMENTS = 200_000


def parse_xml(text: str) -> Element:
    """The root element. Tags are in lower case and have no namespace."""
    builder = TreeBuilder()
    depth = count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > _MAX_DEPTH or count > _MAX_ELEMENTS:
            raise InputError(
                f"past the limit of {_MAX_ELEMENTS:,} XML elements, {_MAX_DEPTH} levels deep"
            )
        builder.start(tag.rpartition(":")[2].lower(), attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2].lower())

    def refuse(*_: object) -> None:
        raise InputError("the XML declares entities or defaults, which no puzzle needs")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    # Real files use HTML's names, such as &nbsp;, without declaring them.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: builder.data(html5.get(f"{name};", f"&{name};"))
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(f"the XML is damaged: {error}") from None
    return builder.close()


def text_of(element: Element | None) -> str:
    """All the text in an element, with its tags for emphasis and no others."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        inner, tag = text_of(child), TAG_SYNONYMS.get(child.tag)
        parts += [f"<{tag}>{inner}</{tag}>" if tag else inner, "\n" * (child.tag in ("br", "p"))]
        parts.append(child.tail or "")
    return "".join(parts)


def whole_number(text: str | None, what: str) -> int:
    digits = (text or "").strip()
    if not (digits.isdecimal() and len(digits) < 10):
        raise InputError(f"{what} must be a whole number, not {digits[:20]!r}")
    return int(digits)
