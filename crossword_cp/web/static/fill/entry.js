// The entry under the cursor: replace it, refill its corner, or lock, favour, ban or score it.

import { byId, numberIn, onPress, setEnabled } from "../common/dom.js";
import { EMPTY, slotTitle } from "../common/slots.js";
import { explanation } from "../common/status.js";
import { cutShort, figure } from "../common/text.js";
import { Candidates } from "./candidates.js";
import {
  hasFill,
  isFull,
  isTypedInFull,
  lettersOf,
  ownCells,
  shownCells,
  withFill,
  withLock,
  withSlotOpen,
  withWord,
  wordOf,
} from "./draft.js";
import { isFavourite, markOf, markText, withFavourite } from "./marks.js";
import { UNCHANGED, randomSeed } from "./outcome.js";
import { fillToChange } from "./puzzle-files.js";

export class Entry {
  #scores = new Map();
  // The word whose score is being typed. A click on the grid moves the cursor before it is taken.
  #rescored = null;
  #desk;

  constructor(desk) {
    this.#desk = desk;
    this.candidates = new Candidates(desk, (slot, word) =>
      desk.attempt(() => this.#pick(slot, word)),
    );
    const onAttempt = (id, action) => onPress(id, () => desk.attempt(action));
    onAttempt("replace-entry", () => this.#replace());
    onAttempt("refill-corner", () => this.#refill());
    onAttempt("lock-entry", () => this.#toggleLock());
    onAttempt("favourite-entry", () => this.#toggleFavourite());
    onAttempt("ban-entry", () => this.#score(this.#word, 0));
    const field = byId("entry-score");
    field.addEventListener("input", () => (this.#rescored ??= this.#word));
    field.addEventListener("blur", () => (this.#rescored = null));
    field.addEventListener("change", () => {
      const word = this.#rescored ?? this.#word;
      this.#rescored = null;
      desk.attempt(() => this.#score(word, numberIn(field, "A score")));
    });
  }

  /** `scores` has the score of each word in the grid, as far as the review has got. */
  show(scores = this.#scores) {
    const { draft, editor } = this.#desk;
    const [{ slot }, word] = [editor, this.#word];
    const isWhole = Boolean(slot) && !word.includes(EMPTY);
    this.#scores = scores;
    byId("slot-heading").textContent = slot ? slotTitle(slot) : "No slot";
    byId("slot-pattern").textContent = word.replaceAll(EMPTY, "·");
    byId("lock-entry").textContent = slot && isTypedInFull(draft, slot) ? "Unlock" : "Lock";
    const mark = markOf(draft, this.#desk.weak, word);
    const verdict = mark ? markText(mark) : new Text();
    // A screen reader would read the same words out again after every key.
    if (byId("entry-verdict").textContent !== verdict.textContent)
      byId("entry-verdict").replaceChildren(verdict);
    byId("favourite-entry").ariaPressed = isFavourite(draft, word);
    for (const id of ["lock-entry", "ban-entry", "favourite-entry"]) setEnabled(byId(id), isWhole);
    for (const id of ["replace-entry", "refill-corner"])
      setEnabled(byId(id), isWhole && isFull(draft));
    if (this.#rescored) return;
    byId("entry-score").disabled = !isWhole;
    const shown = String([word, scores.get(word)]);
    if (byId("entry-score").dataset.shown !== shown)
      byId("entry-score").value = scores.get(word) ?? "";
    byId("entry-score").dataset.shown = shown;
  }

  /** Give other words to the slots of these names, and keep all else that can be kept. */
  mend(names) {
    const replace = Object.fromEntries(names.map((name) => [name, null]));
    return this.#rework(this.#desk.draft, { replace }, "These entries cannot be mended");
  }

  get #word() {
    const { draft, editor } = this.#desk;
    return editor.slot ? wordOf(shownCells(draft), editor.slot) : "";
  }

  #toggleLock() {
    const { draft, editor } = this.#desk;
    const isLocked = isTypedInFull(draft, editor.slot);
    const cells = isLocked ? ownCells(draft, editor.slot) : editor.slot.cells;
    if (!cells.length)
      throw new Error("Every entry that crosses this one is black too. Press Unlock all.");
    this.#desk.edit(withLock(draft, cells, !isLocked));
  }

  #toggleFavourite() {
    const [desk, word] = [this.#desk, this.#word];
    const isOn = !isFavourite(desk.draft, word);
    desk.edit(withFavourite(desk.draft, word, isOn));
    if (isOn)
      desk.status.say("good", `${word} is a favourite`, "Polish and Replace leave it alone.");
  }

  async #score(word, score) {
    if (score === 0 && isFavourite(this.#desk.draft, word))
      this.#desk.edit(withFavourite(this.#desk.draft, word, false));
    await this.#desk.rescore(word, score);
    const { draft, editor } = this.#desk;
    const isFree = word === this.#word && !isTypedInFull(draft, editor.slot);
    if (score === 0 && isFull(draft) && isFree) await this.#replace();
  }

  async #replace() {
    const { draft, editor, status } = this.#desk;
    if (isTypedInFull(draft, editor.slot))
      return status.warn(`${this.#word} is locked`, "Press Unlock first, if it is to be replaced.");
    if (isFavourite(draft, this.#word))
      return status.warn(`${this.#word} is a favourite`, "Press Favourite again to let it go.");
    await this.#rework(draft, { replace: { [editor.slot.name]: null } }, "No other word fits here");
  }

  #refill() {
    const { draft, editor } = this.#desk;
    return this.#rework(draft, { corner: editor.slot.name }, "This corner has no other fill");
  }

  /** In a full grid, the entries round the word make way for it. */
  async #pick(slot, word) {
    const desk = this.#desk;
    const open = withSlotOpen(desk.draft, slot);
    desk.editor.focus();
    const typed = withWord(open, slot, word);
    if (word === this.#word) return desk.edit(typed);
    if (isFull(open))
      await this.#rework(open, { replace: { [slot.name]: word } }, `${word} does not fit`, typed);
    else if (isTypedInFull(desk.draft, slot)) desk.preview.offer([{ change: lettersOf(typed) }]);
    else desk.edit(typed);
  }

  /** Search for fills near that of `before`, and offer each as it would lie on `base`. */
  async #rework(before, question, refusal, base = before) {
    const desk = this.#desk;
    if (!hasFill(before))
      throw new Error("Black letters are never changed. Press Unlock all, then lock the theme.");
    const body = {
      ...desk.settings.search(),
      ...question,
      ...fillToChange(before, Object.keys(question.replace ?? {})),
      seed: randomSeed(),
    };
    let found = [];
    const offer = (objections) => {
      const choices = found.map(({ fill, gain }, index) => ({
        change: lettersOf(withFill(base, fill)),
        remark: `(${gain < 0 ? "−" : "+"}${figure(Math.abs(gain))})`,
        // The objections are to the first alternative.
        lists: index ? {} : explanation({ objections }),
      }));
      desk.preview.offer(choices, "Alternatives, with the change in score");
    };
    const onResult = ({ alternatives }) => (found = alternatives);
    const onStop = () => (found.length ? offer() : desk.status.say("open", "Stopped", UNCHANGED));
    const result = await desk.search("Reworking the fill", "rework", body, { onResult, onStop });
    if (!result) return;
    const sparing = body.keep.length ? " Your favourites were not touched." : "";
    if (found.length) offer(result.objections);
    else if (result.complete) desk.status.say("bad", refusal, UNCHANGED + sparing);
    else desk.status.say("open", cutShort(result.status), UNCHANGED);
  }
}
