// Carry over what earlier versions stored, one version at a time. It is copied and left where it
// is, so nothing rests on this going well.

import { PREFIX } from "../common/storage.js";
import * as version1 from "./version-1.js";
import * as version2 from "./version-2.js";

/** Resolves to the names of the files whose clues could not be read this time. */
export async function migrate() {
  await version1.copyFiles();
  await version2.copyFiles();
  const unread = new Set();
  for (const name of ["sessionStorage", "localStorage"]) {
    try {
      copyValues(window[name]);
      await version1.readOriginals(window[name], unread);
    } catch {
      // The browser refuses to store, which the first edit reports.
    }
  }
  return [...unread];
}

function copyValues(store) {
  const stored = (prefix, key) => JSON.parse(store.getItem(`${prefix}.${key}`));
  for (const name of Object.keys(store)) {
    const prefix = [version1.PREFIX, version2.PREFIX].find((each) => name.startsWith(`${each}.`));
    const key = prefix && name.slice(prefix.length + 1);
    if (!key || store.getItem(`${PREFIX}.${key}`) !== null) continue;
    const value =
      stored(version2.PREFIX, key) ?? version1.upgraded(key, stored(version1.PREFIX, key));
    store.setItem(`${PREFIX}.${key}`, JSON.stringify(version2.upgraded(key, value)));
  }
}
