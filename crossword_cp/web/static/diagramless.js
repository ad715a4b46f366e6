// The Diagramless tab: from the form and the marks to layouts, or to one hint.

import { ask } from "./api.js";
import { byId, formValues, onPress, setEnabled, setFormValues } from "./dom.js";
import { DIAGRAMLESS_EXAMPLE } from "./examples.js";
import { acceptFiles, asUpload, onlyFile } from "./files.js";
import { Gallery } from "./gallery.js";
import { HeatMap } from "./heat-map.js";
import { History } from "./history.js";
import { SIZE_RULE, UNKNOWN, filledWith, isSide } from "./slots.js";
import { Status, explanation } from "./status.js";
import { recall, remember } from "./storage.js";
import { buildSymmetryPicker, offerSymmetries } from "./symmetry-picker.js";
import { cutShort, numberOrNull, plural } from "./text.js";

const ADVICE = "Check the clues, the settings and your marks.";

const form = byId("puzzle-form");
const map = new HeatMap((cell, mark) =>
  change({ marks: { ...history.current.marks, [cell]: mark } }),
);
const status = new Status("layout", () => map.cursorCell);
const gallery = new Gallery(fetchPage);
// A state is the form's fields, and the marks under keys such as "0,3".
let history;
// Whether the layouts were asked for, so that they follow each change and return after a reload.
let isLive = recall("live") ?? false;
let isTyping = false;

/** Returns what to do when the tab is shown. */
export function startDiagramless() {
  buildSymmetryPicker(byId("layout-symmetry"));
  const { no_spoilers: _, ...fields } = formValues(form);
  history = new History("diagramless", { ...fields, marks: {} });
  form.elements.no_spoilers.checked = recall("no-spoilers") ?? false;
  setFormValues(form, history.current);

  form.addEventListener("input", ({ target }) => readForm(target));
  form.addEventListener("change", () => (isTyping = false));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  onPress("layout-example", () => {
    load(DIAGRAMLESS_EXAMPLE);
    run();
  });
  onPress("next-hint", giveHint);
  onPress("clear-marks", () => change({ marks: {} }));
  onPress("undo-mark", () => {
    history.undo();
    setFormValues(form, history.current);
    refresh();
  });
  acceptFiles(byId("diagramless"), byId("open-clues"), (files) =>
    openFile(files).catch((error) => status.fail(error)),
  );
  let isFirstShowing = true;
  return () => {
    if (isFirstShowing) refresh();
    isFirstShowing = false;
  };
}

const hidesSpoilers = () => form.elements.no_spoilers.checked;

function setLive(live) {
  isLive = live;
  remember("live", live);
}

function readForm(field) {
  const { no_spoilers, ...fields } = formValues(form);
  const state = { ...history.current, ...fields };
  remember("no-spoilers", no_spoilers);
  // A run of typing in one field is one step to undo, and half a number is not worth a search.
  if (isTyping) history.amend(state);
  else history.push(state);
  isTyping = field.type === "textarea" || field.type === "number";
  if (isTyping) setLive(false);
  refresh();
}

function change(changes) {
  history.push({ ...history.current, ...changes });
  setFormValues(form, history.current);
  refresh();
}

function load(fields) {
  setLive(false);
  status.forgetNotes();
  change({ ...fields, marks: {} });
}

async function openFile(files) {
  const file = await asUpload(onlyFile(files));
  const notes = [];
  const { clues, size } = await ask("clues", { file }, { onNote: (note) => notes.push(note) });
  load({ clues, start: "", ...(size && { height: String(size[0]), width: String(size[1]) }) });
  notes.forEach((note) => status.note(note));
  // The file may be a puzzle that its owner means to solve, so nothing is shown until asked.
  const advice = size ? "Check the symmetry" : "Set the size and the symmetry";
  status.say("idle", `Read ${file.name}`, `${advice}, then press ${byId("find").textContent}.`);
}

/** The marks as rows. Those outside the grid are kept, in case its size is put back. */
function markedRows() {
  const { height, width, marks } = history.current;
  const size = [height, width].map((text) => (isSide(Number(text)) ? Number(text) : 15));
  return filledWith(...size, UNKNOWN).map((line, row) =>
    line.map((unmarked, column) => marks[[row, column]] ?? unmarked),
  );
}

