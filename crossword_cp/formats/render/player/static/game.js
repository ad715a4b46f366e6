// The solver's grid and its rules. A cell is named by its place in reading order.

const BLOCK = "#";
const OTHER_DIRECTION = { A: "D", D: "A" };
const DIRECTION_NAMES = { A: "Across", D: "Down" };

// Each gives the cells that match a row and a column, where `bottom` and `right` are the last ones.
const SYMMETRIES = {
  none: { label: "No symmetry", images: () => [] },
  rotational: { label: "Half turn", images: (r, c, bottom, right) => [[bottom - r, right - c]] },
  "left-right": { label: "Left-right", images: (r, c, bottom, right) => [[r, right - c]] },
  "up-down": { label: "Up-down", images: (r, c, bottom) => [[bottom - r, c]] },
  "three-way": {
    label: "Both mirrors",
    images: (r, c, bottom, right) => [
      [r, right - c],
      [bottom - r, c],
      [bottom - r, right - c],
    ],
  },
  "dual-rotational": {
    label: "Quarter turn",
    needsSquare: true,
    images: (r, c, last) => [
      [c, last - r],
      [last - r, last - c],
      [last - c, r],
    ],
  },
  "diagonal-top-left": { label: "Diagonal \\", needsSquare: true, images: (r, c) => [[c, r]] },
  "diagonal-top-right": {
    label: "Diagonal /",
    needsSquare: true,
    images: (r, c, last) => [[last - c, last - r]],
  },
};

/** Undo the scrambling that keeps the answers from a glance at the source. */
function unseal({ sealed, id }) {
  const key = id.match(/../g).map((pair) => parseInt(pair, 16));
  const plain = [...atob(sealed)].map((byte, at) => byte.charCodeAt(0) ^ key[at % key.length]);
  return JSON.parse(new TextDecoder().decode(Uint8Array.from(plain)));
}

class Game {
  /** For each cell: `letters`, `block`, `number`, and a `mark` of wrong, revealed or given. */
  squares;
  symmetry = "none";
  isSolved = false;

  constructor(puzzle) {
    this.puzzle = puzzle;
    this.secrets = unseal(puzzle);
    this.answers = this.secrets.answers;
    this.alphabet = new Alphabet(this.answers ?? []);
    this.cells = [...Array(puzzle.height * puzzle.width).keys()];
    this.clues = new Map(puzzle.clues.map((clue) => [clue.name, clue]));
    this.restart();
  }

  restart() {
    this.isSolved = false;
    this.squares = this.cells.map((cell) => {
      const { block = false, number = 0, given = "" } = this.drawn(cell);
      // With no answers to vouch for them, the starting letters may be changed.
      return { letters: given, block, number, mark: given && this.answers ? "given" : "" };
    });
  }

  /** Whether the solver is placing the blocks and the numbers. */
  get isDrawing() {
    return !this.puzzle.drawing && !this.isSolved;
  }

  /** What the setter drew in a cell, which a diagramless shows only when it is solved. */
  drawn(cell) {
    return this.isDrawing ? {} : this.#setters(cell);
  }

