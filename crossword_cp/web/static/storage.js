// Keep the user's work in the browser: settings and grids at once, and files in IndexedDB.

import { byId } from "./dom.js";

// Raise the number when what is stored changes its shape.
const PREFIX = "crossword-cp.1";

function warn() {
  byId("storage-alert").hidden = false;
}

/** A window's own copy comes first, so that a reload is not handed another window's work. */
export function recall(key) {
  try {
    const name = `${PREFIX}.${key}`;
    return JSON.parse(sessionStorage.getItem(name) ?? localStorage.getItem(name));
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

export const recallFiles = (key) => transact("readonly", (store) => store.get(key));

export const rememberFiles = (key, value) =>
  transact("readwrite", (store) => store.put(value, key));

async function transact(mode, operation) {
  try {
    const opening = indexedDB.open(PREFIX);
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    await new Promise((onsuccess, onerror) => Object.assign(opening, { onsuccess, onerror }));
    const transaction = opening.result.transaction("files", mode);
    const request = operation(transaction.objectStore("files"));
    opening.result.close();
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request.result;
  } catch {
    warn();
    return undefined;
  }
}
