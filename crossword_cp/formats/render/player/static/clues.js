// Draw the lists of clues, and the current clue.

const nameOf = (clue) => `${clue.number} ${DIRECTION_NAMES[clue.direction]}`;

class ClueLists {
  #game;
  #items = new Map();

  constructor(game, onPress) {
    this.#game = game;
    for (const clue of game.puzzle.clues) {
      const number = element("b", {}, `${clue.number} `);
      const text = element("span", { dir: "auto" }, ...emphasised(clue.text));
      // Tab moves through the clues from inside the grid, so they are not tab stops too.
      const properties = { tabIndex: -1, onclick: () => onPress(clue) };
      const explanation = element("p", { dir: "auto" });
      const item = element("li", {}, element("button", properties, number, text), explanation);
      this.#items.set(clue, item);
      byId(`list-${clue.direction}`).append(item);
    }
  }

  draw(cursor) {
    const game = this.#game;
    const current = cursor.clue;
    const crossing = game.entryAt(cursor.cell, OTHER_DIRECTION[cursor.direction]).clue;
    const relatives = current ? game.relatives(current) : [];
    const explanations = game.isSolved ? game.secrets.explanations : {};
    for (const [clue, item] of this.#items) {
      const cells = game.cellsOf(clue);
      const isFilled = cells.length > 0 && cells.every((cell) => game.shown(cell));
      item.setAttribute("aria-current", clue === current);
      item.classList.toggle("crossing", clue === crossing);
      item.classList.toggle("related", relatives.includes(clue));
      item.classList.toggle("filled", isFilled && !game.isSolved);
      item.lastChild.replaceChildren(...emphasised(explanations[clue.name]));
    }
    for (const clue of [crossing, current]) if (clue) scrollListTo(this.#items.get(clue));
    byId("current-name").textContent = current
      ? nameOf(current)
      : DIRECTION_NAMES[cursor.direction];
    byId("current-text").replaceChildren(...emphasised(this.wording(current)));
  }

  /** A later part of a linked answer is shown with the clue that it points to. */
  wording(clue) {
    if (!clue) return this.#game.isDrawing ? [["Number this entry to see its clue.", ["i"]]] : [];
    const head = this.#game.clues.get(clue.head);
    return head ? [...clue.text, [": ", []], ...head.text] : clue.text;
  }
}

/** `scrollIntoView` would also scroll the page, and the blog around it. */
function scrollListTo(item) {
  const list = item.parentNode;
  const top = item.offsetTop - list.scrollTop;
  if (top < 0 || top + item.offsetHeight > list.clientHeight)
    list.scrollTop = item.offsetTop - list.clientHeight / 4;
}
