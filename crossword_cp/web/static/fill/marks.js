// Entries that stand out: the user's favourites, and those that the review finds weak.
//
// Both are known by their words, so a mark follows its entry when blocks move.

import { element } from "../common/dom.js";
import { slotsOf } from "../common/slots.js";
import { shownCells, wordOf } from "./draft.js";

const LABELS = { favourite: "A favourite", weak: "Weak", glue: "Glue" };

export const isFavourite = (draft, word) => Boolean(draft.favourites?.includes(word));

export function withFavourite(draft, word, isOn) {
  const others = (draft.favourites ?? []).filter((each) => each !== word);
  return { ...draft, favourites: isOn ? [...others, word] : others };
}

export function favouriteSlots(draft) {
  const cells = shownCells(draft);
  return slotsOf(draft).filter((slot) => isFavourite(draft, wordOf(cells, slot)));
}

/** A word's mark, if it has one: a `kind`, and perhaps a `reason`. `weak` has the review's. */
export function markOf(draft, weak, word) {
  return isFavourite(draft, word) ? { kind: "favourite" } : weak.get(word);
}

/** The cells of the marked entries, under the classes that draw their lines. */
export function markedCells(draft, weak) {
  const [cells, groups] = [shownCells(draft), {}];
  for (const slot of slotsOf(draft)) {
    const mark = markOf(draft, weak, wordOf(cells, slot));
    if (!mark) continue;
    for (const name of ["lined", `${mark.kind}-${slot.direction}`])
      (groups[name] ??= []).push(...slot.cells);
  }
  return groups;
}

/** A mark in words. `label` is underlined in the colour that the mark has on the grid. */
export function markText({ kind, reason }, label = LABELS[kind]) {
  const underlined = element("b", { className: "mark" }, label);
  underlined.style.setProperty("--mark", `var(--${kind})`);
  return element("span", {}, underlined, reason ? `: ${reason}` : "");
}
