// Keep the user's work in the browser: settings and grids at once, and files in IndexedDB.

import { byId } from "./dom.js";

// Raise the number when what is stored changes its shape, and carry it over in migration/.
export const PREFIX = "crossword-cp.3";

const otherWindows = new BroadcastChannel(PREFIX);

function warn() {
  byId("storage-alert").hidden = false;
}

/** A window keeps a copy of what it first read, so a reload is not handed another window's work. */
export function recall(key) {
  try {
    const name = `${PREFIX}.${key}`;
    const text = sessionStorage.getItem(name) ?? localStorage.getItem(name) ?? "null";
    sessionStorage.setItem(name, text);
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    const text = JSON.stringify(value);
    for (const store of [sessionStorage, localStorage]) store.setItem(`${PREFIX}.${key}`, text);
  } catch {
    warn();
  }
}

/** Leave a value for another window or visit. A closing window cannot wait for IndexedDB. */
export function leave(key, value) {
  try {
    localStorage.setItem(`${PREFIX}.${key} ${Math.random()}`, JSON.stringify(value));
  } catch {
    warn();
  }
}

/** Take all the values that were left under this key. */
export function collect(key) {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(`${PREFIX}.${key} `));
    const values = names.map((name) => JSON.parse(localStorage.getItem(name)));
    for (const name of names) localStorage.removeItem(name);
    return values.filter(Boolean);
  } catch {
    return [];
  }
}

/** A value that all windows share. `onChange` is called whichever of them changed it. */
export class Shared {
  #key;
  #onChange;

  constructor(key, initial, onChange) {
    this.#key = key;
    this.#onChange = onChange;
    this.value = initial;
    otherWindows.addEventListener("message", async ({ data }) => {
      if (data !== key) return;
      await this.restore();
      onChange();
    });
  }

  async restore() {
    this.value = (await recallFiles(PREFIX, this.#key)) ?? this.value;
  }

  /** `change` is given what is stored, in one transaction, so no window overwrites another. */
  async update(change) {
    let changed;
    const isStored = await transact(PREFIX, "readwrite", (store) => {
      const reading = store.get(this.#key);
      reading.onsuccess = () => {
        changed = change(reading.result ?? this.value);
        store.put(changed, this.#key);
      };
      return reading;
    });
    this.value = changed ?? change(this.value);
    if (isStored) otherWindows.postMessage(this.#key);
    this.#onChange();
  }
}

export async function recallFiles(database, key) {
  return (await transact(database, "readonly", (store) => store.get(key)))?.result;
}

/** Resolves to the request that `operation` made, or to nothing if the browser refuses. */
export async function transact(database, mode, operation) {
  try {
    const opening = indexedDB.open(database);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
    const transaction = opening.result.transaction("files", mode);
    const request = operation(transaction.objectStore("files"));
    opening.result.close();
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request;
  } catch {
    warn();
    return undefined;
  }
}
