// Find the sizes and symmetries that fit, count the layouts of one, and show what they share.

import { ask } from "../common/api.js";
import { button, byId } from "../common/dom.js";
import { explanation, offersOf } from "../common/status.js";
import { SYMMETRIES } from "../common/symmetry.js";
import { cutShort, plural } from "../common/text.js";
import { draftFrom } from "../fill/puzzle-files.js";
import { beginWith } from "../fill/tab.js";
import { Gallery } from "./gallery.js";
import { cellsOf, markedRows, withFound } from "./solve.js";
import { Viewer } from "./viewer.js";

const COUNTING = "Counting the layouts";
export const ADVICE = "Check the clues, the settings and your marks.";

/** The list for `say` of corrections that are likelier than the answer given. */
export const suspicion = ({ slips }, offerOf) => ({
  "A mistake is likelier: with one of these changes, a more usual grid fits": offersOf(slips, offerOf),
});

function fitTitle({ height, width, symmetry, style }) {
  const mirror = symmetry === "none" ? "no symmetry" : SYMMETRIES[symmetry].label.toLowerCase();
  return `${height}×${width}, ${mirror}${style.startsWith("british") ? ", British" : ""}`;
}

const fieldsOf = (fit) => ({ ...fit, height: String(fit.height), width: String(fit.width) });

export class Layouts {
  #table;
  #gallery;
  #fits = { list: [] };

  constructor(table) {
    this.#table = table;
    const viewer = new Viewer({
      clues: () => ({
        document: { ...table.state.sheet, diagramless: true },
        clue_list: table.state.clues,
      }),
      onEdit: async (body) => {
        const { symmetry } = table.state;
        const style = table.state.style === "any" ? "american" : table.state.style;
        beginWith(draftFrom(await ask("clued", body)), { symmetry, style });
      },
    });
    this.#gallery = new Gallery((first) => this.#fetchPage(first), viewer);
  }

  /** Whether the size or the symmetry in the form was guessed from these very clues. */
  get isGuessing() {
    const { id, clues } = this.#table.state;
    return id === this.#fits.id && clues === this.#fits.clues;
  }

  setHidden(isHidden) {
    byId("gallery-card").hidden = isHidden;
    if (isHidden) this.clear("");
  }

  clear(message) {
    this.#gallery.clear(message);
    byId("fits-card").hidden = true;
  }

  wait() {
    const { map, state } = this.#table;
    map.drawWaiting(markedRows(state), cellsOf(state.hinted));
  }

  async find() {
    const table = this.#table;
    const { height, width, symmetry } = table.question();
    table.setLive(true);
    this.#gallery.clear("");
    this.wait();
    if ((height && width && symmetry) || (await this.#findFits())) await this.#count();
  }

  /** Take the likeliest size and symmetry for those that are unknown. Returns whether one fits. */
  async #findFits() {
    const table = this.#table;
    const { status } = table;
    const result = await this.#search("Trying sizes and symmetries", "fits", table.question());
    if (result?.fits?.length) {
      const { id, clues } = table.state;
      this.#fits = { id, clues, list: result.fits, slips: result.slips };
      table.store(withFound(table.state, fieldsOf(result.fits[0])));
      return true;
    }
    if (result?.status === "impossible") this.#report(result);
    else if (result?.fixes?.length) {
      const detail = "A rare size or style may still fit, but a mistake is likelier.";
      status.say("bad", "No usual grid fits", detail, explanation(result, table.offerOf));
    } else if (result) {
      const detail = "No size and symmetry that fit were found yet. Give either, if you know it.";
      status.say("open", cutShort(result.status), detail, explanation(result, table.offerOf));
    }
    return false;
  }

  #drawFits() {
    const table = this.#table;
    if (!this.isGuessing) this.#fits = { list: [] };
    const { list } = this.#fits;
    const current = fitTitle(table.state);
    const choose = (fit) => {
      table.store(withFound(table.state, fieldsOf(fit)));
      table.attempt(() => this.find());
    };
    const buttons = list.map((fit) => {
      const properties = { className: "small", ariaPressed: fitTitle(fit) === current };
      return button(fitTitle(fit), () => choose(fit), properties);
    });
    byId("fits").replaceChildren(...buttons);
    byId("fits-card").hidden = !list.length;
  }

  async #count() {
    const body = this.#table.question();
    this.#drawFits();
    const { status, offerOf } = this.#table;
    const counting = this.#search(COUNTING, "layouts", body);
    status.say("busy", COUNTING, "", suspicion(this.#fits, offerOf));
    const result = await counting;
    if (result) this.#report(result);
  }

  async #search(headline, task, body) {
    const table = this.#table;
    const { status } = table;
    let proof = null;
    const result = await status.search(headline, task, body, {
      onResult: (partial) => {
        if (partial.layouts?.length) this.#gallery.show(partial);
        else if (partial.reason && !partial.status) {
          proof = partial;
          status.say("busy", "No layout fits; finding out why");
        }
      },
      onStop: () => {
        table.setLive(false);
        if (proof) this.#report({ ...proof, status: "impossible" });
        else status.say("open", "Stopped", "The number of layouts is not settled.");
      },
    });
    if (!result?.complete && !status.isRunning) table.draw();
    return result;
  }

  async #fetchPage(first) {
    const { status, question } = this.#table;
    const body = { ...question(), first: String(first) };
    const result = await status.search("Fetching more layouts", "layouts", body);
    if (result?.complete) this.#report(result);
    else if (result) status.say("open", cutShort(result.status), "That page was not reached.");
    return result?.complete ? result : null;
  }

  #report(result) {
    const { status, draw, offerOf, state } = this.#table;
    const count = BigInt(result.count ?? 0);
    const doubts = suspicion(this.#fits, offerOf);
    if (result.status === "impossible") {
      draw();
      this.#gallery.clear("There are none.");
      status.say("bad", "No layout fits", ADVICE, explanation(result, offerOf));
    } else if (result.complete) {
      draw({ odds: result.odds });
      const doubtful = result.odds.flat().filter((share) => share > 0 && share < 1).length;
      const detail = doubtful
        ? `${plural(doubtful, "cell")} in doubt. Click one to narrow the layouts.`
        : "Every cell is certain.";
      const headline = count === 1n ? "Exactly 1 layout" : plural(count, "layout");
      status.say("good", `${headline} at ${fitTitle(state)}`, detail, doubts);
    } else {
      const found = count ? `at least ${plural(count, "layout")}` : "no layout found yet";
      const detail = "The count is not settled. Lengths, a start or some marks would help.";
      status.say("open", `${cutShort(result.status)}: ${found}`, detail, {
        ...doubts,
        ...explanation(result),
      });
    }
  }
}
