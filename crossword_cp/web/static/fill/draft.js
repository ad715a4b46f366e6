// A whole puzzle under construction. A draft is never changed: each function gives a new one.
//
// `cells` holds the blocks and the letters that the user typed. `pencil` holds the filler's
// letters, which show where `cells` is empty and bind nothing. `wild` cells, which come only from a
// file, are left empty by a fill. `favourites` are words that Polish and Replace leave alone. A
// stored draft may lack those two fields.

import { newId } from "../common/history.js";
import { BLOCK, EMPTY, among, filledWith, slotsOf } from "../common/slots.js";
import { orbit } from "../common/symmetry.js";

const MOST_OPEN_CELLS = 64;
const SHADE = "#c0c0c0";

export const CREDITS = ["title", "author", "copyright", "notes"];
/**
 * What Undo leaves alone. `others` is whatever a file had that the page does not edit, and
 * `original` names a file whose clues the migration has yet to read.
 */
export const TYPED = [...CREDITS, "clues", "others", "original"];

export function draftOf(cells, fields = {}) {
  return {
    id: newId(),
    cells,
    pencil: filledWith(cells.length, cells[0].length, EMPTY),
    bars_right: [],
    bars_below: [],
    circles: [],
    shading: [],
    voids: [],
    ...Object.fromEntries(CREDITS.map((name) => [name, ""])),
    clues: [],
    others: {},
    ...fields,
  };
}

export const isLetter = (text) => text !== EMPTY && text !== BLOCK;

export const sizeOf = ({ cells }) => [cells.length, cells[0].length];

/** The typed letters over the pencilled ones. */
export function shownCells({ cells, pencil }) {
  return cells.map((line, row) =>
    line.map((text, column) => (text === EMPTY ? pencil[row][column] : text)),
  );
}

/** The grid as the server takes it. */
export function drawing(draft, cells = draft.cells) {
  return { cells, bars_right: draft.bars_right, bars_below: draft.bars_below, wild: draft.wild };
}

export const entryOf = (cells, slot) => slot.cells.map(([row, column]) => cells[row][column]);

export const wordOf = (cells, slot) => entryOf(cells, slot).join("");

/** The fields that a search may change, as a choice of `Preview.offer` holds them. */
export const lettersOf = ({ cells, pencil }) => ({ cells, pencil });

/** `changes` are pairs of a cell and its new text. */
export function withCells(draft, changes) {
  const [cells, pencil] = structuredClone([draft.cells, draft.pencil]);
  for (const [[row, column], text] of changes) {
    cells[row][column] = text;
    pencil[row][column] = EMPTY;
  }
  const voids = draft.voids.filter(([row, column]) => cells[row][column] === BLOCK);
  const wild = draft.wild?.filter(([row, column]) => cells[row][column] === EMPTY);
  const isBlocked = among(changes.filter(([, text]) => text === BLOCK).map(([cell]) => cell));
  const [circles, shading] = [draft.circles, draft.shading].map((places) =>
    places.filter(([row, column]) => !isBlocked(row, column)),
  );
  return { ...draft, cells, pencil, voids, wild, circles, shading };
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

/** `places` with these among them, or without. A shaded cell's place has its colour too. */
function toggled(places, these, isOn) {
  const isOneOfThese = among(these);
  const others = places.filter(([row, column]) => !isOneOfThese(row, column));
  return isOn ? [...others, ...these] : others;
}

export const isMarked = (draft, kind, cell) => among(draft[kind])(...cell);

/** `kind` is `circles` or `shading`. A block takes neither. */
export function withMarking(draft, kind, cell, isOn) {
  if (isOn && draft.cells[cell[0]][cell[1]] === BLOCK) return draft;
  const place = kind === "shading" ? [...cell, SHADE] : cell;
  return { ...draft, [kind]: toggled(draft[kind], [place], isOn) };
}

/** Place or lift the bar at `edge`, which is half way between two cells, and its mirror images. */
export function withBarToggled(draft, edge, symmetry) {
  const [height, width] = sizeOf(draft);
  if (Math.min(...edge) < 0 || edge[0] > height - 1 || edge[1] > width - 1) return draft;
  const kindOf = ([row]) => (Number.isInteger(row) ? "bars_right" : "bars_below");
  const isOn = !isMarked(draft, kindOf(edge), edge.map(Math.floor));
  return orbit(symmetry, edge, height, width).reduce((barred, each) => {
    const kind = kindOf(each);
    return { ...barred, [kind]: toggled(barred[kind], [each.map(Math.floor)], isOn) };
  }, draft);
}

export function withFill(draft, fill) {
  const pencil = fill.map((line, row) =>
    line.map((text, column) => (draft.cells[row][column] === EMPTY ? text : EMPTY)),
  );
  return { ...draft, pencil };
}

/** Take a fill whose blocks may lie elsewhere. It has none on a typed letter. */
export function withFillAndBlocks(draft, fill) {
  const isBlock = (cells, [row, column]) => cells[row][column] === BLOCK;
  const changes = allCells(draft)
    .filter((cell) => isBlock(fill, cell) !== isBlock(draft.cells, cell))
    .map((cell) => [cell, isBlock(fill, cell) ? BLOCK : EMPTY]);
  return withFill(withCells(draft, changes), fill);
}

export const isFull = (draft) => !shownCells(draft).flat().includes(EMPTY);

export const withoutFill = (draft) => ({ ...draft, pencil: filledWith(...sizeOf(draft), EMPTY) });

export const withFillKept = (draft) => withoutFill({ ...draft, cells: shownCells(draft) });

export const hasFill = (draft) => draft.pencil.flat().some((text) => text !== EMPTY);

/** Make the letters in `places` the user's own, or the filler's. A rebus is always the user's. */
export function withLock(draft, places, isLocked) {
  const shown = shownCells(draft);
  const [cells, pencil] = structuredClone([draft.cells, draft.pencil]);
  for (const [row, column] of places) {
    const text = shown[row][column];
    if (!/^[\p{L}\p{Nd}]$/u.test(text)) continue;
    [cells[row][column], pencil[row][column]] = isLocked ? [text, EMPTY] : [EMPTY, text];
  }
  return { ...draft, cells, pencil };
}

/** A large grid with nothing in it has no fill worth looking for. */
export function isUntouched({ cells, bars_right, bars_below }) {
  const texts = cells.flat();
  const bars = bars_right.length + bars_below.length;
  return texts.length > MOST_OPEN_CELLS && !bars && texts.every((text) => text === EMPTY);
}

export const allCells = ({ cells }) =>
  cells.flatMap((line, row) => line.map((_, column) => [row, column]));

/** The cells of a slot that no entry typed in full crosses. */
export function ownCells(draft, slot) {
  const crossing = slotsOf(draft).filter(
    (each) => each.direction !== slot.direction && isTypedInFull(draft, each),
  );
  const isHeld = among(crossing.flatMap((each) => each.cells));
  return slot.cells.filter((cell) => !isHeld(...cell));
}

export const isTypedInFull = (draft, slot) => !entryOf(draft.cells, slot).includes(EMPTY);

/** A slot typed in full is unlocked, but for its rebuses and the whole entries that cross it. */
export function withSlotOpen(draft, slot) {
  if (!isTypedInFull(draft, slot)) return draft;
  return withLock(draft, ownCells(draft, slot), false);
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
