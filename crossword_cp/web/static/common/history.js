// A state that survives a reload, with the states before and after it.
//
// Each state has the `id` of its puzzle. The fields that are typed as text are kept once for each
// puzzle, and not in its steps: Undo changes them only by going back to another puzzle.

import { recall, remember } from "./storage.js";

const MOST_STEPS = 200;
// Browsers give a site about five million characters, and every edit writes these again.
const MOST_STORED_CHARACTERS = 600_000;

export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A state's step, and its typed fields. */
export function split(state, typedFields) {
  const parts = [{}, {}];
  for (const name of Object.keys(state).sort())
    parts[Number(typedFields.includes(name))][name] = state[name];
  return parts;
}

export class History {
  #key;
  #typedFields;
  #steps;
  #typed;
  #at;
  #run = null;
  #sizes = new WeakMap();

  /** States are shared, so they must not be changed afterwards. */
  constructor(key, initial, typedFields) {
    const [step, typed] = split(initial, typedFields);
    const stored = recall(key) ?? { steps: [step], typed: { [step.id]: typed }, at: 0 };
    [this.#key, this.#typedFields] = [key, typedFields];
    [this.#steps, this.#typed, this.#at] = [stored.steps, stored.typed, stored.at];
    this.#assemble();
  }

  get canUndo() {
    return this.#at > 0;
  }

  get canRedo() {
    return this.#at < this.#steps.length - 1;
  }

  /** Changes in a row that name the same `run` are one step. Returns whether a step changed. */
  push(state, run = null) {
    const [step, typed] = split(state, this.#typedFields);
    const isNew = !isSame(step, this.#steps[this.#at]);
    this.#typed[step.id] = typed;
    if (isNew) {
      const kept = this.#at + (run !== null && run === this.#run ? 0 : 1);
      const past = [...this.#steps.slice(0, kept), step].slice(-MOST_STEPS);
      // This puzzle's undone steps are given up, but Redo still leads on to the later puzzles.
      const later = this.#steps.slice(this.#at + 1).filter(({ id }) => id !== this.current.id);
      [this.#steps, this.#at, this.#run] = [[...past, ...later], past.length - 1, run];
    }
    this.#save();
    return isNew;
  }

  /** Go back, with -1, or on. Returns whether there was anywhere to go. */
  travel(sign) {
    if (!this.#steps[this.#at + sign]) return false;
    [this.#at, this.#run] = [this.#at + sign, null];
    this.#save();
    return true;
  }

  #assemble() {
    const step = this.#steps[this.#at];
    this.current = { ...step, ...this.#typed[step.id] };
  }

  #save() {
    this.#assemble();
    const [all, at] = [this.#steps, this.#at];
    const puzzles = new Set();
    let room = MOST_STORED_CHARACTERS;
    const fits = (step) => {
      if (!step) return false;
      room -= this.#sizeOf(step) + (puzzles.has(step.id) ? 0 : this.#sizeOf(this.#typed[step.id]));
      if (room > 0 || !puzzles.size) puzzles.add(step.id);
      return room > 0;
    };
    fits(all[at]);
    let [first, last] = [at, at];
    for (let span = -1; span < last - first;) {
      span = last - first;
      if (fits(all[first - 1])) first -= 1;
      if (fits(all[last + 1])) last += 1;
    }
    const typed = Object.fromEntries([...puzzles].map((id) => [id, this.#typed[id]]));
    remember(this.#key, { steps: all.slice(first, last + 1), typed, at: at - first });
  }

  #sizeOf(part) {
    if (!this.#sizes.has(part)) this.#sizes.set(part, JSON.stringify(part).length);
    return this.#sizes.get(part);
  }
}
