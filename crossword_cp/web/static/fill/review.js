// What an editor would remark on in the puzzle, and how its open slots stand for words.

import { Latest, ask } from "../common/api.js";
import { button, byId, element } from "../common/dom.js";
import { BLOCK, among, slotTitle, slotsOf } from "../common/slots.js";
import { capitalised, figure, plural } from "../common/text.js";
import { drawing, isFull, isUntouched, shownCells, sizeOf, wordOf } from "./draft.js";
import { favouriteSlots, markText } from "./marks.js";
import { wholePuzzle } from "./puzzle-files.js";

const PAUSE_MILLISECONDS = 250;

export class Review {
  #latest = new Latest();
  #desk;
  #host;

  /**
   * `host` has `onReferences(draft, clues)`, `onOutlook(result)` and
   * `onReview(result, scores, weak)`. The last two arguments are maps from words.
   */
  constructor(desk, host) {
    [this.#desk, this.#host] = [desk, host];
  }

  /** What was said of the last grid is not true of a new fill, or of another puzzle. */
  pause() {
    this.#latest.cancel();
    this.#show(["Reviewing…"]);
  }

  count() {
    const { draft } = this.#desk;
    const blocks = draft.cells.flat().filter((text) => text === BLOCK).length;
    const entries = plural(slotsOf(draft).length, "entry", "entries");
    byId("grid-counts").textContent = [
      sizeOf(draft).join("×"),
      entries,
      plural(blocks, "block"),
    ].join(" · ");
  }

  /** A stale answer is waited for, since cutting it off would cost the server its warm process. */
  update() {
    const { draft, settings } = this.#desk;
    const consult = async (signal) => {
      if (draft.clues.some(({ text }) => /\d/.test(text))) {
        const { clues } = await ask("references", wholePuzzle(draft));
        if (signal.aborted) return;
        this.#host.onReferences(draft, clues);
      }
      const words = settings.words();
      if (!isFull(draft) && !isUntouched(draft)) {
        const outlook = await ask("fillability", { ...words, grid: drawing(draft) });
        if (signal.aborted) return;
        this.#host.onOutlook(outlook);
      }
      const { symmetry, style } = settings.values;
      // The desk's draft differs from this one only in its clues' new numbers.
      const puzzle = wholePuzzle(this.#desk.draft);
      // A favourite is meant, as a locked entry is, so it is not blamed.
      puzzle.document.given.push(...favouriteSlots(draft).flatMap((slot) => slot.cells));
      const result = await ask("review", { ...words, ...puzzle, symmetry, style });
      if (!signal.aborted) this.#report(draft, result);
    };
    this.#latest.soon(PAUSE_MILLISECONDS, consult, (error) => {
      byId("word-count").textContent = "";
      this.#show([error.message]);
    });
  }

  #report(draft, result) {
    const [cells, slots] = [shownCells(draft), slotsOf(draft)];
    const scored = slots.filter((slot) => typeof result.scores[slot.name] === "number");
    const scores = new Map(scored.map((slot) => [wordOf(cells, slot), result.scores[slot.name]]));
    const [weak, remarks] = [new Map(), []];
    for (const mark of result.weak) {
      const slot = slots.find(({ name }) => name === mark.slot);
      const word = wordOf(cells, slot);
      weak.set(word, mark);
      remarks.push(this.#link(markText(mark, `${slotTitle(slot)} ${word}`), slot.cells, slot));
    }
    remarks.push(...result.points.map((point) => this.#remark(point, slots)));
    byId("word-count").textContent = figure(result.words);
    this.#show(remarks);
    this.#host.onReview(result, scores, weak);
  }

  #remark({ text, cells }, slots) {
    if (!cells.length) return capitalised(text);
    const isIn = among(cells);
    const slot = slots.find((each) => each.cells.every((cell) => isIn(...cell)));
    return this.#link(capitalised(text), cells, slot ?? { cells, direction: "A" });
  }

  /** A remark about some cells shows them when pointed at, and takes the cursor to `slot`. */
  #link(label, cells, slot) {
    const desk = this.#desk;
    const made = button(label, () => desk.editor.select(slot), { className: "link" });
    made.onmouseenter = made.onfocus = () => desk.point(cells);
    made.onmouseleave = made.onblur = () => desk.point([]);
    return made;
  }

  #show(remarks) {
    const shown = remarks.length ? remarks : ["Nothing to remark on"];
    byId("remarks").replaceChildren(...shown.map((line) => element("li", {}, line)));
  }
}
