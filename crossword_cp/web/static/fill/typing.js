// What typing does to a draft. Each function gives the new `draft`, and may give a `notice`:
// no key is ignored without one.
//
// A typed letter is locked. No block covers it, and a word that crosses its entry leaves it alone.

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
const ADVICE = "To change it, erase it or press Unlock.";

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
  const crossing = crossingEntry(draft, cursor);
  if (crossing) cursor.erasable.delete(String(cell));
  else cursor.erasable.add(String(cell));
  cursor.advanceInSlot();
  if (!crossing) return { draft: withCells(draft, [[cell, text]]) };
  if (old === text) return { draft };
  const why = `It would replace ${letterAt(draft, cell, crossing)}, which is locked. ${ADVICE}`;
  return { draft, notice: [`${text} was not typed`, why] };
}

/** Place a block and its mirror images, or lift them. */
export function blocked(draft, cell, isBlock, symmetry) {
  const covered = isBlock ? orbit(symmetry, cell, ...sizeOf(draft)) : [];
  const inTheWay = covered.find((each) => isLetter(at(draft, each)));
  if (!inTheWay) return { draft: withBlock(draft, cell, isBlock, symmetry) };
  const subject = inTheWay === covered[0] ? "It" : "Its mirror";
  const why = `${subject} would cover ${letterAt(draft, inTheWay)}, which is locked. ${ADVICE}`;
  return { draft, notice: ["No block was placed", why] };
}

/** Delete erases the cursor's cell. Backspace goes back, and passes over a crossing entry. */
export function erased(draft, cursor, isBackward, symmetry) {
  const isSpared = () =>
    isBackward && !cursor.erasable.has(String(cursor.cell)) && crossingEntry(draft, cursor);
  const [row, column] = cursor.cell;
  const isPassed = shownCells(draft)[row][column] === EMPTY || (isSpared() && !cursor.isAtEnd);
  if (isBackward && isPassed) cursor.advanceInSlot(-1);
  cursor.isAtEnd = false;
  if (isSpared()) {
    const letter = letterAt(draft, cursor.cell, crossingEntry(draft, cursor));
    const why = `Backspace passes over ${letter}. Click it first to erase it.`;
    return { draft, notice: ["A locked letter was kept", why] };
  }
  if (at(draft, cursor.cell) === BLOCK) return blocked(draft, cursor.cell, false, symmetry);
  return { draft: withCells(draft, [[cursor.cell, EMPTY]]) };
}

/** The entry typed in full that crosses the cursor's slot at its cell, if there is one. */
function crossingEntry(draft, { cell, slot }) {
  return wholeEntriesAt(draft, cell).find((each) => each.direction !== slot.direction);
}

function wholeEntriesAt(draft, cell) {
  return slotsOf(draft).filter((slot) => among(slot.cells)(...cell) && isTypedInFull(draft, slot));
}

function letterAt(draft, cell, slot = wholeEntriesAt(draft, cell)[0]) {
  const where = slot ? `of ${entryOf(draft.cells, slot).join("")}` : `at ${place(...cell)}`;
  return `the ${at(draft, cell)} ${where}`;
}
