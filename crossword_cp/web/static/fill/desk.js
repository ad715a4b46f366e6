// The puzzle being worked on, and what must follow when it, the cursor or the settings change.

import { byId, reveal, setEnabled } from "../common/dom.js";
import { History, isSame, newId } from "../common/history.js";
import { EMPTY, filledWith, slotsOf } from "../common/slots.js";
import { Status } from "../common/status.js";
import { plural, some } from "../common/text.js";
import { WordSearch } from "../words/search.js";
import { ClueEditor } from "./clue-editor.js";
import { withClue, withCluesSettled, withReferences } from "./clues.js";
import {
  CREDITS,
  TYPED,
  allCells,
  draftOf,
  drawing,
  hasFill,
  isFull,
  isTypedInFull,
  sizeOf,
} from "./draft.js";
import { Editor } from "./editor.js";
import { Entry } from "./entry.js";
import { markedCells } from "./marks.js";
import { Preview } from "./preview.js";
import { PuzzleFiles } from "./puzzle-files.js";
import { Review } from "./review.js";
import { Settings } from "./settings.js";
import { Shelf } from "./shelf.js";

export class Desk {
  #history = new History("draft", draftOf(filledWith(15, 15, EMPTY)), TYPED);
  // Cells to colour: for the last search, for the grid as it stands, and under the pointer.
  #found = {};
  #outlook = {};
  #pointed = [];
  #shownSize;

