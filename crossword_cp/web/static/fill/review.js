// What an editor would remark on in the puzzle, and how its open slots stand for words.

import { Latest, ask } from "../common/api.js";
import { button, byId, element } from "../common/dom.js";
import { BLOCK, EMPTY, among, slotsOf } from "../common/slots.js";
import { capitalised, figure, plural } from "../common/text.js";
import { WordButtons } from "../words/buttons.js";
import { drawing, entryOf, isUntouched, shownCells, sizeOf } from "./draft.js";
import { wholePuzzle } from "./puzzle-files.js";

const PAUSE_MILLISECONDS = 250;
const WEAKEST_SHOWN = 4;

export class Review {
  #latest = new Latest();
  #weakest = new WordButtons(byId("weakest"));
  #desk;
  #host;

  /** `host` has `onReferences(draft, clues)`, `onOutlook(result)`, `onReview(result, scores)`. */
  constructor(desk, host) {
    [this.#desk, this.#host] = [desk, host];
  }

  /** What was said of the last grid is not true of the ones that a search passes through. */
  pause() {
    this.#latest.cancel();
    this.#show(["Waiting for the search to end"], []);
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
      if (shownCells(draft).flat().includes(EMPTY) && !isUntouched(draft)) {
        const outlook = await ask("fillability", { ...words, grid: drawing(draft) });
        if (signal.aborted) return;
        this.#host.onOutlook(outlook);
      }
      const { symmetry, style } = settings.values;
      // The desk's draft differs from this one only in its clues' new numbers.
      const puzzle = wholePuzzle(this.#desk.draft);
      const result = await ask("review", { ...words, ...puzzle, symmetry, style });
      if (!signal.aborted) this.#report(draft, result);
    };
    this.#latest.soon(PAUSE_MILLISECONDS, consult, (error) => {
      byId("word-count").textContent = "";
      this.#show([error.message], []);
    });
  }

  #report(draft, result) {
    const { editor } = this.#desk;
    const [cells, slots] = [shownCells(draft), slotsOf(draft)];
    const scored = slots
      .map((slot) => ({
        slot,
        word: entryOf(cells, slot).join(""),
        score: result.scores[slot.name],
      }))
      .filter(({ score }) => typeof score === "number");
    const weakest = scored
      .toSorted((one, other) => one.score - other.score)
      .slice(0, WEAKEST_SHOWN);
    byId("word-count").textContent = figure(result.words);
    this.#show(
      result.points.map((point) => this.#remark(point, slots)),
      weakest.map(({ slot, word, score }) => ({
        text: `${slot.name} ${word}`,
        score,
        onPress: () => editor.select(slot),
      })),
    );
    this.#host.onReview(result, new Map(scored.map(({ word, score }) => [word, score])));
  }

  /** A remark about some cells shows them when pointed at, and takes the cursor there. */
  #remark({ text, cells }, slots) {
    const desk = this.#desk;
    if (!cells.length) return capitalised(text);
    const isIn = among(cells);
    const slot = slots.find((each) => each.cells.every((cell) => isIn(...cell)));
    const go = () => desk.editor.select(slot ?? { cells, direction: "A" });
    const made = button(capitalised(text), go, { className: "link" });
    made.onmouseenter = made.onfocus = () => desk.point(cells);
    made.onmouseleave = made.onblur = () => desk.point([]);
    return made;
  }

  #show(remarks, weakest) {
    const shown = remarks.length ? remarks : ["Nothing to remark on"];
    byId("remarks").replaceChildren(...shown.map((line) => element("li", {}, line)));
    byId("weakest-heading").hidden = !weakest.length;
    this.#weakest.show(weakest);
  }
}
