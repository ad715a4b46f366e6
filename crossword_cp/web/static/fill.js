// The Fill tab: the draft and its history, and the searches that act on it.

import { Candidates } from "./candidates.js";
import { byId, formValues, onPress, setEnabled, setFormValues } from "./dom.js";
import {
  draftOf,
  drawing,
  hasFill,
  shownCells,
  sizeOf,
  withFill,
  withFillKept,
  withoutFill,
} from "./draft.js";
import { Editor } from "./editor.js";
import { FILL_EXAMPLE } from "./examples.js";
import { acceptFiles, downloadButtons, onlyFile } from "./files.js";
import { outcome, standing, stopped } from "./fill-outcome.js";
import { History } from "./history.js";
import { downloadPuzzle, openPuzzle, restoreOriginals } from "./puzzle-files.js";
import { Review } from "./review.js";
import { BLOCK, EMPTY, SIZE_RULE, filledWith, isSide, slotsOf } from "./slots.js";
import { Status } from "./status.js";
import { recall, remember } from "./storage.js";
import { buildSymmetryPicker, offerSymmetries } from "./symmetry-picker.js";
import { SYMMETRIES } from "./symmetry.js";
import { numberOrNull, plural } from "./text.js";
import { WordLists } from "./word-lists.js";

const CREDITS = ["title", "author"];

const form = byId("fill-form");
const history = new History("draft", draftOf(filledWith(15, 15, EMPTY)));
const editor = new Editor({
  symmetry: () => formValues(form).symmetry,
  onEdit: edit,
  onMove: findCandidates,
});
const status = new Status("fill", () => editor);
const lists = new WordLists(status, restart);
const review = new Review((slot) => editor.select(slot));
const candidates = new Candidates((withWord) => {
  editor.focus();
  edit(withWord(history.current));
});

let shownSize = "";

/** Resolves to what to do when the tab is shown. */
export async function startFill() {
  buildSymmetryPicker(byId("fill-symmetry"));
  setFormValues(form, recall("fill") ?? {});
  await Promise.all([lists.restore(), restoreOriginals()]);

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    remember("fill", formValues(form));
    if (target.name && !["symmetry", "seconds"].includes(target.name)) restart();
  });
  for (const name of CREDITS) {
    byId(name).addEventListener("input", () =>
      history.amend({ ...history.current, [name]: byId(name).value }),
    );
  }
  onPress("run-fill", () => search("fill"));
  onPress("run-improve", () => search("improve"));
  onPress("undo", () => travel("undo"));
  onPress("redo", () => travel("redo"));
  onPress("keep-fill", () => edit(withFillKept(history.current)));
  onPress("clear-fill", () => edit(withoutFill(history.current)));
  onPress("new-grid", newGrid);
  onPress("fill-example", tryExample);
  byId("fill").addEventListener("keydown", pressShortcut);
  const fail = (error) => status.fail(error);
  acceptFiles(byId("fill"), byId("open-puzzle"), (files) => openFile(files).catch(fail));
  const save = (extension) =>
    downloadPuzzle(history.current, extension, rules().keep_accents, (note) =>
      status.note(note),
    ).catch(fail);
  byId("fill-downloads").append(...downloadButtons(["puz", "ipuz", "xd", "svg", "txt"], save));

  let isFirstShowing = true;
  return () => {
    if (isFirstShowing) restart();
    isFirstShowing = false;
  };
}

/** The fields of a request that say which words may be used. */
function rules() {
  const { bundled, allow_repeats, keep_accents, min_score } = formValues(form);
  return {
    lists: lists.uploads,
    bundled,
    allow_repeats,
    keep_accents,
    min_score: numberOrNull(min_score),
  };
}

function edit(draft, isSameStep = false) {
  if (isSameStep) history.amend(draft);
  else history.push(draft);
  restart();
}

function travel(direction) {
  history[direction]();
  restart();
}

/** The question has changed, so any search and whatever it showed no longer apply. */
function restart() {
  status.cancel();
  status.say("idle", "Ready to fill", "Draw blocks and type theme entries, then press Fill.");
  draw();
  consult();
}

