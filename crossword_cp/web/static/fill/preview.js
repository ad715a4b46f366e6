// Show a change to the grid before it is made. Whatever reworks a fill offers its results here.

import { slotsOf } from "../common/slots.js";
import { plural, some } from "../common/text.js";
import { allCells, isLetter, shownCells, wordOf } from "./draft.js";

const ENTRIES_NAMED = 5;

export class Preview {
  #choice = null;
  #desk;

  constructor(desk) {
    this.#desk = desk;
  }

  /** The draft as it would be, while a change is on show; otherwise null. */
  get draft() {
    return this.#choice && { ...this.#desk.draft, ...this.#choice.change };
  }

  /** The weak entries of the draft on show, if its choice tells them. */
  get weak() {
    return this.#choice?.weak;
  }

  /**
   * Show one of `choices`, and list the others. Nothing is stored unless Apply is pressed, and
   * whatever the page says next withdraws the offer.
   *
   * A choice has its `change`, which holds new fields for the draft, such as `cells` and `pencil`.
   * It may have a `remark` to follow its entries in the list, a `gist` for the status line, its
   * `weak` entries as in `Desk.weak`, and `lists` as for `Status.say`.
   */
  offer(choices, heading = "Alternatives", chosen = choices[0]) {
    const desk = this.#desk;
    const { cells, entries, locked } = this.#effectOf(chosen);
    const offers = choices.map((choice) => {
      const effect = this.#effectOf(choice);
      return {
        text: [some(effect.entries, ENTRIES_NAMED), choice.remark].filter(Boolean).join(" "),
        isChosen: choice === chosen,
        onPress: () => this.offer(choices, heading, choice),
        onPoint: (isPointed) => desk.point(isPointed ? effect.cells : []),
      };
    });
    const count = plural(entries.length, "entry", "entries");
    const caution = locked && `This replaces ${plural(locked, "locked letter")}.`;
    const detail = [caution, chosen.gist, "The green cells would be new."].filter(Boolean);
    const lists = { [heading]: offers.length > 1 && offers, ...chosen.lists };
    desk.status.ask(`Change ${count}?`, detail.join(" "), lists, {
      answers: {
        Apply: () => {
          desk.edit(this.draft);
          desk.highlight({ changed: cells });
          desk.status.say("good", `Changed ${count}`, "The green cells are new.", chosen.lists);
        },
        Cancel: () => desk.restart(),
      },
      onWithdrawn: () => {
        this.#choice = null;
        desk.highlight({});
      },
    });
    this.#choice = chosen;
    desk.highlight({ changed: cells });
  }

  /** The cells that change, how many are locked, and the new entries: the cursor's comes first. */
  #effectOf({ change }) {
    const { draft, editor } = this.#desk;
    const changed = { ...draft, ...change };
    const [old, now] = [shownCells(draft), shownCells(changed)];
    const differs = ([row, column]) => old[row][column] !== now[row][column];
    const oldPlaces = new Set(slotsOf(draft).map((slot) => String(slot.cells)));
    const isNew = (slot) => slot.cells.some(differs) || !oldPlaces.has(String(slot.cells));
    const weight = (slot) =>
      slot.name === editor.slot?.name ? Infinity : slot.cells.filter(differs).length;
    const slots = slotsOf(changed).filter(isNew);
    const cells = allCells(draft).filter(differs);
    return {
      cells,
      locked: cells.filter(([row, column]) => isLetter(draft.cells[row][column])).length,
      entries: slots.sort((a, b) => weight(b) - weight(a)).map((s) => wordOf(now, s)),
    };
  }
}
