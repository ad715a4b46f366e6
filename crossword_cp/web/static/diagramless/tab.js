// The Diagramless tab: the form, the marks and their history, and the files that fill them in.

import { ask } from "../common/api.js";
import {
  byId,
  numberIn,
  onKeysOf,
  onPress,
  reveal,
  setEnabled,
  setFormValues,
  takesKeys,
  travelOf,
} from "../common/dom.js";
import { DIAGRAMLESS_EXAMPLE } from "../common/examples.js";
import { acceptFiles, asUpload, onlyFile } from "../common/files.js";
import { History } from "../common/history.js";
import { SIDE, UNKNOWN } from "../common/slots.js";
import { Status } from "../common/status.js";
import { recall, remember } from "../common/storage.js";
import { buildSymmetryPicker, offerSymmetries } from "../common/symmetry-picker.js";
import { HeatMap } from "./heat-map.js";
import { Hints } from "./hints.js";
import { Layouts } from "./layouts.js";
import {
  TYPED,
  cellsOf,
  hasSize,
  isAnotherPuzzle,
  markedRows,
  nextSolve,
  solveOf,
  withFound,
  withMark,
  withTyped,
  withoutGuess,
  withoutMarks,
} from "./solve.js";

// Half a number or half an answer is not worth a search.
const PAUSE_MILLISECONDS = 500;

const form = byId("puzzle-form");
const history = new History("diagramless", solveOf(), TYPED);
const map = new HeatMap((cell, mark) => change(withMark(history.current, cell, mark)));
const status = new Status("layout", () => map.cursorCell);
const table = {
  get state() {
    return history.current;
  },
  ...{ status, map, store, question, draw, offerOf, setLive, attempt },
};
const layouts = new Layouts(table);
const hints = new Hints(table);
// Whether the layouts were asked for, so that they follow each change and return after a reload.
let isLive = recall("live") ?? false;
// The puzzle for whose sake the marks of another were last cleared.
let clearedFor;
let looks = {};
let pause;

/** Returns what to do when the tab is shown. */
export function startDiagramless() {
  buildSymmetryPicker(byId("layout-symmetry"), true);
  form.elements.no_spoilers.checked = recall("no-spoilers") ?? false;
  form.addEventListener("input", ({ target }) => readField(target));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  onPress("layout-example", () => {
    const { clues, ...found } = DIAGRAMLESS_EXAMPLE;
    load({ clues }, found);
    run();
  });
  onPress("clear-marks", () => change({ ...history.current, marks: {}, hinted: {} }));
  onPress("undo-mark", () => travel(-1));
  onPress("redo-mark", () => travel(1));
  onKeysOf("diagramless", (event) => {
    if (!travelOf(event) || takesKeys(event.target)) return;
    event.preventDefault();
    travel(travelOf(event));
  });
  acceptFiles(byId("diagramless"), byId("open-clues"), (files) => attempt(() => openFile(files)));
  let isFirstShowing = true;
  return () => {
    if (isFirstShowing) change(history.current);
    isFirstShowing = false;
  };
}

const hidesSpoilers = () => form.elements.no_spoilers.checked;

async function attempt(action) {
  clearTimeout(pause);
  try {
    await action();
  } catch (error) {
    status.cancel();
    status.fail(error);
    draw();
  }
}

function setLive(live) {
  isLive = live;
  remember("live", live);
}

function readField(field) {
  const [state, { name }] = [history.current, field];
  const value = field.type === "checkbox" ? field.checked : field.value;
  if (name === "no_spoilers") {
    remember("no-spoilers", value);
    refresh();
  } else if (name === "clues" && isAnotherPuzzle(state.clues, value)) {
    setLive(false);
    const next = nextSolve(state, { clues: value });
    const marks = cellsOf({ ...state.marks, ...state.hinted });
    if (state.start || state.answers || marks.length) clearedFor = next.id;
    change(next);
  } else {
    const isOutdated = name === "clues" && layouts.isGuessing;
    store(withTyped(isOutdated ? withoutGuess(state) : state, name, value));
    refresh(field.matches("textarea, [type=number]") ? PAUSE_MILLISECONDS : 0);
  }
}

function store(state) {
  history.push(state);
  showState();
}

function change(state) {
  store(state);
  refresh();
}

function travel(sign) {
  if (!history.travel(sign)) return;
  showState();
  refresh();
}

