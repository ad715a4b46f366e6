// A draft's clues, which follow their entries.
//
// A clue has its `text`, the `place` of the slot that it was written for, and the `entry` that was
// there. No edit of the grid removes one: a clue whose entry has changed waits for the entry to
// come back, or for the user to take it up again.
//
// A clue's `links` say which entry each number in its text stood for, under names such as `17A`.
// The page does not know which numbers are cross-references. The server does, and sends back the
// text and the links under the grid's present numbers. The two only ever change together, so a
// clue means the same however late that answer comes.

import { isSame } from "../common/history.js";
import { EMPTY, slotsOf } from "../common/slots.js";
import { entryOf, shownCells } from "./draft.js";

const placeOf = ({ direction, cells }) => ({ direction, first: cells[0], last: cells.at(-1) });
const keyOf = ({ direction, first, last }) => `${direction} ${first} ${last}`;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");

function overlap(one, other) {
  const meets = (axis) =>
    one.first[axis] <= other.last[axis] && other.first[axis] <= one.last[axis];
  return one.direction === other.direction && meets(0) && meets(1);
}

/** A clue for a slot. Its numbers mean this draft's entries, unless their links are `known`. */
export function clueFor(draft, slot, text, known = {}) {
  const cells = shownCells(draft);
  const numbers = new Set(text.match(/\d+/g)?.map(Number));
  const present = slotsOf(draft).map((each) => [
    each.name,
    { cells: each.cells, letters: entryOf(cells, each) },
  ]);
  const links = [...present, ...Object.entries(known)].filter(([name]) =>
    numbers.has(parseInt(name)),
  );
  return {
    text,
    place: placeOf(slot),
    entry: entryOf(cells, slot),
    links: Object.fromEntries(links),
  };
}

/**
 * For each slot: its `entry`, as a list of its cells' letters, and its `clue`. If it has none, it
 * may have the `former` one, which was written for other letters or a longer or shorter slot.
 */
export function cluesOf(draft) {
  const cells = shownCells(draft);
  const byPlace = Map.groupBy(draft.clues, (clue) => keyOf(clue.place));
  const cluesAt = (slot) => byPlace.get(keyOf(placeOf(slot))) ?? [];
  const rows = slotsOf(draft).map((slot) => {
    const entry = entryOf(cells, slot);
    const stands = (text, index) => text === EMPTY || plain(text) === plain(entry[index]);
    return { slot, entry, clue: cluesAt(slot).find((clue) => clue.entry.every(stands)) };
  });
  const spare = new Set(draft.clues).difference(new Set(rows.map((row) => row.clue)));
  for (const row of rows.filter(({ clue, entry }) => !clue && !entry.includes(EMPTY))) {
    row.clue = [...spare].find((clue) => clue.entry.join("") === row.entry.join(""));
    spare.delete(row.clue);
  }
  for (const row of rows.filter(({ clue }) => !clue)) {
    row.former =
      cluesAt(row.slot).find((clue) => spare.has(clue)) ??
      [...spare].find((clue) => overlap(clue.place, placeOf(row.slot)));
  }
  return rows;
}

/** Write a slot's clue. Without `links`, it keeps those of the clue that it replaces. */
export function withClue(draft, name, text, links) {
  const { slot, clue } = cluesOf(draft).find((row) => row.slot.name === name);
  const others = draft.clues.filter((each) => each !== clue);
  const written = text ? [clueFor(draft, slot, text, links ?? clue?.links)] : [];
  return { ...draft, clues: [...written, ...others] };
}

/** `changes` maps a clue to new fields for it. If none differs, this is the draft itself. */
function withCluesChanged(draft, changes) {
  const clues = draft.clues.map((clue) => ({ ...clue, ...changes.get(clue) }));
  return isSame(clues, draft.clues) ? draft : { ...draft, clues };
}

/** A clue that was written for an unfinished slot belongs to the first entry that fills it. */
export function withCluesSettled(draft) {
  const waiting = cluesOf(draft).filter(
    ({ clue, entry }) => clue?.entry.includes(EMPTY) && !entry.includes(EMPTY),
  );
  return withCluesChanged(draft, new Map(waiting.map(({ clue, entry }) => [clue, { entry }])));
}

/** Take the server's `linked` clues, which it gives under the names of their slots. */
export function withReferences(draft, linked) {
  const changes = cluesOf(draft)
    .filter(({ slot }) => linked[slot.name])
    .map(({ slot, clue }) => [clue, linked[slot.name]]);
  return withCluesChanged(draft, new Map(changes));
}
