// Where typing goes: a cell and a direction.

import { moved } from "./board.js";

export class Cursor {
  cell = [0, 0];
  direction = "A";
  #slots = [];
  #size = [1, 1];

  fit(slots, size) {
    this.#slots = slots;
    this.#size = size;
    this.move([0, 0]);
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

  /** Go on, or with -1 back, by one cell in the current direction. */
  advance(sign = 1) {
    this.move(this.direction === "A" ? [0, sign] : [sign, 0]);
  }

  /** Likewise, but never out of the slot. Returns whether it moved. */
  advanceInSlot(sign = 1) {
    const cells = this.slot?.cells ?? [];
    const next = cells[cells.findIndex((cell) => this.isAt(cell)) + sign];
    this.cell = next ?? this.cell;
    return Boolean(next);
  }

  turn() {
    this.direction = this.direction === "A" ? "D" : "A";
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