function showState() {
  const state = history.current;
  const focused = document.activeElement;
  const typed = focused?.value;
  setFormValues(form, state);
  // A guess that lands in the field being typed in must give way to the next key.
  if (focused?.form === form && focused.type === "number" && focused.value !== typed)
    focused.select();
  offerSymmetries(byId("layout-symmetry"), !hasSize(state) || state.height === state.width);
  setEnabled(byId("undo-mark"), history.canUndo);
  setEnabled(byId("redo-mark"), history.canRedo);
  setEnabled(
    byId("clear-marks"),
    markedRows(state)
      .flat()
      .some((mark) => mark !== UNKNOWN),
  );
}

/** What is `found` came with these clues, and is not taken over by the next puzzle. */
function load(fields, found) {
  setLive(false);
  change(withFound(nextSolve(history.current, fields), found));
}

async function openFile(files) {
  const body = { file: await asUpload(onlyFile(files)), charset: byId("charset").value || null };
  const notes = [];
  const { clues, size, sheet } = await ask("clues", body, { onNote: (note) => notes.push(note) });
  load({ clues, sheet }, size ? { height: `${size[0]}`, width: `${size[1]}` } : {});
  // The file may be a puzzle that its owner means to solve, so nothing is shown until asked.
  const advice = `Give what else you know, then press ${byId("find").textContent}.`;
  status.say("idle", `Read ${body.file.name}`, advice);
  notes.forEach((note) => status.note(note));
}

/** The cells that are `pointed` at stand out in place of the wrong ones. */
function draw(newLooks = {}, pointed = []) {
  looks = newLooks;
  const { current } = history;
  const wrong = pointed.length ? pointed : looks.wrong;
  map.draw(markedRows(current), { ...looks, wrong, hinted: cellsOf(current.hinted) });
}

/** Show only what the user has given, and ask again, after this pause, if layouts are wanted. */
function refresh(milliseconds = 0) {
  const isHinting = hidesSpoilers();
  const isCleared = clearedFor === history.current.id && !cellsOf(history.current.marks).length;
  const cleared =
    isCleared && "The last puzzle's marks and start are put away. Undo brings it back.";
  clearTimeout(pause);
  status.cancel();
  status.forgetNotes();
  [byId("next-hint").hidden, byId("hints-card").hidden] = [!isHinting, !isHinting];
  byId("find").textContent = isHinting ? "Give a hint" : "Find layouts";
  layouts.setHidden(isHinting);
  if (isHinting) {
    draw();
    const advice = "Mark what you know, and ask for a hint when you are stuck.";
    status.say("idle", "No spoilers", cleared || advice);
  } else if (!isLive || !history.current.clues.trim()) {
    draw();
    layouts.clear("The layouts that fit will appear here.");
    const advice = "Give the clues, then press Find layouts.";
    status.say("idle", "Where are the black squares?", cleared || advice);
  } else {
    const find = () => attempt(() => layouts.find());
    layouts.wait();
    if (milliseconds) pause = setTimeout(find, milliseconds);
    else find();
  }
}

function run() {
  status.forgetNotes();
  reveal(byId("map"));
  attempt(() => (hidesSpoilers() ? hints.give("next") : layouts.find()));
}

/** The request's body. What is not known is null. */
function question() {
  const { clues, answers, symmetry, style, allow_blank_edges } = history.current;
  if (!clues.trim()) throw new Error("There are no clues yet: paste them, or open a file.");
  const height = numberIn(form.elements.height, "The number of rows", SIDE);
  const width = numberIn(form.elements.width, "The number of columns", SIDE);
  const start = numberIn(form.elements.start, "Square 1's column", SIDE);
  const drawn = height && width ? markedRows(history.current).map((line) => line.join("")) : [];
  const known = { height, width, start, symmetry: symmetry === "any" ? null : symmetry };
  return { clues, answers, style, allow_blank_edges, drawn, ...known };
}

/** A remedy shows the marks that it would clear when pointed at, and is made when pressed. */
function offerOf({ cells, settings }) {
  const places = cells.map(([row, column]) => [row, column]);
  const { clues, answers, ...found } = settings;
  return {
    onPoint: (isPointed) => draw(looks, isPointed ? places : []),
    onPress: () => {
      const cleared = withoutMarks(history.current, places);
      // A shape that was guessed from something wrong is guessed again.
      const isOutdated = clues || (layouts.isGuessing && !places.length);
      const state = withFound(isOutdated ? withoutGuess(cleared) : cleared, found);
      // The user's own words are rewritten as another puzzle, so that Undo restores them.
      const { id } = (clues ?? answers) === undefined ? state : solveOf();
      change({ ...state, id, clues: clues ?? state.clues, answers: answers ?? state.answers });
    },
  };
}
