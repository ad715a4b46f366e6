// Turn what version 2 stored into version 3, which differs only in a draft's clues.
//
// In place of `links`, a clue of version 2 had `refers`: a place, or null, for each number in the
// cross-references that this pattern finds in its text. The pattern is part of that format.

import { EMPTY } from "../common/slots.js";
import { PREFIX as PRESENT, recallFiles, transact } from "../common/storage.js";

export const PREFIX = "crossword-cp.2";
const REFERENCES =
  /\b(?:\d+(?:-,? (?:and |or |& )?|-?\/))*\d+(?:[- ]([AD])|-([ad]))(?:cross|own)\b/g;
const COPIED = "version 2 is copied";

const UPGRADES = {
  draft(history) {
    const typed = Object.entries(history.typed).map(([id, text]) => [id, withLinks(text)]);
    return { ...history, typed: Object.fromEntries(typed) };
  },
  shelf: (items) => items.map((item) => ({ ...item, draft: withLinks(item.draft) })),
};

/** Give a stored value as version 3 has it. */
export const upgraded = (key, value) => (value && UPGRADES[key] ? UPGRADES[key](value) : value);

/** Copy the lists, the shelf and the opened files in one transaction, over nothing newer. */
export async function copyFiles() {
  if (await recallFiles(PRESENT, COPIED)) return;
  const read = (operation) => transact(PREFIX, "readonly", operation);
  const keys = await read((store) => store.getAllKeys());
  const values = await read((store) => store.getAll());
  if (!keys || !values) return;
  await transact(PRESENT, "readwrite", (store) => {
    const present = store.getAllKeys();
    present.onsuccess = () => {
      keys.result.forEach((key, index) => {
        if (!present.result.includes(key)) store.put(upgraded(key, values.result[index]), key);
      });
      store.put(true, COPIED);
    };
  });
}

function withLinks(draft) {
  const clues = draft.clues.map(({ refers, ...clue }) => {
    const names = [...clue.text.matchAll(REFERENCES)].flatMap(([reference, capital, small]) =>
      reference.match(/\d+/g).map((number) => Number(number) + (capital ?? small.toUpperCase())),
    );
    const links = names.flatMap((name, index) =>
      refers[index] ? [[name, linkTo(refers[index], draft.clues)]] : [],
    );
    return { ...clue, links: Object.fromEntries(links) };
  });
  return { ...draft, clues };
}

/** A place has no letters, but the clue that was written for it has. */
function linkTo({ direction, first, last }, clues) {
  const length = last[0] - first[0] + last[1] - first[1] + 1;
  const cells = Array.from({ length }, (_, step) =>
    direction === "A" ? [first[0], first[1] + step] : [first[0] + step, first[1]],
  );
  const own = clues.find(({ place }) => `${place.first} ${place.last}` === `${first} ${last}`);
  return { cells, letters: own?.entry ?? cells.map(() => EMPTY) };
}
