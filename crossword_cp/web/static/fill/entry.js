// The entry under the cursor: replace it, refill its corner, lock it, ban it or score it.

import { byId, numberIn, onPress, setEnabled } from "../common/dom.js";
import { newId } from "../common/history.js";
import { EMPTY, slotTitle, slotsOf } from "../common/slots.js";
import { explanation } from "../common/status.js";
import { cutShort, figure, plural, some } from "../common/text.js";
import { Candidates } from "./candidates.js";
import {
  allCells,
  drawing,
  entryOf,
  hasFill,
  isTypedInFull,
  ownCells,
  shownCells,
  withFill,
  withLock,
  withSlotOpen,
  withWord,
} from "./draft.js";
import { randomSeed } from "./outcome.js";

const isFull = (draft) => !shownCells(draft).flat().includes(EMPTY);

export class Entry {
  #scores = new Map();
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
    onAttempt("ban-entry", () => this.#score(0));
    byId("entry-score").addEventListener("change", ({ target }) =>
      desk.attempt(() => this.#score(numberIn(target, "A score"))),
    );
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
    for (const id of ["lock-entry", "ban-entry"]) setEnabled(byId(id), isWhole);
    for (const id of ["replace-entry", "refill-corner"])
      setEnabled(byId(id), isWhole && isFull(draft));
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
    return editor.slot ? entryOf(shownCells(draft), editor.slot).join("") : "";
  }

  #toggleLock() {
    const { draft, editor } = this.#desk;
    const isLocked = isTypedInFull(draft, editor.slot);
    const cells = isLocked ? ownCells(draft, editor.slot) : editor.slot.cells;
    if (!cells.length)
      throw new Error("Every entry that crosses this one is black too. Press Unlock all.");
    this.#desk.edit(withLock(draft, cells, !isLocked));
  }

  async #score(score) {
    await this.#desk.rescore(this.#word, score);
    const { draft, editor } = this.#desk;
    if (score === 0 && isFull(draft) && !isTypedInFull(draft, editor.slot)) await this.#replace();
  }

  #replace() {
    const { draft, editor } = this.#desk;
    const question = { replace: { [editor.slot.name]: null } };
    return this.#rework(withSlotOpen(draft, editor.slot), question, "No other word fits here");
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
    if (!isFull(open) || word === this.#word) return desk.edit(withWord(open, slot, word));
    const typed = withWord(open, slot, word);
    await this.#rework(open, { replace: { [slot.name]: word } }, `${word} does not fit`, typed);
  }

  /** The first alternative is laid on `base`, and the others are offered in its place. */
  async #rework(before, question, refusal, base = before) {
    const [desk, run] = [this.#desk, newId()];
    if (!hasFill(before))
      throw new Error("Black letters are never changed. Press Unlock all, then lock the theme.");
    const body = {
      ...desk.settings.search(),
      ...question,
      grid: drawing(before),
      current: drawing(before, shownCells(before)),
      seed: randomSeed(),
    };
    const { slot } = desk.editor;
    let found = [];
    const take = (chosen) => {
      const { cells, pencil } = withFill(base, chosen.fill);
      desk.takeFill({ ...desk.draft, cells, pencil }, run);
      desk.highlight({ changed: difference(before, chosen).cells });
      this.#report(before, slot, found, chosen, take);
    };
    const unchanged = "The fill is as it was.";
    const onResult = ({ alternatives }) => (found = alternatives);
    const onStop = () =>
      found[0] ? take(found[0]) : desk.status.say("open", "Stopped", unchanged);
    const result = await desk.search("Reworking the fill", "rework", body, { onResult, onStop });
    if (!result) return;
    // The objections are to the first alternative.
    if (found.length) take(Object.assign(found[0], { objections: result.objections }));
    else if (result.complete) desk.status.say("bad", refusal, unchanged);
    else desk.status.say("open", cutShort(result.status), unchanged);
  }

  #report(before, slot, found, chosen, take) {
    const desk = this.#desk;
    const { entries } = difference(before, chosen);
    const offers = found.map((each) => {
      const change = difference(before, each, slot);
      const gain = `${each.gain < 0 ? "−" : "+"}${figure(Math.abs(each.gain))}`;
      return {
        text: `${some(change.entries, 5)} (${gain})`,
        isChosen: each === chosen,
        onPress: () => take(each),
        onPoint: (isPointed) => desk.point(isPointed ? change.cells : []),
      };
    });
    const headline = `Changed ${plural(entries.length, "entry", "entries")}`;
    const lists = {
      "Alternatives, with the change in score": offers.length > 1 && offers,
      ...explanation({ objections: chosen.objections }),
    };
    desk.status.say("good", headline, "The green cells are new. The rest is as it was.", lists);
    desk.consult();
  }
}

/** The cells that a fill changes, and its new entries: that of `first`, then the most changed. */
function difference(draft, { fill }, first) {
  const [old, now] = [shownCells(draft), shownCells(withFill(draft, fill))];
  const differs = ([row, column]) => old[row][column] !== now[row][column];
  const changes = (slot) => slot.cells.filter(differs).length;
  const weight = (slot) => (slot.name === first?.name ? Infinity : changes(slot));
  const slots = slotsOf(draft).filter(changes);
  return {
    cells: allCells(draft).filter(differs),
    entries: slots.sort((a, b) => weight(b) - weight(a)).map((s) => entryOf(now, s).join("")),
  };
}
