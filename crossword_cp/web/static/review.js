// What an editor would remark on in the grid, and its weakest entries.

import { Latest, ask } from "./api.js";
import { byId, element, moveFocusByArrows } from "./dom.js";
import { drawing, entryOf, shownCells } from "./draft.js";
import { slotsOf } from "./slots.js";
import { capitalised, figure } from "./text.js";
import { showWords } from "./word-buttons.js";

const PAUSE_MILLISECONDS = 200;
const WEAKEST_SHOWN = 4;

export class Review {
  #latest = new Latest();
  #onSelect;

  constructor(onSelect) {
    this.#onSelect = onSelect;
    moveFocusByArrows(byId("weakest"));
  }

  /** What was said of the last grid is not true of the ones that a search passes through. */
  pause() {
    this.#latest.cancel();
    show(byId("word-count").textContent, ["Waiting for the search to end"], []);
  }

  update(draft, rules) {
    const cells = shownCells(draft);
    const body = { ...rules, grid: drawing(draft, cells) };
    this.#latest.soon(
      PAUSE_MILLISECONDS,
      async (signal) => {
        const { words, scores, remarks } = await ask("review", body, { signal });
        const scored = slotsOf(draft).filter((slot) => typeof scores[slot.name] === "number");
        const weakest = scored.sort((one, other) => scores[one.name] - scores[other.name]);
        const entries = weakest.slice(0, WEAKEST_SHOWN).map((slot) => ({
          text: `${slot.name} ${entryOf(cells, slot).join("")}`,
          score: scores[slot.name],
          onPress: () => this.#onSelect(slot),
        }));
        show(figure(words), remarks.map(capitalised), entries);
      },
      (error) => show("", [error.message], []),
    );
  }
}

function show(wordCount, remarks, weakest) {
  const lines = weakest.length ? [...remarks, "The lowest scores:"] : remarks;
  const shown = lines.length ? lines : ["Nothing to remark on"];
  byId("word-count").textContent = wordCount;
  byId("remarks").replaceChildren(...shown.map((line) => element("li", {}, line)));
  showWords(byId("weakest"), weakest);
}