/** Show only what the user has given, and ask again if layouts are wanted. */
function refresh() {
  const { height, width } = history.current;
  status.cancel();
  if (hidesSpoilers() || !isLive) map.draw(markedRows());
  offerSymmetries(byId("layout-symmetry"), height === width);
  setEnabled(byId("undo-mark"), history.canUndo);
  setEnabled(
    byId("clear-marks"),
    markedRows()
      .flat()
      .some((mark) => mark !== UNKNOWN),
  );
  byId("next-hint").hidden = !hidesSpoilers();
  byId("find").textContent = hidesSpoilers() ? "Give a hint" : "Find layouts";
  if (hidesSpoilers()) {
    gallery.clear("Hidden while No spoilers is on.");
    status.say("idle", "No spoilers", "Mark what you know, and ask for a hint when you are stuck.");
  } else if (isLive) {
    findLayouts();
  } else {
    gallery.clear("The layouts that fit will appear here.");
    status.say("idle", "Where are the black squares?", "Give the clues, then press Find layouts.");
  }
}

function run() {
  status.forgetNotes();
  if (hidesSpoilers()) giveHint();
  else findLayouts();
  // On a narrow screen the grid is below the form.
  const stage = byId("layout-status").parentNode;
  if (stage.offsetTop > form.offsetTop) stage.scrollIntoView();
}

/** The request's body; or null, once the user has been told what it lacks. */
function question() {
  const { clues, symmetry, allow_blank_edges, ...state } = history.current;
  const [height, width, start] = [state.height, state.width, state.start].map(numberOrNull);
  const fault =
    (!clues.trim() && "There are no clues yet: paste them, or open a file.") ||
    (!(isSide(height) && isSide(width)) && SIZE_RULE);
  if (fault) status.fail(new Error(fault));
  const drawn = markedRows().map((line) => line.join(""));
  return fault ? null : { clues, height, width, start, symmetry, allow_blank_edges, drawn };
}

async function findLayouts() {
  const body = question();
  gallery.clear("");
  setLive(body !== null);
  if (!body) return map.draw(markedRows());
  map.drawWaiting(markedRows());
  const result = await status.search("Counting the layouts", "layouts", body, {
    onResult: (partial) => {
      if (partial.layouts?.length) gallery.show(partial);
      else if (partial.reason) status.say("busy", "No layout fits; finding out why");
    },
    onStop: () => {
      setLive(false);
      status.say("open", "Stopped", "The number of layouts is not settled.");
    },
  });
  if (!result?.complete && !status.isRunning) map.draw(markedRows());
  if (result) report(result);
}

async function fetchPage(first) {
  const body = { ...question(), first: String(first) };
  const result = await status.search("Fetching more layouts", "layouts", body);
  if (result?.complete) report(result);
  else if (result) status.say("open", cutShort(result.status), "That page was not reached.");
  return result?.complete ? result : null;
}

function report(result) {
  const count = BigInt(result.count);
  if (result.status === "impossible") {
    map.draw(markedRows());
    gallery.clear("There are none.");
    status.say("bad", "No layout fits", ADVICE, explanation(result));
  } else if (result.complete) {
    map.draw(markedRows(), result.odds);
    const doubtful = result.odds.flat().filter((share) => share > 0 && share < 1).length;
    const detail = doubtful
      ? `${plural(doubtful, "cell")} in doubt. Click one to narrow the layouts.`
      : "Every cell is certain.";
    status.say("good", count === 1n ? "Exactly 1 layout" : plural(count, "layout"), detail);
  } else {
    const found = count ? `at least ${plural(count, "layout")}` : "no layout found yet";
    const detail = "The count is not settled. Lengths, a start or some marks would help.";
    status.say("open", `${cutShort(result.status)}: ${found}`, detail, explanation(result));
  }
}

async function giveHint() {
  const body = question();
  const result = body && (await status.search("Looking for a hint", "hint", body));
  if (!result) return;
  const { hint } = result;
  if (result.status === "impossible") {
    status.say("bad", "No layout fits", ADVICE, explanation(result));
  } else if (result.status !== "solved") {
    status.say("open", cutShort(result.status), "No hint is certain yet.", explanation(result));
  } else if (!hint) {
    const isDrawn = !body.drawn.join("").includes(UNKNOWN);
    const detail = isDrawn
      ? "This layout fits the clues."
      : "Each unmarked cell could go either way.";
    status.say(
      isDrawn ? "good" : "open",
      isDrawn ? "The grid is complete" : "Nothing more is certain",
      detail,
    );
  } else if (hint.kind === "start") {
    change({ start: hint.value });
    status.say("good", `Square 1 is in column ${hint.value}`, "Every layout that fits agrees.");
  } else {
    const row = Number(hint.subject) - 1;
    const marks = Object.fromEntries([...hint.value].map((mark, column) => [[row, column], mark]));
    change({ marks: { ...history.current.marks, ...marks } });
    map.draw(markedRows(), undefined, row);
    const part = hint.value.includes(UNKNOWN) ? "Part of row" : "Row";
    status.say("good", `${part} ${hint.subject} is drawn`, "Every layout that fits agrees.");
  }
}
