// The Solve tab: a frame that holds the very page that `convert puzzle.xd puzzle.html` writes.

import { ask } from "../common/api.js";
import { byId, element, isTouch, onPress, setEnabled } from "../common/dom.js";
import { acceptFiles, asUpload, onlyFile, save } from "../common/files.js";
import { BLOCK, EMPTY } from "../common/slots.js";
import { PREFIX, recallFiles, transact } from "../common/storage.js";

// The puzzle is stored, and not its page, whose script a later release's policy would refuse.
// It is { version, body, isLayout }, where `body` has the fields of a download. The frame keeps
// the solver's progress itself.
const [STORED_AS, VERSION] = ["solving", 1];

let shown = null;
let latest = 0;

/** `fillTabPuzzle` resolves to the fields of a download. Returns what to do when the tab shows. */
export function startSolve(fillTabPuzzle) {
  onPress("solve-draft", () => attempt(async () => play({ body: await fillTabPuzzle() })));
  onPress("solve-download", () =>
    save(`${stemOf(shown.puzzle.body.document.title)}.html`, shown.page),
  );
  acceptFiles(byId("solve"), byId("solve-open"), (files) => attempt(() => open(onlyFile(files))));
  byId("own-blocks").addEventListener("change", ({ target }) =>
    attempt(() => play(layoutPuzzle(shown.puzzle.body, target.checked))),
  );
  setEnabled(byId("solve-download"), false);
  return () => {
    if (latest === 0) attempt(resume);
  };
}

/** Solve on a layout from the Diagramless tab. `body` has its grid and its clues. */
export function solveLayout(body) {
  attempt(() => play(layoutPuzzle(body, false)));
  byId("solve-tab").click();
}

/** The letters in a layout are answers that the solver gave, so they are shown. */
function layoutPuzzle(body, diagramless) {
  const lettered = body.grid.cells.flatMap((line, row) =>
    line.flatMap((text, column) => (text === BLOCK || text === EMPTY ? [] : [[row, column]])),
  );
  const document = { ...body.document, diagramless, revealed: diagramless ? [] : lettered };
  return { body: { ...body, document }, isLayout: true };
}

async function attempt(action) {
  say([]);
  try {
    await action();
  } catch (error) {
    say([error.message], true);
  }
}

function say(notes, isError = false) {
  byId("solve-notes").replaceChildren(...notes.map((note) => element("p", {}, note)));
  byId("solve-notes").classList.toggle("failed", isError);
}

async function resume() {
  const stored = await recallFiles(PREFIX, STORED_AS);
  if (stored?.version === VERSION && latest === 0) await play(stored);
}

async function open(file) {
  const source = { file: await asUpload(file), charset: byId("charset").value || null };
  const notes = [];
  const found = await ask("puzzle", source, { onNote: (note) => notes.push(note) });
  const { cells, bars_right, bars_below, document } = found;
  await play({ body: { grid: { cells, bars_right, bars_below }, document, source } }, notes);
}

async function play(puzzle, notes = []) {
  const turn = (latest += 1);
  const request = { ...puzzle.body, format: "html" };
  const { base64 } = await ask("download", request, { onNote: (note) => notes.push(note) });
  if (turn !== latest) return;
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  shown = { puzzle, page: new TextDecoder().decode(bytes) };
  // A new frame each time, since changing one would add to the history behind the Back button.
  const frame = element("iframe", { title: "The puzzle", srcdoc: shown.page });
  frame.onload = () => isTouch() || frame.contentDocument.getElementById("keys").focus();
  byId("player").replaceChildren(frame);
  byId("own-blocks").checked = puzzle.body.document.diagramless;
  byId("own-blocks").parentNode.hidden = !puzzle.isLayout;
  setEnabled(byId("solve-download"), true);
  say([...new Set(notes)].map((note) => note.replace(/^the download: /, "")));
  const stored = { ...puzzle, version: VERSION };
  await transact(PREFIX, "readwrite", (store) => store.put(stored, STORED_AS));
}

function stemOf(title = "") {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["crossword"];
  return words.join("-").slice(0, 60);
}
