// Draw a grid of cells.

import { byId, element, onPress, setEnabled } from "./dom.js";
import { BLOCK, EMPTY, numbering, slotsOf } from "./slots.js";

const ZOOMS = [1, 1.5, 2, 3, 5];

const drawn = new WeakMap();

/**
 * `look(row, column, cell)` gives a cell's `text`, its `number`, its `shade`, a `faint` letter to
 * show in it, and `classes` that are true or false. The elements are kept while the size is the
 * same, and so is the focus.
 */
export function drawBoard(board, height, width, look) {
  if (board.children.length !== height || board.firstChild.children.length !== width) {
    board.classList.add("board");
    board.style.setProperty("--rows", height);
    board.style.setProperty("--columns", width);
    const cell = () => element("div", { role: board.role === "grid" ? "gridcell" : null });
    const row = () => {
      const properties = { className: "row", role: board.role === "grid" ? "row" : null };
      return element("div", properties, ...Array.from({ length: width }, cell));
    };
    board.replaceChildren(...Array.from({ length: height }, row));
  }
  [...board.children].forEach((line, row) =>
    [...line.children].forEach((cell, column) => {
      const { text = "", number, shade, faint, classes } = look(row, column, cell);
      const className = ["cell", ...Object.keys(classes).filter((name) => classes[name])].join(" ");
      // Most cells are as they were, and restyling them all would make typing lag.
      const appearance = `${className}|${number}|${text}|${shade}|${faint}`;
      if (drawn.get(cell) === appearance) return;
      drawn.set(cell, appearance);
      Object.assign(cell, { className, textContent: text });
      cell.style.setProperty("--letters", [...text].length);
      cell.style.setProperty("--shade", shade ?? "");
      if (faint) cell.dataset.faint = faint;
      else delete cell.dataset.faint;
      if (number) cell.dataset.number = number;
      else delete cell.dataset.number;
    }),
  );
}

/** Draw a numbered layout as far as `rows`, with the cells that `isChoice` outlined. */
export function drawLayout(board, cells, rows = cells.length, isChoice = () => false) {
  const numberAt = numbering(slotsOf({ cells }));
  drawBoard(board, cells.length, cells[0].length, (row, column) => {
    if (row >= rows) return { classes: { unknown: true } };
    const text = cells[row][column];
    return {
      text: letterIn(text),
      number: numberAt(row, column),
      classes: { block: text === BLOCK, choice: isChoice(row, column) },
    };
  });
}

/** Let the buttons of this name enlarge a board, which then scrolls within its frame. */
export function offerZoom(name, board) {
  let level = 0;
  const zoom = (step) => {
    level += step;
    board.style.setProperty("--zoom", ZOOMS[level]);
    board.parentNode.classList.toggle("zoomed", level > 0);
    setEnabled(byId(`${name}-zoom-out`), level > 0);
    setEnabled(byId(`${name}-zoom-in`), level < ZOOMS.length - 1);
  };
  onPress(`${name}-zoom-out`, () => zoom(-1));
  onPress(`${name}-zoom-in`, () => zoom(1));
  zoom(0);
}

export const letterIn = (text) => (text === BLOCK || text === EMPTY ? "" : text);

export const cellAt = (board, [row, column]) => board.children[row].children[column];

/** The row and column of the cell that an event happened in, if it did. */
export function placeOf(event) {
  const cell = event.target.closest(".cell");
  const index = (child) => [...child.parentNode.children].indexOf(child);
  return cell && [index(cell.parentNode), index(cell)];
}

export const ARROWS = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
};

/** The cell at this offset, or the nearest one inside the grid. */
export function moved([row, column], [down, right], height, width) {
  const within = (value, size) => Math.max(0, Math.min(value, size - 1));
  return [within(row + down, height), within(column + right, width)];
}
