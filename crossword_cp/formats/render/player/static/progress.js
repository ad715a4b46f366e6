// Keep the solver's work in the browser, under the puzzle's id.

// Raise the number when what is stored changes its shape, and go on reading the earlier ones.
const PROGRESS_PREFIX = "crossword-cp.player.1.";

/** A copy of the solver's work, as plain data. */
function progressOf({ squares, symmetry }, { cell, direction }) {
  return structuredClone({ squares, symmetry, cell, direction });
}

function resume(game, cursor, { squares, symmetry, cell, direction }) {
  Object.assign(game, { squares: structuredClone(squares), symmetry });
  game.settle();
  cursor.moveTo(cell, direction);
}

/** Returns whether the browser took it. A sandboxed frame has no storage at all. */
function saveProgress(game, cursor) {
  try {
    localStorage.setItem(
      PROGRESS_PREFIX + game.puzzle.id,
      JSON.stringify(progressOf(game, cursor)),
    );
    return true;
  } catch {
    return false;
  }
}

/** Take up the stored work, if there is any. Returns whether the storage could be read. */
function loadProgress(game, cursor) {
  try {
    const stored = JSON.parse(localStorage.getItem(PROGRESS_PREFIX + game.puzzle.id));
    if (stored?.squares?.length === game.cells.length) resume(game, cursor, stored);
    return true;
  } catch {
    return false;
  }
}
