// The words that the cursor's slot can take.

import { Latest, ask } from "./api.js";
import { byId, moveFocusByArrows } from "./dom.js";
import { drawing, entryOf, withSlotOpen, withWord } from "./draft.js";
import { EMPTY, slotTitle } from "./slots.js";
import { plural } from "./text.js";
import { showWords } from "./word-buttons.js";

const PAUSE_MILLISECONDS = 350;
const SECONDS = 5;

export class Candidates {
  #latest = new Latest();
  #asked = null;
  #onPick;

  /** `onPick` is given a function from the current draft to the one with the word in it. */
  constructor(onPick) {
    this.#onPick = onPick;
    moveFocusByArrows(byId("candidates"));
  }

  /** Leave the processor to a fill. */
  pause() {
    this.#latest.cancel();
    if (byId("candidates").ariaBusy === "true") this.#clear("Waiting for the search to end.");
  }

  /** `rules` are the fields of a request about words, and `rulesKey` changes when they do. */
  update(draft, slot, rules, rulesKey) {
    byId("slot-heading").textContent = slot ? `Candidates for ${slotTitle(slot)}` : "Candidates";
    byId("slot-pattern").textContent = "";
    if (!slot) return this.#clear("Put the cursor in a slot to see its words.");
    const open = withSlotOpen(draft, slot);
    const pattern = entryOf(open.cells, slot);
    byId("slot-pattern").textContent = pattern.join("").replaceAll(EMPTY, "·");
    if (!pattern.includes(EMPTY))
      return this.#clear("Typed entries fix every letter of this slot.");
    const question = { grid: drawing(open), slot: slot.name, seconds: SECONDS };
    const asked = JSON.stringify([question, rulesKey]);
    if (asked === this.#asked) return;
    this.#clear("Looking…");
    this.#asked = asked;
    byId("candidates").ariaBusy = true;
    const onResult = (result) => this.#show(slot, result);
    this.#latest.soon(
      PAUSE_MILLISECONDS,
      (signal) => ask("candidates", { ...rules, ...question }, { signal, onResult }),
      (error) => this.#clear(error.message),
    );
  }

  #clear(message) {
    this.#latest.cancel();
    this.#asked = null;
    byId("candidates-status").textContent = message;
    byId("candidates").ariaBusy = false;
    byId("candidates").replaceChildren();
  }

  #show(slot, { words, status, complete }) {
    const pick = (word) => this.#onPick((draft) => withWord(withSlotOpen(draft, slot), slot, word));
    showWords(
      byId("candidates"),
      words.map(({ word, score, proved }) => ({
        text: word,
        score,
        unproved: !proved,
        onPress: () => pick(word),
      })),
    );
    byId("candidates").ariaBusy = !status;
    byId("candidates-status").textContent = verdict(words, status, complete);
  }
}

function verdict(words, status, complete) {
  if (status === "impossible") return "No word here leads to a fill of the whole grid.";
  if (!words.length) return status ? "The search ended before it found a word." : "Looking…";
  if (complete) return `Only ${plural(words.length, "word leads", "words lead")} to a whole fill.`;
  const proved = words.filter((word) => word.proved).length;
  if (proved === words.length) return `The best ${proved}. Each leads to a whole fill.`;
  return `${proved} lead to a fill; those marked ? are ${status ? "not settled" : "being tried"}.`;
}