function draw(highlight) {
  const draft = history.current;
  const [height, width] = sizeOf(draft);
  const blocks = draft.cells.flat().filter((text) => text === BLOCK).length;
  const counts = [
    `${height}×${width}`,
    plural(slotsOf(draft).length, "entry", "entries"),
    plural(blocks, "block"),
  ];
  if (counts[0] !== shownSize)
    [byId("new-height").value, byId("new-width").value] = [height, width];
  shownSize = counts[0];
  byId("grid-counts").textContent = counts.join(" · ");
  editor.show(draft, highlight);
  for (const name of CREDITS) if (byId(name).value !== draft[name]) byId(name).value = draft[name];
  if (height !== width && SYMMETRIES[formValues(form).symmetry].square) {
    setSettings({ symmetry: "rotational" });
    status.note("this grid is not square, so the symmetry is now rotational");
  }
  offerSymmetries(byId("fill-symmetry"), height === width);
  setEnabled(byId("undo"), history.canUndo);
  setEnabled(byId("redo"), history.canRedo);
  for (const id of ["keep-fill", "clear-fill"]) setEnabled(byId(id), hasFill(draft));
}

function consult() {
  review.update(history.current, rules());
  findCandidates();
}

function findCandidates() {
  const key = { ...rules(), lists: lists.revision };
  candidates.update(history.current, editor.slot, rules(), key);
  if (status.isRunning) candidates.pause();
}

async function search(task) {
  const before = history.current;
  const isImproving = task === "improve";
  const body = {
    ...rules(),
    grid: drawing(before),
    seconds: numberOrNull(formValues(form).seconds),
    // Pressing Fill again should give another fill.
    seed: hasFill(before) ? Math.floor(Math.random() * 2 ** 30) : 0,
    ...(isImproving && { current: drawing(before, shownCells(before)) }),
  };
  let [last, isBetter] = [null, false];

  function onResult(result) {
    last = result;
    if (!result.fill) return status.say("busy", "There is no fill; finding out why");
    // However many fills a search goes through, it is one step to undo.
    const filled = withFill(history.current, result.fill);
    if (String(filled.pencil) !== String(history.current.pencil)) {
      history[isBetter ? "amend" : "push"](filled);
      isBetter = true;
      review.pause();
    }
    status.say("busy", `Improving: ${standing(result)}`);
    draw();
  }

  function onStop() {
    status.say(...stopped(last));
    consult();
  }

  status.forgetNotes();
  candidates.pause();
  draw();
  const result = await status.search(isImproving ? "Improving" : "Filling", task, body, {
    onResult,
    onStop,
  });
  if (result) {
    status.say(...outcome(result, { isImproving, isBetter }));
    draw({ [result.status === "impossible" ? "conflict" : "trouble"]: result.cells ?? [] });
  }
  consult();
}

function setSettings(values) {
  setFormValues(form, values);
  remember("fill", formValues(form));
}

function replaceDraft(draft, settings = {}) {
  status.forgetNotes();
  setSettings(settings);
  edit(draft);
}

function newGrid() {
  const size = [byId("new-height").valueAsNumber, byId("new-width").valueAsNumber];
  if (!size.every(isSide)) {
    status.fail(new Error(SIZE_RULE));
    return;
  }
  replaceDraft(draftOf(filledWith(...size, EMPTY)));
  status.say("idle", "A new grid", "Undo brings the last one back.");
  editor.select({ cells: [[0, 0]], direction: "A" });
  editor.focus();
}

function tryExample() {
  const settings = { symmetry: "rotational", bundled: true, min_score: "50" };
  replaceDraft(draftOf(FILL_EXAMPLE.map((row) => [...row])), settings);
  search("fill");
}

async function openFile(files) {
  const [file, notes] = [onlyFile(files), []];
  const { draft, symmetry } = await openPuzzle(file, rules().keep_accents, history.all, (note) =>
    notes.push(note),
  );
  replaceDraft(draft, { symmetry });
  notes.forEach((note) => status.note(note));
  status.say("idle", `Opened ${file.name}`, "Undo brings the last grid back.");
}

function pressShortcut(event) {
  if (!(event.ctrlKey || event.metaKey)) return;
  const key = event.key.toLowerCase();
  const hasOwnUndo = event.target.matches(".fields input");
  if (key === "enter") search(event.shiftKey ? "improve" : "fill");
  else if (key === "z" && !hasOwnUndo) travel(event.shiftKey ? "redo" : "undo");
  else if (key === "y" && !hasOwnUndo) travel("redo");
  else return;
  event.preventDefault();
}
