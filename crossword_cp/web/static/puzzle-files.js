// Open a puzzle file as a draft, and download a draft as one.
//
// A draft holds only what the page shows. The file that it came from is kept apart, and goes back
// to the server with a download, which is how clues, notes and shading survive.

import { ask } from "./api.js";
import { draftOf, drawing, shownCells } from "./draft.js";
import { asUpload, download } from "./files.js";
import { recallFiles, rememberFiles } from "./storage.js";

let originals = {};

export async function restoreOriginals() {
  originals = (await recallFiles("originals")) ?? {};
}

/** Files that none of `drafts` came from are forgotten. */
export async function openPuzzle(file, keep_accents, drafts, onNote) {
  const upload = await asUpload(file);
  const { cells, symmetry, ...others } = await ask(
    "puzzle",
    { file: upload, keep_accents },
    { onNote },
  );
  const original = `${Date.now()} ${file.name}`;
  const needed = Object.entries(originals).filter(([key]) =>
    drafts.some((d) => d.original === key),
  );
  originals = { ...Object.fromEntries(needed), [original]: upload };
  await rememberFiles("originals", originals);
  return { draft: draftOf(cells, { ...others, original }), symmetry };
}

export function downloadPuzzle(draft, extension, keep_accents, onNote) {
  const { title, author } = draft;
  const original = originals[draft.original];
  if (draft.original && !original) {
    onNote(
      "the browser no longer has the file that this grid came from, so its clues are left out",
    );
  }
  const body = { grid: drawing(draft, shownCells(draft)), title, author, keep_accents, original };
  const stem =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "crossword";
  return download(stem, extension, body, onNote);
}
