// Design grids round a theme, show them as they come, and take the one that is picked.

import { drawBoard, letterIn } from "../common/board.js";
import {
  button,
  byId,
  element,
  formValues,
  numberIn,
  onPress,
  setFormValues,
} from "../common/dom.js";
import { BLOCK, SIDE, slotsOf } from "../common/slots.js";
import { Status, explanation } from "../common/status.js";
import { recall, remember } from "../common/storage.js";
import { buildSymmetryPicker, offerSymmetries } from "../common/symmetry-picker.js";
import { cutShort, plural } from "../common/text.js";
import { draftOf, isLetter, withFill } from "./draft.js";
import { meanOf, randomSeed } from "./outcome.js";

// What may follow an entry, in brackets: "down", "row 3", "column 2", or several of these.
const PLACING = /(?:\s*\((?:[\s,]*(?:down|row\s*\d+|column\s*\d+))+\s*\))*$/i;

export class ThemeDesigner {
  #dialog = byId("theme-dialog");
  #form = byId("theme-form");
  #status = new Status("theme", () => this.#form.querySelector("button"));
  #desk;

  constructor(desk) {
    this.#desk = desk;
    buildSymmetryPicker(byId("theme-symmetry"));
    setFormValues(this.#form, recall("theme") ?? {});
    this.#describe();
    this.#status.say("idle", "Blocks and fill, together", "It uses your word lists and rules.");
    onPress("open-theme", () => this.#open());
    onPress("close-theme", () => this.#dialog.close());
    this.#dialog.addEventListener("close", () => {
      this.#status.stop();
      desk.consult();
    });
    this.#form.addEventListener("input", () => {
      remember("theme", formValues(this.#form));
      this.#describe();
    });
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#design().catch((error) => this.#status.fail(error));
      byId("theme-results").scrollIntoView({ block: "nearest" });
    });
  }

  #open() {
    this.#form.elements.min_score.value = this.#desk.settings.values.min_score;
    this.#desk.status.stop();
    this.#desk.entry.candidates.pause();
    this.#dialog.showModal();
  }

  get #entries() {
    const lines = this.#form.elements.theme.value.split("\n").map((line) => line.trim());
    return lines.filter(Boolean).map(entryIn);
  }

  #describe() {
    const { height, width } = formValues(this.#form);
    const lengths = this.#entries.map(({ text }) => text.match(/[\p{L}\p{Nd}]/gu)?.length ?? 0);
    byId("theme-lengths").textContent = lengths.length ? `Lengths: ${lengths.join(", ")}` : "";
    offerSymmetries(byId("theme-symmetry"), height === width);
  }

  async #design() {
    const [{ symmetry, style, any_order, min_score }, fields] = [
      formValues(this.#form),
      this.#form.elements,
    ];
    const [height, width] = [fields.height, fields.width].map(
      (field) => numberIn(field, "A side", SIDE) ?? 15,
    );
    const theme = this.#entries.map(({ text }) => text);
    const down = this.#entries.filter(({ isDown }) => isDown).map(({ text }) => text);
    const pinned = this.#entries.filter(({ pin }) => pin.some((line) => line !== null));
    const pins = Object.fromEntries(pinned.map(({ text, pin }) => [text, pin]));
    const question = { theme, down, pins, any_order, height, width, symmetry, style };
    const floor = { min_score: numberIn(fields.min_score, "The lowest score") };
    const body = { ...this.#desk.settings.search(), ...question, ...floor, seed: randomSeed() };
    const settings = { symmetry, style, min_score };
    const tiles = byId("designs");
    const found = () => plural(tiles.children.length, "grid");
    const pickOne = (tone) => this.#status.say(tone, found(), "Pick one. You can rework it after.");
    this.#status.forgetNotes();
    tiles.replaceChildren();
    const result = await this.#status.search("Designing", "design", body, {
      onResult: ({ grids }) => {
        tiles.append(...grids.slice(tiles.children.length).map((g) => this.#tile(g, settings)));
        if (grids.length) pickOne("busy");
      },
      onStop: () =>
        tiles.children.length
          ? pickOne("good")
          : this.#status.say("open", "Stopped with no grid", "There may still be one."),
    });
    if (result?.grids.length) pickOne("good");
    else if (result?.status === "impossible")
      this.#status.say("bad", "No grid holds this theme", "", explanation(result));
    else if (result) {
      const advice = "There may still be one. Try again, or allow more time or lower scores.";
      const headline = `${cutShort(result.status)} with no grid`;
      this.#status.say("open", headline, advice, explanation(result));
    }
  }

  #tile(design, settings) {
    const { cells, fill } = design;
    const board = element("div", { ariaHidden: true });
    drawBoard(board, cells.length, cells[0].length, (row, column) => ({
      text: letterIn(fill[row][column]),
      classes: { block: cells[row][column] === BLOCK, given: isLetter(cells[row][column]) },
    }));
    const counts = [
      plural(slotsOf({ cells }).length, "entry", "entries"),
      plural(cells.flat().filter((text) => text === BLOCK).length, "block"),
      `mean ${meanOf(design)}`,
    ];
    const pick = () => {
      this.#dialog.close();
      this.#desk.begin(withFill(draftOf(cells), fill), "A grid round your theme", settings);
    };
    const tile = button(counts.join(" · "), pick);
    tile.prepend(element("div", { className: "frame" }, board));
    return tile;
  }
}

/** Read a line of the theme. Its `pin` is a row and a column, each counted from 0 or null. */
function entryIn(line) {
  const [placing] = line.match(PLACING);
  const pin = [/row\s*(\d+)/i, /column\s*(\d+)/i].map((pattern) => {
    const found = placing.match(pattern);
    return found && found[1] - 1;
  });
  return { text: line.replace(PLACING, ""), isDown: /down/i.test(placing), pin };
}
