// The grid of the Fill tab: draw it, and turn clicks and keys into edits.

import { ARROWS, cellAt, drawBoard, letterIn, placeOf } from "./board.js";
import { Cursor } from "./cursor.js";
import { byId } from "./dom.js";
import { shownCells, sizeOf, withBlock, withCells } from "./draft.js";
import { BLOCK, EMPTY, among, numbering, slotTitle, slotsOf } from "./slots.js";
import { place } from "./text.js";

const TYPED = /\[[^\]]*\]|[.#]|[\p{L}\p{Nd}]\p{M}*/gu;
// Phones report no Backspace in an empty field, so the field always holds this to delete.
const PADDING = " ";

export class Editor {
  #board = byId("grid");
  #caret = byId("caret");
  #cursor = new Cursor();
  #draft;
  #highlight = {};
  #host;

  /** `host` has `symmetry()`, `onEdit(draft, isSameStep)` and `onMove()`. */
  constructor(host) {
    this.#host = host;
    this.#caret.value = PADDING;
    this.#caret.addEventListener("keydown", (event) => this.#press(event));
    this.#caret.addEventListener("input", (event) => event.isComposing || this.#readCaret());
    this.#caret.addEventListener("compositionend", () => this.#readCaret());
    this.#caret.addEventListener("focus", () => this.#resetCaret());
    this.#listenToPointer();
  }

  get slot() {
    return this.#cursor.slot;
  }

  focus() {
    this.#caret.focus({ preventScroll: true });
  }

  select(slot) {
    this.#cursor.enter(slot);
    this.#afterMove();
  }

  /** `highlight` has cells under the names of classes. */
  show(draft, highlight = {}) {
    this.#draft = draft;
    this.#highlight = highlight;
    this.#cursor.fit(slotsOf(draft), sizeOf(draft));
    this.#draw();
  }

  #draw() {
    const [draft, { slot, cell }] = [this.#draft, this.#cursor];
    const shown = shownCells(draft);
    const numberAt = numbering(slotsOf(draft));
    const groups = Object.entries({
      cursor: [cell],
      "in-slot": slot?.cells ?? [],
      circled: draft.circles,
      "bar-right": draft.bars_right,
      "bar-below": draft.bars_below,
      ...this.#highlight,
    }).map(([name, cells]) => [name, among(cells)]);
    drawBoard(this.#board, ...sizeOf(draft), (row, column) => {
      const text = shown[row][column];
      const classes = Object.fromEntries(groups.map(([name, has]) => [name, has(row, column)]));
      classes.block = text === BLOCK;
      classes.pencilled = text !== draft.cells[row][column];
      return { text: letterIn(text), number: numberAt(row, column), classes };
    });
    const { offsetLeft, offsetTop } = cellAt(this.#board, cell);
    Object.assign(this.#caret.style, { left: `${offsetLeft}px`, top: `${offsetTop}px` });
    const text = shown[cell[0]][cell[1]];
    const content = { [BLOCK]: "block", [EMPTY]: "empty" }[text] ?? text;
    const description = [content, slot && slotTitle(slot), place(...cell)]
      .filter(Boolean)
      .join(", ");
    if (byId("caret-place").textContent !== description)
      byId("caret-place").textContent = description;
  }

  #afterMove() {
    this.#draw();
    this.#host.onMove();
  }

  #isBlock([row, column], draft = this.#draft) {
    return draft.cells[row][column] === BLOCK;
  }

  #withBlock(draft, isBlock) {
    return withBlock(draft, this.#cursor.cell, isBlock, this.#host.symmetry());
  }

  #listenToPointer() {
    const isDrawingBlocks = () => byId("tool").querySelector(":checked").value === "blocks";
    // While the mouse is dragged: whether it lays blocks or lifts them.
    let laying = null;
    const paint = (cell, isBlock, isSameStep = false) => {
      this.#cursor.cell = cell;
      this.#host.onEdit(this.#withBlock(this.#draft, isBlock), isSameStep);
    };
    this.#board.addEventListener("mousedown", (event) => {
      const cell = placeOf(event);
      if (!cell) return;
      event.preventDefault();
      if (event.button === 2 || isDrawingBlocks()) {
        laying = !this.#isBlock(cell);
        paint(cell, laying);
      } else {
        if (this.#cursor.isAt(cell) && document.activeElement === this.#caret) this.#cursor.turn();
        this.#cursor.cell = cell;
        this.#afterMove();
      }
      // A phone's keyboard would cover the grid that is being drawn on.
      if (!(isDrawingBlocks() && matchMedia("(pointer: coarse)").matches)) this.focus();
    });
    this.#board.addEventListener("mouseover", (event) => {
      const cell = placeOf(event);
      if (laying !== null && event.buttons && cell) paint(cell, laying, true);
    });
    document.addEventListener("mouseup", () => (laying = null));
    this.#board.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const [cursor, arrow] = [this.#cursor, ARROWS[event.key]];
    // Inside the brackets of a rebus, the field edits its own text.
    if (this.#caret.value !== PADDING && event.key === "Backspace") return;
    if (arrow) {
      const isSideways = (arrow[0] ? "D" : "A") !== cursor.direction;
      if (isSideways) cursor.turn();
      if (!isSideways || this.#isBlock(cursor.cell)) cursor.move(arrow);
    } else if (event.key === " ") cursor.turn();
    else if (event.key === "Enter") cursor.nextSlot(event.shiftKey ? -1 : 1);
    else if (event.key === "Home") cursor.cell = cursor.slot?.cells[0] ?? cursor.cell;
    else if (event.key === "End") cursor.cell = cursor.slot?.cells.at(-1) ?? cursor.cell;
    else if (event.key === "Backspace" || event.key === "Delete")
      this.#erase(event.key === "Backspace");
    else return;
    event.preventDefault();
    this.#resetCaret();
    this.#afterMove();
  }

  #erase(isBackward) {
    const [cursor, draft] = [this.#cursor, this.#draft];
    const [row, column] = cursor.cell;
    if (isBackward && shownCells(draft)[row][column] === EMPTY) cursor.advanceInSlot(-1);
    const isBlock = this.#isBlock(cursor.cell);
    this.#host.onEdit(
      isBlock ? this.#withBlock(draft, false) : withCells(draft, [[cursor.cell, EMPTY]]),
    );
  }

  #resetCaret() {
    this.#caret.value = PADDING;
    this.#caret.setSelectionRange(PADDING.length, PADDING.length);
  }

  /** Letters come through the field and not as keys, so pasting and dead keys work too. */
  #readCaret() {
    const text = this.#caret.value.normalize("NFC");
    if (/\[[^\]]*$/.test(text)) return;
    this.#resetCaret();
    if (text === "") this.#erase(true);
    else if (text !== PADDING) this.#type(text.match(TYPED) ?? []);
  }

  /** A letter never takes the place of a block, and the cursor waits on the first in its way. */
  #type(pieces) {
    const cursor = this.#cursor;
    let draft = this.#draft;
    for (const piece of pieces) {
      const letters = piece.replace(/[^\p{L}\p{M}\p{Nd}]/gu, "").toUpperCase();
      if (piece === "." || piece === BLOCK) {
        draft = this.#withBlock(draft, !this.#isBlock(cursor.cell, draft));
        cursor.advance();
      } else if (letters && !this.#isBlock(cursor.cell, draft)) {
        draft = withCells(draft, [[cursor.cell, letters]]);
        cursor.advance();
      }
    }
    this.#host.onEdit(draft);
  }
}
