// Carry over what version 1 stored. It is left where it is, so nothing rests on this going well.
//
// Version 1 kept whole states in its histories. A draft had no clues: it named the file that it
// came from, and that file was kept apart.

import { isSame, newId, split } from "./common/history.js";
import { PREFIX, recallFiles, transact } from "./common/storage.js";
import { TYPED as TYPED_OF_A_SOLVE, solveOf } from "./diagramless/solve.js";
import { TYPED as TYPED_OF_A_DRAFT, draftOf } from "./fill/draft.js";
import { draftFrom, readPuzzle } from "./fill/puzzle-files.js";

const OLD = "crossword-cp.1";
const SETTINGS = ["tab", "live", "no-spoilers", "fill"];
const HISTORIES = {
  diagramless: (old) => historyOf(old, solveOf, TYPED_OF_A_SOLVE),
  draft: (old) => historyOf(old, (state) => draftOf(state.cells, state), TYPED_OF_A_DRAFT),
};

/** Resolves to the names of the files whose clues could not be read this time. */
export async function migrate() {
  const lists = await recallFiles(OLD, "lists");
  if (lists && !(await recallFiles(PREFIX, "lists")))
    await transact(PREFIX, "readwrite", (store) => store.put(lists, "lists"));
  const unread = new Set();
  for (const name of ["sessionStorage", "localStorage"]) {
    try {
      reshape(window[name]);
      await readOriginals(window[name], unread);
    } catch {
      // The browser refuses to store, which the first edit reports.
    }
  }
  return [...unread];
}

function reshape(store) {
  for (const key of [...SETTINGS, ...Object.keys(HISTORIES)]) {
    const old = JSON.parse(store.getItem(`${OLD}.${key}`));
    if (old !== null && store.getItem(`${PREFIX}.${key}`) === null)
      store.setItem(`${PREFIX}.${key}`, JSON.stringify(HISTORIES[key]?.(old) ?? old));
  }
}

/** States whose text differs become different puzzles, so that every one can be reached again. */
function historyOf({ states, at }, complete, typedFields) {
  const typed = {};
  let id;
  const steps = states.map((state) => {
    const [step, text] = split(complete(state), typedFields);
    if (!isSame(text, typed[id])) typed[(id = newId())] = text;
    return { ...step, id };
  });
  return { steps, typed, at };
}

/** A puzzle names its file until that has been read, so a failure is tried again next time. */
async function readOriginals(store, unread) {
  const stored = () => JSON.parse(store.getItem(`${PREFIX}.draft`));
  const waiting = Object.values(stored()?.typed ?? {}).map((text) => text.original);
  for (const key of new Set(waiting.filter(Boolean))) {
    const file = (await recallFiles(OLD, "originals"))?.[key];
    const found = file && (await readPuzzle({ file }).catch(() => null));
    if (!found) unread.add(key.slice(key.indexOf(" ") + 1));
    if (!found && file) continue;
    const history = stored();
    for (const [id, { original, ...text }] of Object.entries(history.typed)) {
      if (original !== key) continue;
      history.typed[id] = text;
      if (found) adopt(history, id, draftFrom(found));
    }
    store.setItem(`${PREFIX}.draft`, JSON.stringify(history));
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
