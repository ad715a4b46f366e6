// Page through the layouts. Their places are BigInts, since there may be more than 2**53.

import { drawLayout } from "../common/board.js";
import { button, byId, element, onPress, setEnabled } from "../common/dom.js";
import { figure } from "../common/text.js";

const PER_PAGE = 6n;

export class Gallery {
  #viewer;
  #batch = null;
  #page = 0n;
  #fetchFrom;

  /** `fetchFrom(first)` is called when a page is wanted that the last result does not hold. */
  constructor(fetchFrom, viewer) {
    this.#viewer = viewer;
    this.#fetchFrom = fetchFrom;
    onPress("previous-page", () => this.#turnTo(this.#page - 1n, true));
    onPress("next-page", () => this.#turnTo(this.#page + 1n));
    onPress("random-page", () => {
      const others = this.#pages - 1n;
      this.#turnTo((this.#page + 1n + randomBelow(others)) % this.#pages);
    });
  }

  clear(message) {
    this.#batch = null;
    byId("gallery").replaceChildren();
    byId("gallery-range").textContent = message;
    byId("pager").hidden = true;
  }

  /** Show a result of the `layouts` task. */
  show({ first, layouts, count, complete }, page = BigInt(first) / PER_PAGE) {
    const total = BigInt(complete ? count : layouts.length);
    this.#batch = { first: BigInt(first), layouts, total, complete };
    this.#turnTo(page);
  }

  get #pages() {
    return (this.#batch.total + PER_PAGE - 1n) / PER_PAGE;
  }

  async #turnTo(page, isGoingBack = false) {
    const { first, layouts, total, complete } = this.#batch;
    const start = page * PER_PAGE;
    if (start < first || start >= first + BigInt(layouts.length)) {
      const earlier = isGoingBack ? (page < 4n ? page : 4n) : 0n;
      const result = await this.#fetchFrom((page - earlier) * PER_PAGE);
      if (result) this.show(result, page);
      return;
    }
    this.#page = page;
    const shown = layouts.slice(Number(start - first), Number(start - first + PER_PAGE));
    const tiles = shown.map((layout, index) => this.#tile(layout, start + BigInt(index + 1)));
    const range = `${figure(start + 1n)} to ${figure(start + BigInt(shown.length))}`;
    const extent = complete ? `${range} of ${figure(total)}` : `${total} found; there may be more`;
    byId("gallery").replaceChildren(...tiles);
    byId("gallery-range").textContent = `${extent}. Open one to watch it built or to save it.`;
    byId("pager").hidden = this.#pages < 2n;
    setEnabled(byId("previous-page"), page > 0n);
    setEnabled(byId("next-page"), page + 1n < this.#pages);
  }

  #tile(layout, ordinal) {
    const board = element("div", { ariaHidden: true });
    drawLayout(board, layout.cells);
    const tile = button(`Layout ${figure(ordinal)}`, () => this.#viewer.open(layout, ordinal));
    tile.prepend(element("div", { className: "frame" }, board));
    return tile;
  }
}

function randomBelow(limit) {
  const words = crypto.getRandomValues(new BigUint64Array((limit.toString(16).length >> 4) + 2));
  return words.reduce((sum, word) => (sum << 64n) + word, 0n) % limit;
}
