// A draft's clues, which follow their entries and keep their cross-references true.
//
// A clue has its `text`, the `place` of the slot that it was written for, the `entry` that was
// there, and the places that it `refers` to. No edit of the grid removes one: a clue whose entry
// has changed waits for the entry to come back, or for the user to take it up again.

import { EMPTY, among, slotTitle, slotsOf } from "../common/slots.js";
import { entryOf, shownCells } from "./draft.js";

// 17-Across, 17 Across, and 17-, 25- and 38-Down; but not "2 down, 3 to go".
const REFERENCES =
  /\b(?:\d+(?:-,? (?:and |or |& )?|-?\/))*\d+(?:[- ]([AD])|-([ad]))(?:cross|own)\b/g;

const placeOf = ({ direction, cells }) => ({ direction, first: cells[0], last: cells.at(-1) });
const keyOf = ({ direction, first, last }) => `${direction} ${first} ${last}`;
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "");

/** Replace each number of each cross-reference with `change(number, direction)`. */
function withReferences(text, change) {
  return text.replace(REFERENCES, (reference, capital, small) =>
    reference.replace(/\d+/g, (number) => change(number, capital ?? small.toUpperCase())),
  );
}

export function clueFor(slot, text, cells, slots) {
  const refers = [];
  withReferences(text, (number, direction) => {
    const target = slots.find((each) => each.name === number + direction);
    refers.push(target ? placeOf(target) : null);
  });
  return { text, place: placeOf(slot), entry: entryOf(cells, slot), refers };
}

/**
 * For each slot: its `entry`, the `text` of its clue under today's numbers, any `warnings`, and
 * if it has no clue, the `former` one that was written for other letters.
 */
export function cluesOf(draft) {
  const [slots, cells] = [slotsOf(draft), shownCells(draft)];
  const byPlace = Map.groupBy(draft.clues, (clue) => keyOf(clue.place));
  const rows = slots.map((slot) => {
    const entry = entryOf(cells, slot);
    const here = byPlace.get(keyOf(placeOf(slot))) ?? [];
    const stands = (text, index) => text === EMPTY || plain(text) === plain(entry[index]);
    return { slot, entry, here, clue: here.find((clue) => clue.entry.every(stands)) };
  });
  const spare = new Set(draft.clues).difference(new Set(rows.map((row) => row.clue)));
  for (const row of rows.filter(({ clue, entry }) => !clue && !entry.includes(EMPTY))) {
    row.clue = [...spare].find((clue) => clue.entry.join("") === row.entry.join(""));
    spare.delete(row.clue);
  }
  // A reference follows its entry to another slot, if the entry took its clue there.
  const homes = new Map(slots.map((slot) => [keyOf(placeOf(slot)), slot]));
  for (const { clue, slot } of rows) if (clue) homes.set(keyOf(clue.place), slot);
  return rows.map(({ slot, entry, here, clue }) => {
    const former = !clue && here.find((each) => spare.has(each));
    return {
      slot,
      clue,
      entry: entry.join(""),
      ...worded(clue, slots, homes),
      former: former && { ...worded(former, slots, homes), entry: former.entry.join("") },
    };
  });
}

function worded(clue, slots, homes) {
  const [places, warnings] = [[...(clue?.refers ?? [])], []];
  const text = withReferences(clue?.text ?? "", (number, direction) => {
    const place = places.shift();
    const target = place && (homes.get(keyOf(place)) ?? overlapping(slots, place));
    const title = slotTitle({ number, direction });
    if (target?.direction === direction) return target.number;
    if (place) warnings.push(`the entry that was ${title} is gone`);
    else if (!slots.some((slot) => slot.name === number + direction))
      warnings.push(`there is no ${title}`);
    return number;
  });
  return { text, warnings };
}

/** The slot that a longer or a shorter one has become. */
function overlapping(slots, { direction, first, last }) {
  const found = slots.filter(
    (slot) =>
      slot.direction === direction && [first, last].some((end) => among(slot.cells)(...end)),
  );
  return found.length === 1 ? found[0] : undefined;
}

export function withClue(draft, name, text) {
  const { slot, clue } = cluesOf(draft).find((row) => row.slot.name === name);
  const others = draft.clues.filter((each) => each !== clue);
  const written = text ? [clueFor(slot, text, shownCells(draft), slotsOf(draft))] : [];
  return { ...draft, clues: [...written, ...others] };
}
