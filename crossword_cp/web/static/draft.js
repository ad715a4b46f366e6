// A grid under construction. A draft is never changed: each function gives a new one.
//
// `cells` holds the blocks and the letters that the user typed. `pencil` holds the filler's
// letters, which show where `cells` is empty and bind nothing.

import { BLOCK, EMPTY, filledWith, slotsOf } from "./slots.js";
import { orbit } from "./symmetry.js";

export function draftOf(cells, others = {}) {
  const pencil = filledWith(cells.length, cells[0].length, EMPTY);
  const plain = {
    bars_right: [],
    bars_below: [],
    circles: [],
    title: "",
    author: "",
    original: null,
  };
  return { cells, pencil, ...plain, ...others };
}

export const sizeOf = ({ cells }) => [cells.length, cells[0].length];

/** The typed letters over the pencilled ones. */
export function shownCells({ cells, pencil }) {
  return cells.map((line, row) =>
    line.map((text, column) => (text === EMPTY ? pencil[row][column] : text)),
  );
}

/** The grid as the server takes it. */
export function drawing(draft, cells = draft.cells) {
  return { cells, bars_right: draft.bars_right, bars_below: draft.bars_below };
}

export const entryOf = (cells, slot) => slot.cells.map(([row, column]) => cells[row][column]);

/** `changes` are pairs of a cell and its new text. */
export function withCells(draft, changes) {
  const [cells, pencil] = structuredClone([draft.cells, draft.pencil]);
  for (const [[row, column], text] of changes) {
    cells[row][column] = text;
    pencil[row][column] = EMPTY;
  }
  return { ...draft, cells, pencil };
}

export function withBlock(draft, cell, isBlock, symmetry) {
  const changing = orbit(symmetry, cell, ...sizeOf(draft)).filter(
    ([row, column]) => (draft.cells[row][column] === BLOCK) !== isBlock,
  );
  return withCells(
    draft,
    changing.map((each) => [each, isBlock ? BLOCK : EMPTY]),
  );
}

export function withFill(draft, fill) {
  const pencil = fill.map((line, row) =>
    line.map((text, column) => (draft.cells[row][column] === EMPTY ? text : EMPTY)),
  );
  return { ...draft, pencil };
}

export const withoutFill = (draft) => ({ ...draft, pencil: filledWith(...sizeOf(draft), EMPTY) });

export const withFillKept = (draft) => withoutFill({ ...draft, cells: shownCells(draft) });

export const hasFill = (draft) => draft.pencil.flat().some((text) => text !== EMPTY);

/** A slot typed in full is emptied, but for its rebuses and the whole entries that cross it. */
export function withSlotOpen(draft, slot) {
  const isWhole = (each) => !entryOf(draft.cells, each).includes(EMPTY);
  if (!isWhole(slot)) return draft;
  const crossing = slotsOf(draft).filter(
    (each) => each.direction !== slot.direction && isWhole(each),
  );
  const held = new Set(crossing.flatMap((each) => each.cells.map(String)));
  const free = slot.cells.filter(
    ([r, c]) => !held.has(String([r, c])) && [...draft.cells[r][c]].length === 1,
  );
  return withCells(
    draft,
    free.map((cell) => [cell, EMPTY]),
  );
}

/** Type a word that fits what the slot already holds, where a rebus takes several letters. */
export function withWord(draft, slot, word) {
  const letters = [...word];
  const changes = entryOf(draft.cells, slot).map((text, index) => {
    const taken = letters.splice(0, [...text].length).join("");
    return [slot.cells[index], text === EMPTY ? taken : text];
  });
  return withCells(draft, changes);
}
