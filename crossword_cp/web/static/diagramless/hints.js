// Give away one thing at a time.

import { button, byId, onPress, reveal } from "../common/dom.js";
import { explanation, offersOf } from "../common/status.js";
import { capitalised, cutShort } from "../common/text.js";
import { ADVICE, suspicion } from "./layouts.js";
import { withFound } from "./solve.js";

const SMALLER = {
  check: "Is my work right?",
  size: "The size",
  symmetry: "The symmetry",
  start: "Square 1",
  block: "One block",
  clue: "Which clue to solve",
};

export class Hints {
  #table;

  constructor(table) {
    this.#table = table;
    const give = (kind, slot) => {
      reveal(byId("map"));
      table.attempt(() => this.give(kind, slot));
    };
    onPress("next-hint", () => give("next"));
    byId("small-hints").append(
      ...Object.entries(SMALLER).map(([kind, label]) => button(label, () => give(kind))),
    );
    byId("length-form").addEventListener("submit", (event) => {
      event.preventDefault();
      give("length", byId("length-of").value);
    });
  }

  /** A hint comes as a fix, which is made at once. */
  async give(kind, slot) {
    const table = this.#table;
    const { status } = table;
    const body = { ...table.question(), kind, slot };
    const result = await status.search("Looking for a hint", "hint", body);
    if (!result) return;
    const { tone, text, detail, cells = [], settings = {}, wrong } = result;
    if (!text) {
      const lists = explanation(result, table.offerOf);
      if (result.status === "impossible") status.say("bad", "No layout fits", ADVICE, lists);
      else status.say("open", cutShort(result.status), "No hint is certain yet.", lists);
      return;
    }
    const { answers = table.state.answers, ...found } = settings;
    const told = Object.fromEntries(cells.map(([row, column, mark]) => [[row, column], mark]));
    const state = withFound(table.state, found);
    table.store({ ...state, answers, hinted: { ...state.hinted, ...told } });
    table.draw({ fresh: cells, wrong });
    status.say(tone, capitalised(text), detail, {
      "To take it back": offersOf(result.fixes, table.offerOf),
      ...suspicion(result, table.offerOf),
    });
  }
}
