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
import { BLOCK, SIDE, among, slotsOf } from "../common/slots.js";
import { Status, explanation } from "../common/status.js";
import { recall, remember } from "../common/storage.js";
import { buildSymmetryPicker, offerSymmetries } from "../common/symmetry-picker.js";
import { cutShort, plural } from "../common/text.js";
import { allCells, withLock } from "./draft.js";
import { meanOf, randomSeed } from "./outcome.js";
import { draftFrom } from "./puzzle-files.js";

// What may follow an entry, in brackets: "down", "row 3", "column 2", or several of these.
// A bracket that touches its word, as in TOUCH(DOWN), holds circled letters instead.
const PLACING =
  /(?:\s*(?<!\p{L}(?=\(down\)))\((?:[\s,]*(?:down|row\s*\d+|column\s*\d+))+\s*\))*$/iu;
const ENUMERATION = /\([\d\s,–-]+\)\s*$/;
const CELL = /\[[^\]]*\]|[\p{L}\p{Nd}]/gu;

export class ThemeDesigner {
  #dialog = byId("theme-dialog");
  #form = byId("theme-form");
  #status = new Status("theme", () => this.#form.querySelector("button"));
  #desk;

  constructor(desk) {
    this.#desk = desk;
    buildSymmetryPicker(byId("theme-symmetry"));
    setFormValues(this.#form, recall("theme") ?? {});
    byId("theme-pool").open = this.#entriesIn("pool").length > 0;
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

  #entriesIn(field) {
    const lines = this.#form.elements[field].value.split("\n").map((line) => line.trim());
    return lines.filter(Boolean).map(entryIn);
  }

  #describe() {
    const { height, width } = formValues(this.#form);
    const lengths = this.#entriesIn("theme").map(({ length }) => length);
    byId("theme-lengths").textContent = lengths.length ? `Lengths: ${lengths.join(", ")}` : "";
    offerSymmetries(byId("theme-symmetry"), height === width);
  }

  /** The fields of a request that say which entries go in, and where. */
  #theme() {
    const [theme, pool] = [this.#entriesIn("theme"), this.#entriesIn("pool")];
    const textsOf = (entries) => entries.map(({ text }) => text);
    const placed = pool.find(({ isDown, pin }) => isDown || pin);
    if (placed) throw new Error(`To place ${placed.text}, move it from the pool to the theme.`);
    const pinned = theme.filter(({ pin }) => pin);
    const fixed = {
      theme: textsOf(theme),
      down: textsOf(theme.filter(({ isDown }) => isDown)),
      pins: Object.fromEntries(pinned.map(({ text, pin }) => [text, pin])),
    };
    if (!pool.length) return fixed;
    const pick = numberIn(this.#form.elements.pick, "How many to pick", { whole: true });
    return { ...fixed, pool: textsOf(pool), pick };
  }

  async #design() {
    const { symmetry, style, any_order, min_score } = formValues(this.#form);
    const fields = this.#form.elements;
    const [height, width] = [fields.height, fields.width].map(
      (field) => numberIn(field, "A side", SIDE) ?? 15,
    );
    const question = { ...this.#theme(), any_order, height, width, symmetry, style };
    const floor = { min_score: numberIn(fields.min_score, "The lowest score") };
    const body = { ...this.#desk.settings.search(), ...question, ...floor, seed: randomSeed() };
    const settings = { symmetry, style, min_score };
    const tiles = byId("designs");
    const found = () => plural(tiles.children.length, "grid");
    const pickOne = (tone) => this.#status.say(tone, found(), "Pick one. You can polish it after.");
    this.#status.forgetNotes();
    tiles.replaceChildren();
    const doing = question.pool ? "Comparing sets; grids come last" : "Designing";
    const result = await this.#status.search(doing, "design", body, {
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
    const { cells, document } = design;
    const [isGiven, isCircled] = [among(document.given), among(document.circles)];
    const board = element("div", { ariaHidden: true });
    drawBoard(board, cells.length, cells[0].length, (row, column) => ({
      text: letterIn(cells[row][column]),
      classes: {
        block: cells[row][column] === BLOCK,
        given: isGiven(row, column),
        circled: isCircled(row, column),
      },
    }));
    const counts = [
      plural(slotsOf({ cells }).length, "entry", "entries"),
      plural(cells.flat().filter((text) => text === BLOCK).length, "block"),
      `mean ${meanOf(design)}`,
    ];
    const pick = () => {
      this.#dialog.close();
      const draft = draftFrom(design);
      // A puzzle that names no locked cells opens all black, but with no theme none is the user's.
      const opened = document.given.length ? draft : withLock(draft, allCells(draft), false);
      this.#desk.begin(opened, "A grid round your theme", settings);
    };
    const tile = button(counts.join(" · "), pick);
    tile.prepend(element("div", { className: "frame" }, board));
    return tile;
  }
}

/** Read a line of the theme. A `pin` is a row and a column, each counted from 0 or null. */
function entryIn(line) {
  const [placing] = line.match(PLACING);
  const pin = [/row\s*(\d+)/i, /column\s*(\d+)/i].map((pattern) => {
    const found = placing.match(pattern);
    return found && found[1] - 1;
  });
  const text = line.replace(PLACING, "");
  return {
    text,
    length: text.replace(ENUMERATION, "").match(CELL)?.length ?? 0,
    isDown: /down/i.test(placing),
    pin: pin.some((place) => place !== null) ? pin : null,
  };
}
