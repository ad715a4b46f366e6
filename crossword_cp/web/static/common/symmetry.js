// The nine symmetries, and the cells that each ties together.

const halfTurn = (r, c, bottom, right) => [bottom - r, right - c];
const quarterTurn = (r, c, bottom) => [c, bottom - r];
const leftRight = (r, c, bottom, right) => [r, right - c];
const upDown = (r, c, bottom) => [bottom - r, c];
const fromTopLeft = (r, c) => [c, r];
const fromTopRight = (r, c, bottom, right) => [right - c, bottom - r];

export const SYMMETRIES = {
  rotational: { label: "Rotational", moves: [halfTurn] },
  "left-right": { label: "Left-right", moves: [leftRight] },
  "up-down": { label: "Up-down", moves: [upDown] },
  "diagonal-top-left": { label: "Diagonal ╲", moves: [fromTopLeft], square: true },
  "diagonal-top-right": { label: "Diagonal ╱", moves: [fromTopRight], square: true },
  "dual-rotational": { label: "Dual rotational", moves: [quarterTurn], square: true },
  "three-way": { label: "Three-way", moves: [leftRight, upDown] },
  super: { label: "Super", moves: [quarterTurn, leftRight], square: true },
  none: { label: "None", moves: [] },
};

/**
 * The cells that must have the colour of `cell`, itself included. A place half way between two
 * cells stands for the bar between them.
 */
export function orbit(symmetry, cell, height, width) {
  const found = new Map([[String(cell), cell]]);
  for (const [row, column] of found.values()) {
    for (const move of SYMMETRIES[symmetry].moves) {
      const image = move(row, column, height - 1, width - 1);
      found.set(String(image), image);
    }
  }
  return [...found.values()];
}
