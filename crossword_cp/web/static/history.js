// A value that survives a reload, with the values before and after it.

import { recall, remember } from "./storage.js";

const MOST_STEPS = 200;
// Browsers give a site about five million characters, and every edit writes these again.
const MOST_STORED_CHARACTERS = 600_000;

export class History {
  #key;
  #states;
  #at;
  #sizes = new WeakMap();

  constructor(key, initial) {
    const stored = recall(key);
    this.#key = key;
    this.#states = stored?.states ?? [initial];
    this.#at = stored?.at ?? 0;
  }

  get current() {
    return this.#states[this.#at];
  }

  get all() {
    return this.#states;
  }

  get canUndo() {
    return this.#at > 0;
  }

  get canRedo() {
    return this.#at < this.#states.length - 1;
  }

  /** States are shared, so they must not be changed afterwards. */
  push(state) {
    if (JSON.stringify(state) === JSON.stringify(this.current)) return;
    this.#states = [...this.#states.slice(0, this.#at + 1), state].slice(-MOST_STEPS);
    this.#moveTo(this.#states.length - 1);
  }

  /** Change the current state without making a step of it. */
  amend(state) {
    this.#states[this.#at] = state;
    this.#moveTo(this.#at);
  }

  undo() {
    if (this.canUndo) this.#moveTo(this.#at - 1);
  }

  redo() {
    if (this.canRedo) this.#moveTo(this.#at + 1);
  }

  #moveTo(at) {
    this.#at = at;
    if (!this.#sizes.has(this.current))
      this.#sizes.set(this.current, JSON.stringify(this.current).length);
    const largest = Math.max(...this.#states.map((state) => this.#sizes.get(state) ?? 0));
    const reach = Math.floor(MOST_STORED_CHARACTERS / largest / 2);
    const first = Math.max(0, Math.min(at - reach, this.#states.length - 1 - 2 * reach));
    remember(this.#key, { states: this.#states.slice(first, at + reach + 1), at: at - first });
  }
}