  /** The `kind` and the `reason` of each word that the last review found weak. */
  weak = new Map();
  editor = new Editor({
    draft: () => this.draft,
    symmetry: () => this.settings.values.symmetry,
    onEdit: ({ draft, notice }, run) => {
      if (!isSame(draft, this.draft)) this.edit(draft, run);
      if (notice) this.status.warn(...notice);
    },
    onMove: () => this.#follow(),
  });
  status = new Status("fill", () => this.editor);
  settings = new Settings(this.status, (isHarmless, name) => {
    if (!isHarmless) this.restart("The words or the rules changed");
    else if (name === "symmetry" || name === "style") this.#redraw();
    if (name === "dot_is_block" || name === "charset") this.files.reopen();
  });
  files = new PuzzleFiles(this);
  shelf = new Shelf(this);
  preview = new Preview(this);
  entry = new Entry(this);
  wordSearch = new WordSearch(this);
  clueEditor = new ClueEditor({
    draft: () => this.draft,
    onWrite: (...clue) => this.write(withClue(this.draft, ...clue)),
    onSelect: (slot) => this.editor.select(slot),
  });
  #review = new Review(this, {
    onReferences: (draft, clues) => {
      if (draft === this.draft) this.#amendClues(withReferences(draft, clues));
    },
    onOutlook: (outlook) => this.#showOutlook(outlook),
    onReview: (result, scores, weak) => {
      this.weak = weak;
      this.#drawGrid();
      this.clueEditor.show(result);
      this.entry.show(scores);
      this.#offerMending(result.scores);
    },
  });

  get draft() {
    return this.#history.current;
  }

  /** Run something that the user asked for, and show what goes wrong with it. */
  async attempt(action) {
    try {
      await action();
    } catch (error) {
      if (this.status.isRunning) this.status.note(error.message);
      else this.status.fail(error);
    }
  }

  /** Change the grid. Edits in a row that name the same `run` are one step to undo. */
  edit(draft, run) {
    const searched = (each) => [each.id, drawing(each), each.pencil, each.favourites];
    const isMarking = isSame(searched(draft), searched(this.draft));
    this.#store(draft, run);
    // A circle or a shade leaves every search and its result as true as before.
    if (isMarking) this.#redraw();
    else this.restart();
  }

  /** Change the text, which disturbs neither a search nor Undo. */
  write(draft) {
    this.#store(draft);
    this.clueEditor.show();
    if (!this.status.isRunning) this.#review.update();
  }

  /** Put another puzzle in this one's place. */
  begin(draft, headline, settings = {}) {
    this.shelf.hold(this.draft);
    this.settings.set(settings);
    this.#review.pause();
    this.edit({ ...draft, id: newId() });
    this.status.say("idle", headline, "Undo brings the last puzzle back.");
    this.editor.select(slotsOf(draft)[0] ?? { cells: [[0, 0]], direction: "A" });
    this.editor.focus();
    reveal(byId("grid"));
  }

  travel(sign) {
    const before = this.draft;
    if (!this.#history.travel(sign)) return;
    const differs = ([row, column]) =>
      before.cells[row]?.[column] !== this.draft.cells[row][column];
    if (before.id === this.draft.id) this.shelf.keep(this.draft, before);
    else this.shelf.hold(this.draft);
    this.status.dismissNotices();
    this.restart();
    this.editor.moveTo(allCells(this.draft).find(differs) ?? this.editor.cell);
  }

  async rescore(word, score) {
    const stopped = this.status.isRunning ? "That stopped the search. " : "";
    await this.settings.lists.own.set(word, score);
    const done = { 0: "is banned", null: "has its list's score" }[score] ?? `now scores ${score}`;
    const detail = `${stopped}My words, under Words, keeps your changes.`;
    this.status.say("good", `${word} ${done}`, detail);
  }

  /** As `Status.search`, with the processor to itself. */
  async search(...parameters) {
    this.status.forgetNotes();
    this.entry.candidates.pause();
    this.highlight({});
    reveal(byId("grid"));
    const result = await this.status.search(...parameters);
    this.consult();
    return result;
  }

  /** Show a search's fill. */
  takeFill(draft) {
    if (this.#store(draft)) this.#review.pause();
    this.#outlook = {};
    this.#draw();
  }

  highlight(groups) {
    [this.#found, this.#pointed] = [groups, []];
    this.#drawGrid();
  }

  point(cells) {
    this.#pointed = cells;
    this.#drawGrid();
  }

  /** The question has changed, so any search and whatever it showed no longer apply. */
  restart(cause = "The grid changed") {
    const wasSearching = this.status.isRunning;
    this.status.cancel();
    this.status.forgetNotes();
    this.#amendClues(withCluesSettled(this.draft));
    [this.#found, this.#outlook, this.#pointed] = [{}, {}, []];
    if (!isFull(this.draft))
      this.status.rest("idle", "Ready to fill", "Draw blocks and type entries, then press Fill.");
    else this.status.rest("idle", "The grid is full", "Polish it, or write the clues.");
    if (wasSearching) this.status.warn("The search was stopped", `${cause}, so start it again.`);
    this.#redraw();
    this.wordSearch.update();
  }

  consult() {
    if (!this.status.isRunning) this.#review.update();
    this.#follow();
  }

  #store(draft, run) {
    const before = draft.id === this.draft.id ? this.draft : draft;
    const isNew = this.#history.push(withCluesSettled(draft), run);
    this.shelf.keep(this.draft, before);
    return isNew;
  }

  /** This is no work of the user's, so it does not make the puzzle the latest on the shelf. */
  #amendClues(draft) {
    if (draft === this.draft) return;
    this.#history.push(draft);
    this.clueEditor.show();
  }

  #redraw() {
    this.#draw();
    this.consult();
  }

  #follow() {
    this.entry.show();
    this.entry.candidates.update();
    this.clueEditor.follow(this.editor.slot);
  }

  #draw() {
    const { draft } = this;
    const size = sizeOf(draft);
    if (!isSame(size, this.#shownSize)) [byId("new-height").value, byId("new-width").value] = size;
    this.#shownSize = size;
    if (this.settings.fit(size[0] === size[1]))
      this.status.note("this grid is not square, so the symmetry is now rotational");
    for (const name of CREDITS)
      if (byId(name).value !== draft[name]) byId(name).value = draft[name];
    setEnabled(byId("undo"), this.#history.canUndo);
    setEnabled(byId("redo"), this.#history.canRedo);
    const isLocked = !hasFill(draft) && !draft.cells.flat().includes(EMPTY);
    [byId("keep-fill").hidden, byId("unlock-all").hidden] = [isLocked, !isLocked];
    for (const id of ["keep-fill", "clear-fill"]) setEnabled(byId(id), hasFill(draft));
    this.#drawGrid();
    this.#review.count();
    this.entry.show();
    this.clueEditor.show();
  }

  #drawGrid() {
    const { faint, ...outlook } = this.#outlook;
    const isFound = Object.values(this.#found).some((cells) => cells.length);
    const marks = markedCells(this.preview.draft ?? this.draft, this.preview.weak ?? this.weak);
    const groups = { ...marks, ...(isFound ? this.#found : outlook), pointed: this.#pointed };
    const wild = Object.fromEntries((this.draft.wild ?? []).map((cell) => [cell, "*"]));
    this.editor.show({ draft: this.preview.draft, groups, faint: { ...faint, ...wild } });
  }

  #showOutlook({ dead, tight, forced }) {
    const slots = slotsOf(this.draft);
    const cellsOf = (names) => slots.filter((s) => names.includes(s.name)).flatMap((s) => s.cells);
    this.#outlook = {
      dead: cellsOf(dead),
      tight: cellsOf(Object.keys(tight)),
      faint: Object.fromEntries(forced.map(([row, column, letter]) => [[row, column], letter])),
    };
    this.#drawGrid();
    const counts = Object.entries(tight).map(([name, n]) => `${name} has ${plural(n, "word")}`);
    const told = [
      counts.length && `Orange slots are tight: ${some(counts, 3)}.`,
      forced.length && "Grey letters are forced.",
    ].filter(Boolean);
    if (!this.status.isResting) return;
    if (dead.length)
      this.status.rest("bad", `No word can go in ${some(dead, 3)}`, "Press Fill for remedies.");
    else if (told.length) this.status.rest("open", "Ready to fill", told.join(" "));
  }

  /** A fill that the user has typed over, or cut into, has entries that are no words. */
  #offerMending(scores) {
    const { draft, status } = this;
    const isBroken = (slot) => !isTypedInFull(draft, slot) && typeof scores[slot.name] !== "number";
    const names = slotsOf(draft)
      .filter(isBroken)
      .map((slot) => slot.name);
    if (!names.length || !hasFill(draft) || !status.isResting || this.#outlook.dead?.length) return;
    const offer = { Mend: () => this.attempt(() => this.entry.mend(names)) };
    const advice = "Mend changes as little as it can. Fill starts afresh.";
    status.rest("open", `No listed word at ${some(names, 3)}`, advice, offer);
  }
}
