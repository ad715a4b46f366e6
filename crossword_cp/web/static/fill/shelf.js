// The puzzles last worked on, in any window, so that neither closing one nor a new grid loses any.

import { byId } from "../common/dom.js";
import { isSame, newId } from "../common/history.js";
import { EMPTY } from "../common/slots.js";
import { Shared } from "../common/storage.js";
import { shownCells, sizeOf } from "./draft.js";

const MOST_KEPT = 30;
const PAUSE_MILLISECONDS = 500;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Shelf {
  #items = new Shared("shelf", [], () => this.#draw());
  // Two windows may begin with one puzzle and then part, so each shelves its own.
  #window = (window.name ||= newId());
  #timers = new Map();
  #desk;

  constructor(desk) {
    this.#desk = desk;
    byId("shelf").addEventListener("change", ({ target }) => {
      const { draft } = this.#items.value.find(({ key }) => key === target.value);
      desk.begin(draft, `Opened ${nameOf(draft)}`);
    });
  }

  async restore() {
    await this.#items.restore();
    this.#draw();
  }

  keep(draft) {
    const key = this.#keyOf(draft);
    const isBlank = !draft.title && shownCells(draft).every((row) => row.every((x) => x === EMPTY));
    const isOther = (item) => item.key !== key && !isSame({ ...item.draft, id: draft.id }, draft);
    const put = (items) => [{ key, draft, when: Date.now() }, ...items.filter(isOther)];
    const store = () => this.#items.update((items) => put(items).slice(0, MOST_KEPT));
    clearTimeout(this.#timers.get(key));
    if (!isBlank) this.#timers.set(key, setTimeout(store, PAUSE_MILLISECONDS));
    if (byId("shelf").dataset.current !== key) this.#draw();
  }

  #keyOf(draft) {
    return `${this.#window} ${draft.id}`;
  }

  #draw() {
    const current = this.#keyOf(this.#desk.draft);
    const options = this.#items.value
      .filter(({ key }) => key !== current)
      .map(({ key, draft, when }) => new Option(`${nameOf(draft)}, ${WHEN.format(when)}`, key));
    const prompt = Object.assign(new Option("Earlier puzzles…", ""), { hidden: true });
    byId("shelf").replaceChildren(prompt, ...options);
    byId("shelf").hidden = !options.length;
    byId("shelf").dataset.current = current;
  }
}

/** The title; or else the size, and the longest run of typed letters. */
function nameOf(draft) {
  const runs = draft.cells.flatMap((row) => row.join("").split(/[#.]/));
  const longest = runs.reduce((one, other) => (other.length > one.length ? other : one));
  return draft.title || `${sizeOf(draft).join("×")} ${longest}`.trim();
}
