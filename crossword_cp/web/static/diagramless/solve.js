// What a solver has given and worked out so far. A state is never changed in place.
//
// It has the form's fields; `marks` and `hinted` cells, under keys such as "0,3"; the `sheet` of
// clues and credits from a file; and what each field that the page set had been `before`.

import { newId } from "../common/history.js";
import { UNKNOWN, filledWith, isSide } from "../common/slots.js";

const FIELDS = {
  clues: "",
  height: "",
  width: "",
  start: "",
  symmetry: "any",
  answers: "",
  style: "any",
  allow_blank_edges: false,
};
const SHAPE = ["height", "width", "symmetry", "style"];
const USUAL_SIDE = 15;

/** What Undo leaves alone. */
export const TYPED = [...Object.keys(FIELDS), "sheet", "before"];

export function solveOf(fields = {}) {
  return { id: newId(), ...FIELDS, sheet: {}, before: {}, marks: {}, hinted: {}, ...fields };
}

/** Another puzzle. The user's own size, symmetry and style stay, as likely to hold again. */
export function nextSolve(state, fields) {
  const { height, width, symmetry, style, allow_blank_edges } = withoutFound(state);
  return solveOf({ height, width, symmetry, style, allow_blank_edges, ...fields });
}

/** With fields that the page has found out, which are true of this puzzle only. */
export function withFound(state, fields) {
  const before = Object.fromEntries(Object.keys(fields).map((name) => [name, state[name]]));
  return { ...state, ...fields, before: { ...before, ...state.before } };
}

const withoutFound = (state) => ({ ...state, ...state.before, before: {} });

/** Without the shape that the page guessed. What it corrected, at a press, stays corrected. */
export function withoutGuess(state) {
  const isGuessed = ([name, old]) => SHAPE.includes(name) && old === FIELDS[name];
  const found = Object.entries(state.before);
  const before = Object.fromEntries(found.filter((field) => !isGuessed(field)));
  return { ...state, ...Object.fromEntries(found.filter(isGuessed)), before };
}

export function withTyped(state, name, value) {
  const { [name]: _, ...before } = state.before;
  return { ...state, [name]: value, before };
}

/** Whether so much of the clues went at one stroke that these must be another puzzle's. */
export function isAnotherPuzzle(old, now) {
  const most = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === now[start]) start += 1;
  while (start + end < most && old.at(-1 - end) === now.at(-1 - end)) end += 1;
  const gone = old.length - start - end;
  return old !== "" && (now === "" || gone > Math.max(old.length / 3, 6));
}

export const hasSize = ({ height, width }) => [height, width].every((text) => isSide(Number(text)));

/** The marks as rows. Those outside the grid are kept, in case its size is put back. */
export function markedRows({ height, width, marks, hinted }) {
  const size = [height, width].map((text) => (isSide(Number(text)) ? Number(text) : USUAL_SIDE));
  return filledWith(...size, UNKNOWN).map((line, row) =>
    line.map((unmarked, column) => marks[[row, column]] ?? hinted[[row, column]] ?? unmarked),
  );
}

export const cellsOf = (marks) => Object.keys(marks).map((key) => key.split(",").map(Number));

export function without(marks, cells) {
  const keys = new Set(cells.map(String));
  return Object.fromEntries(Object.entries(marks).filter(([key]) => !keys.has(key)));
}

export function withoutMarks(state, cells) {
  return { ...state, marks: without(state.marks, cells), hinted: without(state.hinted, cells) };
}

export function withMark(state, cell, mark) {
  const cleared = withoutMarks(state, [cell]);
  return mark === UNKNOWN ? cleared : { ...cleared, marks: { ...cleared.marks, [cell]: mark } };
}
