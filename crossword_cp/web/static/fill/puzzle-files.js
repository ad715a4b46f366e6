// Open a puzzle file as a draft, and download a draft as one.

import { ask } from "../common/api.js";
import { byId, onPress } from "../common/dom.js";
import { acceptFiles, asUpload, download, downloadButtons } from "../common/files.js";
import { isSame } from "../common/history.js";
import { slotsOf } from "../common/slots.js";
import { PREFIX, recallFiles, transact } from "../common/storage.js";
import { some } from "../common/text.js";
import { clueFor, cluesOf } from "./clues.js";
import { allCells, draftOf, drawing, hasFill, isLetter, shownCells, withLock } from "./draft.js";
import { favouriteSlots } from "./marks.js";

/**
 * Read a puzzle file. One that has parts which the page does not hold, such as comments, is kept
 * in the browser as the puzzle's `source`, and a download takes those parts from it.
 */
export async function readPuzzle(body, listeners) {
  const found = await ask("puzzle", body, listeners);
  if (found.source)
    await transact(PREFIX, "readwrite", (store) => store.put(body, `source ${found.source}`));
  return found;
}

/** The draft for a result of the `puzzle` task. If it locks some letters, the rest are free. */
export function draftFrom({ cells, bars_right, bars_below, wild, document, source }) {
  const { clues, links: _, given, revealed, diagramless, ...parts } = document;
  const draft = draftOf(cells, { bars_right, bars_below, wild, ...parts });
  const clued = slotsOf(draft).filter((slot) => clues[slot.name]);
  const whole = {
    ...draft,
    clues: clued.map((slot) => clueFor(draft, slot, clues[slot.name])),
    others: { revealed, diagramless, source },
  };
  return given.length ? withLock(withLock(whole, allCells(whole), false), given, true) : whole;
}

/** The fields of a request that hold the whole puzzle. */
export function wholePuzzle(draft) {
  const { title, author, copyright, notes, circles, shading, voids } = draft;
  const { source: _, ...others } = draft.others;
  const clued = cluesOf(draft).filter(({ clue }) => clue);
  const bySlot = (part) =>
    Object.fromEntries(clued.map(({ slot, clue }) => [slot.name, clue[part]]));
  const typed = allCells(draft).filter(([row, column]) => isLetter(draft.cells[row][column]));
  return {
    grid: drawing(draft, shownCells(draft)),
    document: {
      ...{ title, author, copyright, notes, circles, shading, voids, ...others },
      clues: bySlot("text"),
      links: bySlot("links"),
      given: hasFill(draft) ? typed : [],
    },
  };
}

/** The fields of a request to change the fill. A favourite in an `asked` slot may go. */
export function fillToChange(draft, asked = []) {
  const { grid: current, document } = wholePuzzle(draft);
  const favourites = favouriteSlots(draft).map((slot) => slot.name);
  const keep = favourites.filter((name) => !asked.includes(name));
  return { grid: drawing(draft), current, document, keep };
}

export class PuzzleFiles {
  #desk;
  #last = null;

  constructor(desk) {
    this.#desk = desk;
    acceptFiles(byId("fill"), byId("open-puzzle"), (files, isDropped) =>
      desk.attempt(() => this.open(files, isDropped)),
    );
    const save = (extension, options) => desk.attempt(() => this.#save(extension, options));
    const formats = ["puz", "ipuz", "xd", "html", "svg", "txt"];
    byId("fill-downloads").append(...downloadButtons(formats, save));
    onPress("download-manuscript", () => save("pdf"));
    onPress("download-unsolved", () => save("pdf", { unsolved: true }));
  }

  /** Add the files that are word lists, and open the one that is a puzzle. */
  async open(files, isDropped = false) {
    const { settings, status } = this.#desk;
    const [puzzles, lists, notes] = [[], [], []];
    for (const file of files) {
      const earlier = this.#last;
      // A file that cannot be read is tried again too, as its error may ask for a character set.
      this.#last = { file, draft: this.#desk.draft };
      const body = {
        file: await asUpload(file),
        charset: settings.reading().charset,
        dot_is_block: settings.values.dot_is_block,
        or_word_list: true,
        prefers_grid: !isDropped,
      };
      const found = await readPuzzle(body, { onNote: (note) => notes.push(note) });
      this.#last = earlier;
      if (found.is_word_list) lists.push(file);
      else puzzles.push({ ...found, file });
    }
    if (puzzles.length > 1) throw new Error(`Drop one puzzle at a time, not ${puzzles.length}.`);
    if (lists.length) await settings.lists.add(lists);
    for (const { file, ...found } of puzzles) {
      this.#desk.begin(draftFrom(found), `Opened ${file.name}`, { symmetry: found.symmetry });
      this.#last = { file, draft: this.#desk.draft };
      notes.forEach((note) => status.note(note));
    }
  }

  /** A puzzle that has not been worked on yet is read again when the way to read it changes. */
  reopen() {
    const last = this.#last;
    if (last && isSame(last.draft, this.#desk.draft))
      this.#desk.attempt(() => this.open([last.file]));
  }

  async #save(extension, { unsolved = false } = {}) {
    const { draft, settings, status } = this.#desk;
    const { paper, contact } = settings.values;
    const words = draft.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["crossword"];
    const stem = words.join("-").slice(0, 60) + (unsolved ? "-unsolved" : "");
    const notes = [];
    const unclued = cluesOf(draft).flatMap(({ slot, former }) => (former ? [slot.name] : []));
    if (unclued.length)
      notes.push(`these entries have changed, so they have no clue: ${some(unclued)}`);
    const digest = draft.others.source;
    const source = digest && (await recallFiles(PREFIX, `source ${digest}`));
    if (digest && !source)
      notes.push("the browser has not kept the opened file, so extras such as comments are lost");
    const body = { ...wholePuzzle(draft), source, paper, contact, unsolved };
    const name = await download(stem, extension, body, (note) => notes.push(note));
    status.forgetNotes();
    if (!status.isRunning) status.say("good", `Downloaded ${name}`);
    notes.forEach((note) => status.note(note.replace(/^the download: /, "")));
  }
}
