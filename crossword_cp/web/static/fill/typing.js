// What typing does to a draft. Each function gives the new `draft`, and may give a `notice`:
// no typed letter is ever destroyed or ignored without one.

import { BLOCK, EMPTY, among, slotTitle, slotsOf } from "../common/slots.js";
import { orbit } from "../common/symmetry.js";
import { place } from "../common/text.js";
import {
  entryOf,
  isLetter,
  isMarked,
  isTypedInFull,
  shownCells,
  sizeOf,
  withBarToggled,
  withBlock,
  withCells,
  withMarking,
} from "./draft.js";

const PIECES = /\[[^\]]*\]|[.#*%|_]|[\p{L}\p{Nd}]\p{M}*/gu;
const MARKINGS = { "*": "circles", "%": "shading" };
const BARS = { "|": [0, 0.5], _: [0.5, 0] };
const UNDO = "Undo brings it back.";

const at = (draft, [row, column]) => draft.cells[row][column];

/** The text of a cell. It may hold symbols, but none that would read as a block or a blank. */
const cellText = (typed) => typed.replace(/[\s[\].#]/g, "").toUpperCase();

/** Type letters, rebuses in brackets, and the keys for blocks, markings and bars. */
export function typed(draft, cursor, text, symmetry) {
  let notice;
  for (const piece of text.match(PIECES) ?? []) {
    const done = typedPiece(draft, cursor, piece, symmetry);
    [draft, notice] = [done.draft, notice ?? done.notice];
    cursor.fit(slotsOf(draft), sizeOf(draft));
  }
  return { draft, notice };
}

function typedPiece(draft, cursor, piece, symmetry) {
  const { cell } = cursor;
  if (piece in MARKINGS) {
    const kind = MARKINGS[piece];
    return { draft: withMarking(draft, kind, cell, !isMarked(draft, kind, cell)) };
  }
  if (piece in BARS) {
    const edge = cell.map((value, axis) => value + BARS[piece][axis]);
    return { draft: withBarToggled(draft, edge, symmetry) };
  }
  if (piece !== "." && piece !== BLOCK) return typedLetter(draft, cursor, cellText(piece));
  // After a whole entry, the key stands for the block that ends it.
  const isClosing = cursor.isAtEnd;
  if (isClosing && !cursor.advance()) return { draft };
  const done = blocked(draft, cursor.cell, isClosing || at(draft, cursor.cell) !== BLOCK, symmetry);
  if (done.draft !== draft) cursor.advance();
  return done;
}

function typedLetter(draft, cursor, text) {
  const { cell, slot } = cursor;
  const old = at(draft, cell);
  if (!text) return { draft };
  if (old === BLOCK)
    return { draft, notice: [`${text} was not typed`, "This is a block. Delete lifts it."] };
  if (cursor.isAtEnd && old !== EMPTY) {
    const full = slot ? `${slotTitle(slot)} is full` : "This cell is full";
    return { draft, notice: [`${text} was not typed`, `${full}. Enter goes to the next slot.`] };
  }
  const crossing = wholeEntriesAt(draft, cell).find((each) => each.direction !== slot.direction);
  const isSpoilt = crossing && old !== text;
  cursor.advanceInSlot();
  return {
    draft: withCells(draft, [[cell, text]]),
    notice: isSpoilt ? [`${text} replaced ${letterAt(draft, cell, crossing)}`, UNDO] : undefined,
  };
}

/** Place a block and its mirror images, or lift them. */
export function blocked(draft, cell, isBlock, symmetry) {
  const [, ...images] = orbit(symmetry, cell, ...sizeOf(draft));
  const inTheWay = isBlock && images.find((image) => isLetter(at(draft, image)));
  if (inTheWay) {
    const why = `Its mirror would cover ${letterAt(draft, inTheWay)}. Erase that first.`;
    return { draft, notice: ["No block was placed", why] };
  }
  const covers = isBlock && isLetter(at(draft, cell));
  return {
    draft: withBlock(draft, cell, isBlock, symmetry),
    notice: covers ? [`The block replaced ${letterAt(draft, cell)}`, UNDO] : undefined,
  };
}

export function erased(draft, cursor, isBackward, symmetry) {
  const [row, column] = cursor.cell;
  if (isBackward && shownCells(draft)[row][column] === EMPTY) cursor.advanceInSlot(-1);
  cursor.isAtEnd = false;
  if (at(draft, cursor.cell) === BLOCK) return blocked(draft, cursor.cell, false, symmetry);
  return { draft: withCells(draft, [[cursor.cell, EMPTY]]) };
}

function wholeEntriesAt(draft, cell) {
  return slotsOf(draft).filter((slot) => among(slot.cells)(...cell) && isTypedInFull(draft, slot));
}

function letterAt(draft, cell, slot = wholeEntriesAt(draft, cell)[0]) {
  const where = slot ? `of ${entryOf(draft.cells, slot).join("")}` : `at ${place(...cell)}`;
  return `the ${at(draft, cell)} ${where}`;
}
