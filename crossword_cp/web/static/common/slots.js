// Find and number a grid's slots. The page does this itself, so that typing never waits.

export const BLOCK = "#";
export const EMPTY = ".";
export const UNKNOWN = "?";
const MOST_CELLS_A_SIDE = 64;

export const SIDE = { least: 1, most: MOST_CELLS_A_SIDE, whole: true };

export const isSide = (cells) =>
  Number.isInteger(cells) && cells >= 1 && cells <= MOST_CELLS_A_SIDE;

export const filledWith = (height, width, text) =>
  Array.from({ length: height }, () => Array(width).fill(text));

const keyOf = (row, column) => row * MOST_CELLS_A_SIDE + column;

/** Gives a test of whether a row and a column are among `cells`. */
export function among(cells) {
  const keys = new Set(cells.map((cell) => keyOf(...cell)));
  return (row, column) => keys.has(keyOf(row, column));
}

/** The Across slots in number order, then the Down slots. */
export function slotsOf({ cells, bars_right = [], bars_below = [] }) {
  const isWhite = (row, column) => (cells[row]?.[column] ?? BLOCK) !== BLOCK;
  const ways = [
    { direction: "A", down: 0, right: 1, isBarred: among(bars_right), slots: [] },
    { direction: "D", down: 1, right: 0, isBarred: among(bars_below), slots: [] },
  ];
  let last = 0;
  cells.forEach((line, row) =>
    line.forEach((_, column) => {
      const number = last + 1;
      for (const { direction, down, right, isBarred, slots } of ways) {
        const goesOn = (r, c) => isWhite(r, c) && isWhite(r + down, c + right) && !isBarred(r, c);
        if (!goesOn(row, column) || goesOn(row - down, column - right)) continue;
        const run = [[row, column]];
        while (goesOn(...run.at(-1)))
          run.push([row + run.length * down, column + run.length * right]);
        slots.push({ number, direction, name: `${number}${direction}`, cells: run });
        last = number;
      }
    }),
  );
  return ways.flatMap((way) => way.slots);
}

/** Gives a look-up of the clue number at a row and a column. */
export function numbering(slots) {
  const numbers = new Map(slots.map((slot) => [keyOf(...slot.cells[0]), slot.number]));
  return (row, column) => numbers.get(keyOf(row, column));
}

export const slotTitle = (slot) => `${slot.number}-${slot.direction === "A" ? "Across" : "Down"}`;
