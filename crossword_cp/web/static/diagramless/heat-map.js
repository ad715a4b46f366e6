// The diagramless grid: each cell's odds of being a block, under the user's own marks.

import { ARROWS, cellAt, drawBoard, moved, offerZoom, placeOf } from "../common/board.js";
import { byId } from "../common/dom.js";
import { BLOCK, EMPTY, UNKNOWN, among, numbering, slotsOf } from "../common/slots.js";
import { place } from "../common/text.js";

const CERTAIN = { 0: EMPTY, 1: BLOCK };
const NEXT_MARK = { [UNKNOWN]: BLOCK, [BLOCK]: EMPTY, [EMPTY]: UNKNOWN };
const MARK_FOR_KEY = {
  b: BLOCK,
  "#": BLOCK,
  w: EMPTY,
  ".": EMPTY,
  delete: UNKNOWN,
  backspace: UNKNOWN,
};

export class HeatMap {
  #board = byId("map");
  #cursor = [0, 0];
  #marks = [[UNKNOWN]];
  #odds;

  constructor(onMark) {
    const cycle = ([row, column]) => onMark([row, column], NEXT_MARK[this.#marks[row][column]]);
    this.#board.addEventListener("click", (event) => {
      if (!placeOf(event)) return;
      this.#moveTo(placeOf(event));
      cycle(this.#cursor);
    });
    this.#board.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const [arrow, mark] = [ARROWS[event.key], MARK_FOR_KEY[event.key.toLowerCase()]];
      if (arrow) this.#moveTo(moved(this.#cursor, arrow, ...this.#size));
      else if (mark) onMark(this.#cursor, mark);
      else if (event.key === " " || event.key === "Enter") cycle(this.#cursor);
      else return;
      event.preventDefault();
    });
    offerZoom("layout", this.#board);
  }

  get cursorCell() {
    return cellAt(this.#board, this.#cursor);
  }

  get #size() {
    return [this.#marks.length, this.#marks[0].length];
  }

  /** Keep the last odds, faded, until new ones come, so that a click does not blank the grid. */
  drawWaiting(marks, hinted) {
    const isSameSize = String([marks.length, marks[0].length]) === String(this.#size);
    this.draw(marks, { odds: isSameSize ? this.#odds : undefined, hinted });
    this.#board.ariaBusy = true;
  }

  /**
   * `marks` are rows of `#`, `.` and `?`. Without `odds`, only they are shown. The `hinted`, the
   * `fresh` and the `wrong` cells stand out.
   */
  draw(marks, { odds, hinted = [], fresh = [], wrong = [] } = {}) {
    const [isHinted, isFresh, isWrong] = [hinted, fresh, wrong].map(among);
    this.#marks = marks;
    this.#odds = odds;
    this.#board.ariaBusy = false;
    this.#cursor = moved(this.#cursor, [0, 0], ...this.#size);
    const cells = marks.map((line, row) =>
      line.map((mark, column) => (mark === UNKNOWN && CERTAIN[odds?.[row][column]]) || mark),
    );
    // A cell's number is certain only while every cell before it is.
    const certain = [...cells.flat(), UNKNOWN].indexOf(UNKNOWN);
    const numberAt = numbering(slotsOf({ cells }));
    drawBoard(this.#board, ...this.#size, (row, column, cell) => {
      const colour = cells[row][column];
      const share = colour === UNKNOWN ? odds?.[row][column] : undefined;
      const percent = share && Math.min(Math.max(Math.round(100 * share), 1), 99);
      const source = isHinted(row, column) ? "hinted" : marks[row][column] !== UNKNOWN && "marked";
      const state =
        { [BLOCK]: "block", [EMPTY]: "white" }[colour] ?? (share ? `${percent}% block` : "unknown");
      cell.ariaLabel = `${place(row, column)}: ${state}${source ? `, ${source}` : ""}`;
      cell.tabIndex = row === this.#cursor[0] && column === this.#cursor[1] ? 0 : -1;
      cell.style.setProperty("--odds", share ?? "");
      return {
        text: share ? String(percent) : "",
        number: row * marks[0].length + column < certain && numberAt(row, column),
        classes: {
          block: colour === BLOCK,
          unknown: colour === UNKNOWN && !share,
          doubtful: share,
          likely: share > 0.5,
          marked: source === "marked",
          hinted: source === "hinted",
          fresh: isFresh(row, column),
          wrong: isWrong(row, column),
        },
      };
    });
    byId("legend-odds").hidden = !odds;
    byId("legend-hinted").hidden = !hinted.length;
  }

  #moveTo(cell) {
    this.cursorCell.tabIndex = -1;
    this.#cursor = cell;
    this.cursorCell.tabIndex = 0;
    this.cursorCell.focus();
  }
}
