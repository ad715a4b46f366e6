// The words that the cursor's slot can take.

import { Latest, ask } from "../common/api.js";
import { byId } from "../common/dom.js";
import { EMPTY, among } from "../common/slots.js";
import { plural } from "../common/text.js";
import { WordButtons } from "../words/buttons.js";
import { drawing, isTypedInFull, isUntouched, withSlotOpen } from "./draft.js";

const PAUSE_MILLISECONDS = 350;
const SECONDS = 5;

export class Candidates {
  #latest = new Latest();
  #buttons = new WordButtons(byId("candidates"));
  #asked = null;
  #desk;
  #onPick;

  constructor(desk, onPick) {
    [this.#desk, this.#onPick] = [desk, onPick];
  }

  /** Leave the processor to a search. */
  pause() {
    this.#latest.cancel();
    if (byId("candidates").ariaBusy === "true") this.#clear("Waiting for the search to end.");
  }

  update() {
    const { draft, editor, settings, status } = this.#desk;
    const { slot } = editor;
    if (!slot || byId("entry-panel").hidden)
      return this.#clear("Put the cursor in a slot to see its words.");
    if (isUntouched(draft))
      return this.#clear("Draw some blocks, and the words that fit appear here.");
    const open = withSlotOpen(draft, slot);
    if (isTypedInFull(open, slot)) return this.#clear("Black letters fix every cell of this slot.");
    const isWild = among(open.wild ?? []);
    const isFixed = ([row, column]) => open.cells[row][column] !== EMPTY || isWild(row, column);
    if (slot.cells.every(isFixed)) return this.#clear("This slot's only empty cells are wild.");
    const question = { grid: drawing(open), slot: slot.name, seconds: SECONDS };
    const asked = JSON.stringify([question, settings.wordsKey]);
    if (asked === this.#asked) return;
    this.#clear("Looking…");
    this.#asked = asked;
    byId("candidates").ariaBusy = true;
    const onResult = (result) => this.#show(slot, result);
    this.#latest.soon(
      PAUSE_MILLISECONDS,
      (signal) => ask("candidates", { ...settings.words(), ...question }, { signal, onResult }),
      (error) => this.#clear(error.message),
    );
    if (status.isRunning) this.pause();
  }

  #clear(message) {
    this.#latest.cancel();
    this.#asked = null;
    byId("candidates-status").textContent = message;
    byId("candidates").ariaBusy = false;
    this.#buttons.show([]);
  }

  #show(slot, { words, status, complete }) {
    this.#buttons.show(
      words.map(({ word, score, proved }) => ({
        text: word,
        score,
        unproved: !proved,
        onPress: () => this.#onPick(slot, word),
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
