// One layout, large: built row by row, printed or downloaded.

import { drawLayout } from "../common/board.js";
import { byId, element, onPress, setEnabled } from "../common/dom.js";
import { download, downloadButtons } from "../common/files.js";
import { BLOCK, slotsOf } from "../common/slots.js";
import { figure, plural } from "../common/text.js";
import { solveLayout } from "../solve/tab.js";

const MILLISECONDS_A_ROW = 900;

export class Viewer {
  #layout;
  #ordinal;
  #timer = null;
  #host;

  /** `host` has `clues()`, the fields of a download that carry them, and `onEdit(body)`. */
  constructor(host) {
    this.#host = host;
    const step = byId("step");
    const goTo = (rows) => {
      this.#pause();
      this.#show(rows);
    };
    step.addEventListener("input", () => goTo(step.valueAsNumber));
    onPress("step-back", () => goTo(step.valueAsNumber - 1));
    onPress("step-on", () => goTo(step.valueAsNumber + 1));
    onPress("play", () => (this.#timer ? this.#pause() : this.#play()));
    onPress("print", () => window.print());
    onPress("close-viewer", () => byId("viewer").close());
    byId("viewer").addEventListener("close", () => this.#pause());
    onPress("solve-layout", () => {
      byId("viewer").close();
      solveLayout(this.#body);
    });
    onPress("edit-layout", () =>
      host.onEdit(this.#body).then(
        () => byId("viewer").close(),
        (error) => say(error.message),
      ),
    );
    const formats = ["pdf", "svg", "puz", "ipuz", "txt"];
    byId("layout-downloads").append(...downloadButtons(formats, (each) => this.#download(each)));
  }

  open(layout, ordinal) {
    this.#layout = layout;
    this.#ordinal = ordinal;
    byId("viewer-heading").textContent = `Layout ${figure(ordinal)}`;
    say("");
    byId("step").max = this.#finished;
    this.#show(this.#finished);
    byId("printout").replaceChildren(element("div"));
    drawLayout(byId("printout").firstChild, layout.cells);
    byId("viewer").showModal();
  }

  /** The step after the last row's, where nothing is outlined. */
  get #finished() {
    return this.#layout.cells.length + 1;
  }

  #show(step) {
    const { cells, choices } = this.#layout;
    const isChoice = (row, column) =>
      step < this.#finished && choices?.includes(row * cells[0].length + column);
    byId("step").value = step;
    drawLayout(byId("viewer-board"), cells, step, isChoice);
    byId("step-text").textContent = this.#story(step, isChoice);
    setEnabled(byId("step-back"), step > 0);
    setEnabled(byId("step-on"), step < this.#finished);
  }

  #story(step, isChoice) {
    const { cells, choices } = this.#layout;
    const slots = slotsOf({ cells });
    if (step === 0) return "Only the clue numbers and your marks are known.";
    if (step === this.#finished) {
      const blocks = cells.flat().filter((text) => text === BLOCK).length;
      return `${plural(slots.length, "entry", "entries")} and ${plural(blocks, "block")}.`;
    }
    const row = step - 1;
    const numbers = slots.filter((slot) => slot.cells[0][0] === row).map((slot) => slot.number);
    const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
    const holds =
      low < high ? `numbers ${low} to ${high}` : low === high ? `number ${low}` : "no number";
    const chosen = cells[row].flatMap((text, column) =>
      isChoice(row, column)
        ? [`${text === BLOCK ? "a block" : "white"} in column ${column + 1}`]
        : [],
    );
    const why = chosen.length
      ? `A choice: this layout has ${chosen.join(", ")}.`
      : "Forced: no layout that starts this way differs here.";
    return `Row ${step} takes ${holds}. ${choices ? why : ""}`;
  }

  #play() {
    const step = byId("step");
    if (step.valueAsNumber === this.#finished) this.#show(0);
    byId("play").textContent = "Pause";
    this.#timer = setInterval(() => {
      this.#show(step.valueAsNumber + 1);
      if (step.valueAsNumber === this.#finished) this.#pause();
    }, MILLISECONDS_A_ROW);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    byId("play").textContent = "Watch it built";
  }

  get #body() {
    return { grid: { cells: this.#layout.cells }, ...this.#host.clues() };
  }

  #download(extension) {
    const body = { ...this.#body, unsolved: extension === "pdf" };
    // A solver's copy of a diagramless hides the blocks, which are what was asked for here.
    if (body.unsolved) body.document = { ...body.document, diagramless: false };
    say("");
    download(`layout-${this.#ordinal}`, extension, body, say).catch((error) => say(error.message));
  }
}

const say = (message) => (byId("viewer-note").textContent = message);
