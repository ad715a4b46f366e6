// Where the solver is, and how each key or click moves them.

class Cursor {
  cell = 0;
  direction = "A";
  #game;
  // In a diagramless, a clue may be chosen before its number is in the grid.
  #unplaced = null;

  constructor(game) {
    this.#game = game;
    this.restart();
  }

  restart() {
    this.moveTo(
      Math.max(
        0,
        this.#game.squares.findIndex(({ block }) => !block),
      ),
      "A",
    );
    if (this.#game.puzzle.clues.length) this.choose(this.#game.puzzle.clues[0]);
  }

  get cells() {
    return this.#game.entryAt(this.cell, this.direction).cells;
  }

  get clue() {
    return this.#unplaced ?? this.#game.entryAt(this.cell, this.direction).clue;
  }

  #canEnter(cell) {
    return this.#game.isDrawing || !this.#game.squares[cell].block;
  }

  #canFace(direction) {
    return this.#game.isDrawing || this.#game.run(this.cell, direction).length > 1;
  }

  /** Face the other way if the cell has no entry this way, so that typing follows what is shown. */
  moveTo(cell, direction = this.direction) {
    if (!this.#canEnter(cell)) return;
    this.cell = cell;
    this.direction = this.#canFace(direction) ? direction : OTHER_DIRECTION[direction];
    this.followGrid();
  }

  /** Show the clue of the cursor's entry, if it has one, in place of one that was only chosen. */
  followGrid() {
    if (this.#game.entryAt(this.cell, this.direction).clue) this.#unplaced = null;
  }

  turn() {
    this.#unplaced = null;
    this.moveTo(this.cell, OTHER_DIRECTION[this.direction]);
  }

  /** An arrow across the entry turns, if it can. Otherwise it moves, over any blocks. */
  arrow(direction, sign) {
    if (direction !== this.direction && this.#canFace(direction)) return this.turn();
    let next = this.#game.neighbour(this.cell, direction, sign);
    while (next !== null && !this.#canEnter(next))
      next = this.#game.neighbour(next, direction, sign);
    if (next !== null) this.moveTo(next);
  }

  /** Move one cell along the entry. One who is drawing the grid may go on, on to a block. */
  step(sign) {
    const next = this.#game.neighbour(this.cell, this.direction, sign);
    if (next !== null && (this.#game.isDrawing || this.cells.includes(next))) this.moveTo(next);
  }

  /** Step on after a letter. Typing stops at a block, so that it never overwrites one. */
  advance() {
    const next = this.#game.neighbour(this.cell, this.direction, 1);
    if (next !== null && !this.#game.squares[next].block) this.step(1);
  }

  /** Go to the first empty cell of a clue's entry. */
  choose(clue) {
    const cells = this.#game.cellsOf(clue);
    this.#unplaced = cells.length ? null : clue;
    if (this.#unplaced) this.direction = clue.direction;
    else this.moveTo(cells.find((cell) => !this.#game.shown(cell)) ?? cells[0], clue.direction);
  }

  /** Whether there is a later (1) or an earlier (-1) clue, without going round. */
  hasClue(sign) {
    const { clues } = this.#game.puzzle;
    return Boolean(clues[clues.indexOf(this.clue) + sign]);
  }

  nextClue(sign) {
    const { clues } = this.#game.puzzle;
    const from = this.clue ? clues.indexOf(this.clue) : Math.min(0, -sign);
    if (clues.length) this.choose(clues.at((from + sign) % clues.length));
  }
}
