// A field for each entry's clue, with what an editor would say of it.

import { button, byId, element, reveal } from "../common/dom.js";
import { EMPTY, slotTitle } from "../common/slots.js";
import { capitalised } from "../common/text.js";
import { cluesOf } from "./clues.js";

export class ClueEditor {
  #list = byId("clue-list");
  #rows = new Map();
  #review = { clue_remarks: {}, doubted: [] };
  #host;

  /** `host` has `draft()`, `onWrite(slotName, text, links)` and `onSelect(slot)`. */
  constructor(host) {
    this.#host = host;
    this.#list.addEventListener("keydown", (event) => {
      const isPlainEnter = event.key === "Enter" && !event.ctrlKey && !event.metaKey;
      if (!isPlainEnter || event.isComposing || !event.target.matches("textarea")) return;
      event.preventDefault();
      const fields = [...this.#list.querySelectorAll("textarea")];
      fields[fields.indexOf(event.target) + (event.shiftKey ? -1 : 1)]?.focus();
    });
  }

  /** The `review` has warnings under the names of slots, and names the clues with broken links. */
  show(review = this.#review) {
    this.#review = review;
    const clues = cluesOf(this.#host.draft());
    const written = clues.filter(({ clue }) => clue).length;
    byId("clue-count").textContent = written ? `${written}/${clues.length}` : "";
    if (byId("clue-panel").hidden) return;
    if (String([...this.#rows.keys()]) !== String(clues.map((clue) => clue.slot.name)))
      this.#build(clues.map((clue) => clue.slot));
    for (const clue of clues) this.#fillIn(this.#rows.get(clue.slot.name), clue);
  }

  /** Bring the cursor's clue into view, without moving the page. */
  follow(slot) {
    for (const [name, { item }] of this.#rows) item.ariaCurrent = name === slot?.name;
    const item = this.#rows.get(slot?.name)?.item;
    if (!item || byId("clue-panel").hidden) return;
    if (item.contains(document.activeElement)) reveal(item);
    else this.#list.scrollTop = item.offsetTop - this.#list.clientHeight / 3;
  }

  #build(slots) {
    this.#rows = new Map(slots.map((slot) => [slot.name, this.#row(slot)]));
    const under = (heading) => [
      element("h3", {}, heading),
      ...slots.filter((s) => s.direction === heading[0]).map((s) => this.#rows.get(s.name).item),
    ];
    this.#list.replaceChildren(...under("Across"), ...under("Down"));
  }

  #row(slot) {
    const row = {
      entry: element("span"),
      field: element("textarea", { rows: 1, ariaLabel: `Clue for ${slotTitle(slot)}` }),
      warnings: element("ul"),
    };
    row.field.addEventListener("input", () => this.#host.onWrite(slot.name, row.field.value));
    row.field.addEventListener("focus", () => this.#host.onSelect(row.slot));
    const label = element("label", {}, element("b", {}, slot.number), row.entry, row.field);
    row.item = element("div", { className: "clue" }, label, row.warnings);
    return row;
  }

  #fillIn(row, { slot, entry, clue, former }) {
    const text = clue?.text ?? "";
    const lines = (clue && this.#review.clue_remarks[slot.name]) ?? [];
    const isDoubted = Boolean(clue) && this.#review.doubted.includes(slot.name);
    row.slot = slot;
    if (row.field.value !== text) row.field.value = text;
    const appearance = JSON.stringify([entry, lines, isDoubted, former]);
    if (row.appearance === appearance) return;
    row.appearance = appearance;
    row.entry.textContent = dotted(entry);
    const offer = (label, write) => {
      const onPress = () => {
        this.#host.onWrite(slot.name, ...write());
        row.field.focus();
      };
      return button(label, onPress, { className: "small" });
    };
    const items = lines.map((line) => [capitalised(line)]);
    if (isDoubted) items.push([offer("It is right as it reads", () => [row.field.value, {}])]);
    if (former) {
      const takeUp = offer("Use it", () => [former.text, former.links]);
      items.push([`${dotted(former.entry)} had “${former.text}” `, takeUp]);
    }
    row.warnings.replaceChildren(...items.map((parts) => element("li", {}, ...parts)));
  }
}

const dotted = (entry) => entry.join("").replaceAll(EMPTY, "·");