  #setters(cell) {
    return (this.puzzle.drawing ?? this.secrets.drawing)[cell];
  }

  placeOf(cell) {
    return [Math.floor(cell / this.puzzle.width), cell % this.puzzle.width];
  }

  /** The cell one step on (1) or back (-1), or null at the edge. */
  neighbour(cell, direction, sign) {
    const { height, width } = this.puzzle;
    let [row, column] = this.placeOf(cell);
    if (direction === "A") column += sign;
    else row += sign;
    return row >= 0 && row < height && column >= 0 && column < width ? row * width + column : null;
  }

  /** The white cells in line with this one, as far as a block, a bar or the edge. */
  run(cell, direction) {
    const bar = direction === "A" ? "barRight" : "barBelow";
    const reach = (from, sign) => {
      const next = this.neighbour(from, direction, sign);
      if (next === null || this.squares[next].block) return [];
      return this.drawn(Math.min(from, next))[bar] ? [] : [next, ...reach(next, sign)];
    };
    if (this.squares[cell].block) return [cell];
    return [...reach(cell, -1).reverse(), cell, ...reach(cell, 1)];
  }

  /**
   * The `cells` of the entry through this cell, and its `clue` if it has one. An entry starts at a
   * number that has a clue, even if the solver has yet to put a block before it.
   */
  entryAt(cell, direction) {
    const run = this.run(cell, direction);
    const clueAt = (each) => this.clues.get(`${this.squares[each].number}${direction}`);
    const start = this.squares[cell].block
      ? undefined
      : run.findLast((c) => c <= cell && clueAt(c));
    const next = run.find((each) => each > cell && clueAt(each)) ?? Infinity;
    const cells = run.filter((each) => each >= (start ?? 0) && each < next);
    return { cells, clue: start === undefined ? null : clueAt(start) };
  }

  /** The cells of a clue's entry. There are none until its number is in the grid. */
  cellsOf(clue) {
    const start = this.squares.findIndex(({ number, block }) => number === clue.number && !block);
    return start < 0 ? [] : this.entryAt(start, clue.direction).cells;
  }

  /** The clues that this one refers to, and the other parts of its answer if that is linked. */
  relatives(clue) {
    const head = clue.head ?? clue.name;
    const isRelated = (other) => clue.refers.includes(other.name) || other.head === head;
    return this.puzzle.clues.filter((other) => other !== clue && isRelated(other));
  }

  isLocked(cell) {
    return this.isSolved || ["given", "revealed"].includes(this.squares[cell].mark);
  }

  /** In a diagramless, a letter takes the place of a block. */
  write(cell, letters) {
    const square = this.squares[cell];
    if (this.isLocked(cell) || (square.block && !this.isDrawing)) return;
    if (square.block) this.toggleBlock(cell);
    if (square.letters !== letters) Object.assign(square, { letters, mark: "" });
  }

  /** A letter stays under a block, so that a slip or the symmetry erases nothing. */
  toggleBlock(cell) {
    if (this.isLocked(cell)) return;
    const { height, width } = this.puzzle;
    const images = SYMMETRIES[this.symmetry].images(...this.placeOf(cell), height - 1, width - 1);
    const block = !this.squares[cell].block;
    for (const each of [cell, ...images.map(([row, column]) => row * width + column)]) {
      if (!this.isLocked(each)) Object.assign(this.squares[each], { block, mark: "" });
    }
  }

  /** The number that would follow those that are placed before this cell. */
  nextNumber(cell) {
    const before = this.squares.slice(0, cell).filter(({ block }) => !block);
    return Math.max(0, ...before.map(({ number }) => number)) + 1;
  }

  renumber() {
    let count = 0;
    for (const cell of this.cells) {
      const runs = [this.run(cell, "A"), this.run(cell, "D")];
      const isStart = runs.some((run) => run.length > 1 && run[0] === cell);
      this.squares[cell].number = isStart ? ++count : 0;
    }
  }

  /** What the solver has in a cell: letters, `BLOCK`, or nothing. */
  shown(cell) {
    return this.squares[cell].block ? BLOCK : this.squares[cell].letters;
  }

  /** The first letter will do for a rebus, and the block of a diagramless may be left blank. */
  #isRight(cell) {
    const [shown, answer] = [this.shown(cell), this.answers[cell]];
    return shown === answer || shown === [...answer][0] || (answer === BLOCK && !shown);
  }

  /** Mark the mistakes among these cells, and count them. */
  check(cells) {
    const wrong = cells.filter((cell) => this.shown(cell) && !this.#isRight(cell));
    for (const cell of wrong) this.squares[cell].mark = "wrong";
    return wrong.length;
  }

  reveal(cells) {
    for (const cell of cells) {
      const mark = this.shown(cell) === this.answers[cell] ? this.squares[cell].mark : "revealed";
      this.squares[cell] = { ...this.#solution(cell), mark };
    }
  }

  #solution(cell) {
    const { block = false, number = 0 } = this.#setters(cell);
    return { letters: block ? "" : this.answers[cell], block, number };
  }

  get isFull() {
    return this.cells.every((cell) => this.shown(cell));
  }

  /** See whether the puzzle is solved. If it is, write out its rebuses, blocks and numbers. */
  settle() {
    this.isSolved = Boolean(this.answers) && this.cells.every((cell) => this.#isRight(cell));
    if (!this.isSolved) return;
    for (const cell of this.cells) Object.assign(this.squares[cell], this.#solution(cell));
  }
}
