// The puzzles last worked on, in any window, so that neither closing one nor a new grid loses any.

import { byId, onPress } from "../common/dom.js";
import { isSame, newId } from "../common/history.js";
import { EMPTY, filledWith } from "../common/slots.js";
import { Shared, collect, leave } from "../common/storage.js";
import { CREDITS, draftOf, isLetter, shownCells, sizeOf } from "./draft.js";

const MOST_SKETCHES = 30;
const PAUSE_MILLISECONDS = 500;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Shelf {
  #items = new Shared("shelf", [], () => this.#draw());
  // Two windows may begin with one puzzle and then part, so each shelves its own.
  #window = (window.name ||= newId());
  // What waits for a pause in the typing: under its key, an item and the draft that it came from.
  #waiting = new Map();
  #timer;
  #desk;

  constructor(desk) {
    this.#desk = desk;
    byId("shelf").addEventListener("change", ({ target }) => {
      const { draft } = this.#items.value.find(({ key }) => key === target.value);
      desk.begin(draft, `Opened ${nameOf(draft)}`);
    });
    onPress("delete-puzzle", () => this.#delete());
    addEventListener("pagehide", () => this.#waiting.forEach((each) => leave("unshelved", each)));
    addEventListener("storage", () => this.#add(collect("unshelved")));
  }

  async restore() {
    await this.#items.restore();
    await this.#add(collect("unshelved"));
    this.#draw();
  }

  /** List a draft as the latest work, in place of the one that it was made from. */
  keep(draft, before = draft) {
    const key = this.#keyOf(draft);
    const origin = this.#waiting.get(key)?.origin ?? before;
    if (!isBlank(draft)) this.#waiting.set(key, { item: { key, draft, when: Date.now() }, origin });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#store(), PAUSE_MILLISECONDS);
    this.#follow();
  }

  /** List a draft that has not changed, unless it is there: another window may have a later one. */
  hold(draft) {
    const isListed = this.#items.value.some((item) => item.draft.id === draft.id);
    if (isListed) this.#follow();
    else this.keep(draft);
  }

  async #store() {
    const stored = [...this.#waiting.values()];
    await this.#add(stored);
    for (const [key, each] of this.#waiting) if (stored.includes(each)) this.#waiting.delete(key);
  }

  async #add(additions) {
    if (!additions.length) return;
    const oldestFirst = additions.toSorted((one, other) => one.item.when - other.item.when);
    await this.#items.update((items) => pruned(oldestFirst.reduce(withItem, items)));
  }

  #delete() {
    const { draft } = this.#desk;
    const key = this.#keyOf(draft);
    this.#desk.begin(draftOf(filledWith(...sizeOf(draft), EMPTY)), `Deleted ${nameOf(draft)}`);
    this.#waiting.delete(key);
    this.#items.update((items) => items.filter((item) => item.key !== key && !holds(item, draft)));
  }

  #keyOf(draft) {
    return `${this.#window} ${draft.id}`;
  }

  #follow() {
    if (byId("shelf").dataset.current !== this.#keyOf(this.#desk.draft)) this.#draw();
  }

  #draw() {
    const current = this.#keyOf(this.#desk.draft);
    const options = this.#items.value
      .filter(({ key }) => key !== current)
      .map(({ key, draft, when }) => new Option(`${nameOf(draft)}, ${WHEN.format(when)}`, key));
    const prompt = Object.assign(new Option("Earlier puzzles…", ""), { hidden: true });
    byId("shelf").replaceChildren(prompt, ...options);
    byId("shelf-row").hidden = !options.length;
    byId("shelf").dataset.current = current;
  }
}

const holds = (item, draft) => isSame({ ...item.draft, id: draft.id }, draft);

function withItem(items, { item, origin }) {
  const isOutdated = (old) => old.key === item.key || holds(old, item.draft) || holds(old, origin);
  const all = [item, ...items.filter((old) => !isOutdated(old))];
  return all.sort((one, other) => other.when - one.when);
}

/** Only the oldest sketches are dropped: grids with blocks or a fill, but nothing written. */
function pruned(items) {
  const dropped = new Set(items.filter(({ draft }) => !isWritten(draft)).slice(MOST_SKETCHES));
  return items.filter((item) => !dropped.has(item));
}

function isWritten(draft) {
  const hasText = draft.clues.length > 0 || CREDITS.some((name) => draft[name]);
  return hasText || draft.cells.flat().some(isLetter);
}

function isBlank(draft) {
  const isEmpty = shownCells(draft).every((row) => row.every((text) => text === EMPTY));
  return isEmpty && !isWritten(draft);
}

/** The title; or else the size, and the longest run of typed letters. */
function nameOf(draft) {
  const runs = draft.cells.flatMap((row) => row.join("").split(/[#.]/));
  const longest = runs.reduce((one, other) => (other.length > one.length ? other : one));
  return draft.title || `${sizeOf(draft).join("×")} ${longest}`.trim();
}
