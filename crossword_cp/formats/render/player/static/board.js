// Draw the grid, and put it into words for a screen reader.

const LONGEST_REBUS_LINE = 4;

class Board {
  #game;
  #boxes;

  constructor(game, onPress) {
    const { height, width } = game.puzzle;
    this.#game = game;
    this.#boxes = game.cells.map((cell) => {
      const parts = ["number", "letters"].map((className) => element("span", { className }));
      const box = element("div", { onclick: () => onPress(cell) }, ...parts);
      box.setAttribute("role", "cell");
      return box;
    });
    for (let row = 0; row < height; row += 1) {
      const boxes = this.#boxes.slice(row * width, (row + 1) * width);
      const line = element("div", { className: "row" }, ...boxes);
      line.setAttribute("role", "row");
      byId("board").append(line);
    }
    document.body.style.setProperty("--rows", height);
    document.body.style.setProperty("--columns", width);
  }

  draw(cursor) {
    const game = this.#game;
    const entry = new Set(cursor.cells);
    const relatives = cursor.clue ? game.relatives(cursor.clue) : [];
    const related = new Set(relatives.flatMap((clue) => game.cellsOf(clue)));
    for (const cell of game.cells) {
      const place = { cursor: cell === cursor.cell, entry: entry.has(cell) };
      this.#drawCell(cell, { ...place, related: related.has(cell) });
    }
    // A phone scrolls to the field that is being typed in, so that field lies on the cursor.
    const [row, column] = game.placeOf(cursor.cell);
    byId("keys").style.setProperty("--row", row);
    byId("keys").style.setProperty("--column", column);
  }

  #drawCell(cell, highlights) {
    const box = this.#boxes[cell];
    const { letters, block, number, mark } = this.#game.squares[cell];
    const { circle, shade = "", ink = "", barRight, barBelow, ...drawn } = this.#game.drawn(cell);
    const looks = { cell: true, block, void: drawn.void, circle, shade, barRight, barBelow };
    const classes = Object.entries({ ...looks, ...highlights, [mark]: mark });
    box.className = classes.flatMap(([name, isOn]) => (isOn ? [name] : [])).join(" ");
    box.setAttribute("aria-label", this.describe(cell));
    box.style.setProperty("--shade", shade);
    box.style.setProperty("--shade-ink", ink);
    const lines = block ? [""] : linesOf(letters);
    box.style.setProperty("--length", Math.max(1, [...lines[0]].length));
    box.style.setProperty("--lines", lines.length);
    box.firstChild.textContent = number && !block ? number : "";
    box.lastChild.textContent = lines.join("\n");
  }

  describe(cell) {
    const { letters, block, number, mark } = this.#game.squares[cell];
    const { circle, shade, barRight, barBelow } = this.#game.drawn(cell);
    const content = block ? ["block"] : [number && `number ${number}`, letters || "blank"];
    const marks = [circle && "circled", shade && "shaded", mark];
    const bars = [barRight && "bar on the right", barBelow && "bar below"];
    return [...content, ...marks, ...bars].filter(Boolean).join(", ");
  }
}

/** A long rebus is written on two lines. */
function linesOf(text) {
  const letters = [...text];
  if (letters.length <= LONGEST_REBUS_LINE) return [text];
  const half = Math.ceil(letters.length / 2);
  return [letters.slice(0, half).join(""), letters.slice(half).join("")];
}
