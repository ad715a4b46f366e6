// Where typing goes: a cell and a direction.

import { moved } from "../common/board.js";

export class Cursor {
  direction = "A";
  /** Whether the slot's last letter was just typed. The cursor waits on it, and takes no more. */
  isAtEnd = false;
  /** Changes whenever the cursor is moved other than by typing, which ends a step of Undo. */
  visit = 0;
  /** The cells, as text, whose letters Backspace may take: the one picked, and those just typed. */
  erasable = new Set();
  #cell = [0, 0];
  #slots = [];
  #size = [1, 1];

  fit(slots, size) {
    this.#slots = slots;
    this.#size = size;
    this.#cell = moved(this.#cell, [0, 0], ...size);
  }

  get cell() {
    return this.#cell;
  }

  set cell(cell) {
    this.#cell = cell;
    this.isAtEnd = false;
    this.visit += 1;
    this.erasable = new Set([String(cell)]);
  }

  /** The slot that holds the cursor: in its direction, if there is one. */
  get slot() {
    const here = this.#slots.filter((slot) => slot.cells.some((cell) => this.isAt(cell)));
    return here.find((slot) => slot.direction === this.direction) ?? here[0];
  }

  isAt([row, column]) {
    return row === this.cell[0] && column === this.cell[1];
  }

  move(offset) {
    this.cell = moved(this.cell, offset, ...this.#size);
  }

  /** Go on by one cell in the current direction. Returns whether it moved. */
  advance() {
    const before = this.cell;
    this.move(this.direction === "A" ? [0, 1] : [1, 0]);
    return !this.isAt(before);
  }

  /** Go on, or with -1 back, but never out of the slot. */
  advanceInSlot(sign = 1) {
    const cells = this.slot?.cells ?? [];
    // In a cell with one slot, the cursor may face the other way, and would turn at a crossing.
    this.direction = this.slot?.direction ?? this.direction;
    const next = cells[cells.findIndex((cell) => this.isAt(cell)) + sign];
    this.#cell = next ?? this.#cell;
    this.isAtEnd = !next && sign > 0;
  }

  turn() {
    this.direction = this.direction === "A" ? "D" : "A";
    this.move([0, 0]);
  }

  enter(slot) {
    this.cell = slot.cells[0];
    this.direction = slot.direction;
  }

  nextSlot(sign) {
    const slots = this.#slots;
    const index = this.slot ? slots.indexOf(this.slot) + sign : this.#indexAfterBlock();
    if (slots.length) this.enter(slots.at(index % slots.length));
  }

  #indexAfterBlock() {
    const [row, column] = this.cell;
    const isLater = ([r, c]) => r > row || (r === row && c > column);
    return Math.max(
      0,
      this.#slots.findIndex((s) => s.direction === this.direction && isLater(s.cells[0])),
    );
  }
}
