"""The pages that an editor is sent: the solution, then double-spaced clues beside their answers."""

from collections.abc import Iterator, Sequence
from typing import Any

from reportlab.lib.enums import TA_CENTER, TA_RIGHT
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, LongTable, Spacer

from crossword_cp.formats.render.figure import clue_lists
from crossword_cp.formats.render.typesetter import GridPicture, Typesetter
from crossword_cp.puzzle.document import Puzzle
from crossword_cp.puzzle.grid import EMPTY
from crossword_cp.puzzle.letters import written_out
from crossword_cp.puzzle.pairs import letters_of, readings

MARGIN = 64
_SIZE, _FOOTER_SIZE = 11, 8
_LARGEST_CELL = 36
_NUMBER_WIDTH, _GAP = 28, 14
# With less room than this under the grid, the clues start on a page of their own.
_ROOM_FOR_CLUES = 220


def story(
    puzzle: Puzzle, contact: Sequence[str], width: float, height: float, setter: Typesetter
) -> Iterator[Flowable]:
    grid = puzzle.grid
    heading: list[Flowable] = []
    if sender := "\n".join(contact) or puzzle.author:
        heading.append(setter.paragraph(sender, _SIZE, spaceAfter=18))
    if puzzle.title:
        title = f"<b>{puzzle.title}"
        heading.append(setter.paragraph(title, 18, alignment=TA_CENTER, spaceAfter=4))
    if puzzle.author and contact:
        heading.append(setter.paragraph(puzzle.author, 12, alignment=TA_CENTER, spaceAfter=4))
    heading.append(setter.paragraph(_counts(puzzle), _SIZE, alignment=TA_CENTER, spaceAfter=14))
    footing = [
        setter.paragraph(text, size, spaceBefore=12)
        for text, size in ((puzzle.notes, _SIZE), (puzzle.copyright, _FOOTER_SIZE))
        if text
    ]
    taken = sum(each.wrap(width, height)[1] + 18 for each in heading + footing)
    room = max(height - taken, 0.6 * height)
    side = min(_LARGEST_CELL, width / grid.width, room / grid.height)
    yield from [*heading, GridPicture(puzzle, side, False, setter), *footing]

    letters, answers = letters_of(grid), {}
    for slot in grid.slots:
        entries = ("".join(letters[cell] for cell in cells) for cells in readings(grid, slot))
        answers[slot] = written_out(" / ".join(entries)).replace(EMPTY, "_ ")
    widest = max((setter.width(answer, _SIZE) for answer in answers.values()), default=0)
    answer_width = min(max(widest + 2, 0.2 * width), 0.45 * width) + _GAP
    labelled = [label for _, labels in clue_lists(puzzle) for label in labels.values()]
    label_width = max([_NUMBER_WIDTH, *(setter.width(each, _SIZE) + 2 for each in labelled)])
    columns = [label_width, width - label_width - answer_width, answer_width]
    room_needed = _ROOM_FOR_CLUES
    for name, labels in clue_lists(puzzle):
        listed = [(label, puzzle.clues.get(s.name, ""), answers[s]) for s, label in labels.items()]
        yield CondPageBreak(room_needed)
        yield _clue_table(name, listed, columns, setter)
        room_needed = 8 * _SIZE


def _counts(puzzle: Puzzle) -> str:
    grid = puzzle.grid
    entries = len(grid.slots)
    blocks = grid.height * grid.width - len(grid.white_cells()) - len(puzzle.voids)
    facts = [
        f"{grid.height} × {grid.width}" + " diagramless" * puzzle.diagramless,
        f"{entries} {'entry' if entries == 1 else 'entries'}",
        f"{blocks} block{'s' * (blocks > 1)}" * bool(blocks),
    ]
    return " · ".join(filter(None, facts))


def _clue_table(
    name: str, listed: list[tuple[str, str, str]], columns: list[float], setter: Typesetter
) -> Flowable:
    def double_spaced(text: str, **style: Any) -> Flowable:
        return setter.paragraph(text, _SIZE, leading=2 * _SIZE, **style)

    rows: list[list[Flowable | str]] = [[double_spaced(f"<b>{name.upper()}"), "", ""]]
    for label, clue, answer in listed:
        number = double_spaced(label, alignment=TA_RIGHT)
        text = double_spaced(clue, leftIndent=8) if clue else _WritingLine(columns[1], 2 * _SIZE)
        rows.append([number, text, double_spaced(answer, leftIndent=_GAP)])
    sides = ("LEFT", "RIGHT", "TOP", "BOTTOM")
    style: list[Any] = [
        *((f"{side}PADDING", (0, 0), (-1, -1), 0) for side in sides),
        ("TOPPADDING", (0, 0), (-1, 0), 14),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("FONT", (0, 0), (-1, -1), setter.regular),
        ("SPAN", (0, 0), (-1, 0)),
    ]
    return LongTable(rows, columns, style=style, repeatRows=1, splitInRow=1)


class _WritingLine(Spacer):
    """Room for a clue that is not written yet."""

    def draw(self) -> None:
        self.canv.setStrokeGray(0.7)
        self.canv.setLineWidth(0.4)
        self.canv.line(8, self.height - _SIZE - 2, self.width, self.height - _SIZE - 2)


def footer(canvas: Canvas, credit: str, width: float, setter: Typesetter) -> None:
    """Print the credit and the page number, so that loose pages can be put in order."""
    credit = setter.plain(credit[:200])
    while setter.width(credit, _FOOTER_SIZE) > width - 40:
        credit = credit[:-2] + "…"
    canvas.setFont(setter.regular, _FOOTER_SIZE)
    canvas.drawString(MARGIN, MARGIN / 2 + 6, credit)
    canvas.drawRightString(MARGIN + width, MARGIN / 2 + 6, str(canvas.getPageNumber()))
