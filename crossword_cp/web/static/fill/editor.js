// The grid of the Fill tab: draw it, and turn clicks and keys into edits.

import { ARROWS, cellAt, drawBoard, letterIn, offerZoom, placeOf } from "../common/board.js";
import { byId, isTouch, onPress, reveal } from "../common/dom.js";
import { newId } from "../common/history.js";
import { BLOCK, EMPTY, among, numbering, slotTitle, slotsOf } from "../common/slots.js";
import { place } from "../common/text.js";
import { Cursor } from "./cursor.js";
import { isMarked, shownCells, sizeOf, withBarToggled, withMarking } from "./draft.js";
import { RebusBox } from "./rebus-box.js";
import { blocked, erased, typed } from "./typing.js";

// Phones report no Backspace in an empty field, so the field always holds this to delete.
const PADDING = " ";

export class Editor {
  #board = byId("grid");
  #caret = byId("caret");
  #cursor = new Cursor();
  #rebus = new RebusBox(this.#caret, (text) => this.#type(text));
  #overlay = {};
  #host;

  /** `host` has `draft()`, `symmetry()`, `onEdit({ draft, notice }, run)` and `onMove()`. */
  constructor(host) {
    this.#host = host;
    this.#caret.value = PADDING;
    this.#caret.addEventListener("keydown", (event) => this.#press(event));
    this.#caret.addEventListener("input", (event) => event.isComposing || this.#readCaret());
    this.#caret.addEventListener("compositionend", () => this.#readCaret());
    this.#caret.addEventListener("focus", () => this.#resetCaret());
    this.#listenToPointer();
    onPress("open-rebus", () => this.#openRebus());
    offerZoom("fill", this.#board);
  }

  get #draft() {
    return this.#host.draft();
  }

  get slot() {
    return this.#cursor.slot;
  }

  get cell() {
    return this.#cursor.cell;
  }

  /** On a phone the keyboard would cover the grid, so there only a tap on a cell brings it up. */
  focus() {
    if (!isTouch()) this.#caret.focus({ preventScroll: true });
  }

  /** Take a key that was pressed outside the grid. A letter then arrives through the field. */
  adopt(event) {
    this.#caret.focus({ preventScroll: true });
    this.#press(event);
  }

  moveTo(cell) {
    this.#cursor.cell = cell;
    this.#afterMove();
  }

  select(slot) {
    this.#cursor.enter(slot);
    this.#afterMove();
  }

  /**
   * `overlay` has `groups` of cells under the names of classes, and `faint` letters by cell. It may
   * have a `draft` to draw in place of the one that is edited.
   */
  show(overlay) {
    this.#overlay = overlay;
    this.#cursor.fit(slotsOf(this.#draft), sizeOf(this.#draft));
    this.#draw();
  }

  #draw() {
    const [draft, { slot, cell }] = [this.#overlay.draft ?? this.#draft, this.#cursor];
    const shown = shownCells(draft);
    const numberAt = numbering(slotsOf(draft));
    const shades = Object.fromEntries(draft.shading.map(([r, c, colour]) => [[r, c], colour]));
    const groups = Object.entries({
      cursor: [cell],
      "in-slot": slot?.cells ?? [],
      circled: draft.circles,
      void: draft.voids,
      "bar-right": draft.bars_right,
      "bar-below": draft.bars_below,
      ...this.#overlay.groups,
    }).map(([name, cells]) => [name, among(cells)]);
    drawBoard(this.#board, ...sizeOf(draft), (row, column) => {
      const text = shown[row][column];
      const classes = Object.fromEntries(groups.map(([name, has]) => [name, has(row, column)]));
      classes.block = text === BLOCK;
      classes.pencilled = text !== draft.cells[row][column];
      return {
        text: letterIn(text),
        number: numberAt(row, column),
        shade: shades[[row, column]],
        faint: text === EMPTY && this.#overlay.faint?.[[row, column]],
        classes,
      };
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
    if (document.activeElement === this.#caret) reveal(cellAt(this.#board, this.cell));
    this.#host.onMove();
  }

  #isBlock([row, column]) {
    return this.#draft.cells[row][column] === BLOCK;
  }

  #listenToPointer() {
    // While the mouse is dragged: what it does to each cell that it enters.
    let paint = null;
    this.#board.addEventListener("mousedown", (event) => {
      const cell = placeOf(event);
      if (!cell) return;
      event.preventDefault();
      this.#rebus.commit();
      const tool = event.button === 2 ? "blocks" : byId("tool").querySelector(":checked").value;
      const isTurning = this.#cursor.isAt(cell) && document.activeElement === this.#caret;
      this.#cursor.cell = cell;
      if (tool === "letters") {
        if (isTurning) this.#cursor.turn();
        this.#caret.focus({ preventScroll: true });
      } else {
        if (tool === "bars") this.#toggleBar(cell, event);
        else (paint = this.#brush(tool, cell))(cell);
        this.focus();
      }
      this.#afterMove();
    });
    this.#board.addEventListener("mouseover", (event) => {
      if (paint && event.buttons && placeOf(event)) paint(placeOf(event));
    });
    document.addEventListener("mouseup", () => (paint = null));
    this.#board.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /** A drag gives every cell what it gave the first, and is one step to undo. */
  #brush(tool, first) {
    const isOn = !(tool === "blocks" ? this.#isBlock(first) : isMarked(this.#draft, tool, first));
    const run = newId();
    return (cell) => {
      this.#cursor.cell = cell;
      const done =
        tool === "blocks"
          ? blocked(this.#draft, cell, isOn, this.#host.symmetry())
          : { draft: withMarking(this.#draft, tool, cell, isOn) };
      this.#host.onEdit(done, run);
    };
  }

  /** The bar is on the side of the cell that is nearest to the pointer. */
  #toggleBar([row, column], { clientX, clientY }) {
    const { x, y, width } = cellAt(this.#board, [row, column]).getBoundingClientRect();
    const [down, right] = [clientY - y - width / 2, clientX - x - width / 2];
    const edge =
      Math.abs(down) > Math.abs(right)
        ? [row + (down < 0 ? -0.5 : 0.5), column]
        : [row, column + (right < 0 ? -0.5 : 0.5)];
    this.#host.onEdit({ draft: withBarToggled(this.#draft, edge, this.#host.symmetry()) });
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const [cursor, arrow] = [this.#cursor, ARROWS[event.key]];
    if (arrow) {
      const isSideways = (arrow[0] ? "D" : "A") !== cursor.direction;
      if (isSideways) cursor.turn();
      if (!isSideways || this.#isBlock(cursor.cell)) cursor.move(arrow);
    } else if (event.key === " ") cursor.turn();
    else if (event.key === "Enter") cursor.nextSlot(event.shiftKey ? -1 : 1);
    else if (event.key === "Home") cursor.cell = cursor.slot?.cells[0] ?? cursor.cell;
    else if (event.key === "End") cursor.cell = cursor.slot?.cells.at(-1) ?? cursor.cell;
    else if (event.key === "Insert") this.#openRebus();
    else if (event.key === "Backspace" || event.key === "Delete")
      this.#erase(event.key === "Backspace");
    else return;
    event.preventDefault();
    this.#resetCaret();
    this.#afterMove();
  }

  #erase(isBackward) {
    const run = `erasing ${this.#cursor.visit}`;
    this.#host.onEdit(erased(this.#draft, this.#cursor, isBackward, this.#host.symmetry()), run);
  }

  #resetCaret() {
    this.#caret.value = PADDING;
    // In some browsers, moving a field's selection gives it the focus.
    if (document.activeElement === this.#caret)
      this.#caret.setSelectionRange(PADDING.length, PADDING.length);
  }

  /** Letters come through the field and not as keys, so pasting and dead keys work too. */
  #readCaret() {
    const text = this.#caret.value.normalize("NFC");
    const [, whole, opened] = text.match(/^(.*?)(\[[^\]]*)?$/s);
    this.#resetCaret();
    if (text === "") this.#erase(true);
    else this.#type(whole);
    if (opened) this.#openRebus(opened.slice(1));
  }

  /** The letters of one entry are one step to undo. */
  #type(text) {
    const run = /[.#*%|_]/.test(text) ? null : `typing ${this.#cursor.visit}`;
    const done = typed(this.#draft, this.#cursor, text, this.#host.symmetry());
    this.#host.onEdit(done, run);
    this.#afterMove();
  }

  /** Without `text`, it is the cell's own letters that are edited. */
  #openRebus(text) {
    const [row, column] = this.cell;
    if (text === undefined) this.#cursor.isAtEnd = false;
    this.#rebus.open(
      cellAt(this.#board, this.cell),
      text ?? letterIn(this.#draft.cells[row][column]),
    );
  }
}
