// Turn what version 1 stored into version 2.
//
// Version 1 kept whole states in its histories. A draft had no clues: it named the file that it
// came from, and that file was kept apart.

import { isSame, newId, split } from "../common/history.js";
import { EMPTY } from "../common/slots.js";
import { PREFIX as PRESENT, recallFiles, transact } from "../common/storage.js";
import { TYPED as TYPED_OF_A_SOLVE, solveOf } from "../diagramless/solve.js";
import { TYPED as TYPED_OF_A_DRAFT, allCells, draftOf, shownCells, sizeOf } from "../fill/draft.js";
import { draftFrom, readPuzzle } from "../fill/puzzle-files.js";
import { PREFIX as VERSION_2 } from "./version-2.js";

export const PREFIX = "crossword-cp.1";
const MOST_MIRRORED_CELLS = 8;
const HISTORIES = {
  diagramless: ({ states, at }) => historyOf(states.map(solveOf), at, TYPED_OF_A_SOLVE),
  draft({ states, at }) {
    const drafts = states.map((state) => draftOf(state.cells, state));
    return historyOf(drafts, at, TYPED_OF_A_DRAFT, isAnEdit);
  },
};

export async function copyFiles() {
  const lists = await recallFiles(PREFIX, "lists");
  if (lists && !(await recallFiles(VERSION_2, "lists")))
    await transact(VERSION_2, "readwrite", (store) => store.put(lists, "lists"));
}

/** Give a stored value as version 2 would have it. Settings are the same in both. */
export const upgraded = (key, value) => (value && HISTORIES[key] ? HISTORIES[key](value) : value);

/**
 * States whose text differs become different puzzles, so that every one can be reached again,
 * unless the later one `continues` the earlier. Such a puzzle has the text that was last on show.
 */
function historyOf(states, at, typedFields, continues = () => false) {
  const [steps, typed] = [[], {}];
  let [id, lastText] = [];
  states.forEach((state, index) => {
    const [step, text] = split(state, typedFields);
    if (!index || !(isSame(text, lastText) || continues(states[index - 1], state))) id = newId();
    const shown = Object.entries(id === steps[at]?.id ? typed[id] : {});
    typed[id] = { ...text, ...Object.fromEntries(shown.filter(([, value]) => value)) };
    steps.push({ ...step, id });
    lastText = text;
  });
  return { steps, typed, at };
}

/** One edit changes no more than an entry or a block's mirror images, and leaves something. */
function isAnEdit(before, after) {
  const size = sizeOf(after);
  if (before.original !== after.original || !isSame(sizeOf(before), size)) return false;
  const shown = shownCells(before);
  const isChanged = ([row, column]) =>
    ![before.cells[row][column], shown[row][column]].includes(after.cells[row][column]);
  const changes = allCells(after).filter(isChanged).length;
  const isBlank = shownCells(after).every((row) => row.every((text) => text === EMPTY));
  return !isBlank && changes <= Math.max(MOST_MIRRORED_CELLS, ...size);
}

/** A puzzle names its file until that has been read, so a failure is tried again next time. */
export async function readOriginals(store, unread) {
  const stored = () => JSON.parse(store.getItem(`${PRESENT}.draft`));
  const waiting = Object.values(stored()?.typed ?? {}).map((text) => text.original);
  for (const key of new Set(waiting.filter(Boolean))) {
    const file = (await recallFiles(PREFIX, "originals"))?.[key];
    const found = file && (await readPuzzle({ file }).catch(() => null));
    if (!found) unread.add(key.slice(key.indexOf(" ") + 1));
    if (!found && file) continue;
    const history = stored();
    for (const [id, { original, ...text }] of Object.entries(history.typed)) {
      if (original !== key) continue;
      history.typed[id] = text;
      if (found) adopt(history, id, draftFrom(found));
    }
    store.setItem(`${PRESENT}.draft`, JSON.stringify(history));
  }
}

function adopt(history, id, whole) {
  const { title, author, clues } = history.typed[id];
  const [{ circles, shading, voids }, text] = split(whole, TYPED_OF_A_DRAFT);
  history.typed[id] = { ...text, title, author, clues: [...clues, ...text.clues] };
  history.steps = history.steps.map((step) =>
    step.id === id ? { ...step, circles, shading, voids } : step,
  );
}
