// Start the player, and connect its buttons.

const puzzle = JSON.parse(byId("content").textContent);
const game = new Game(puzzle);
const cursor = new Cursor(game);
const keys = new Keys(game, cursor, { changed, rebus, leave: () => byId("more").focus() });
const board = new Board(game, (cell) => {
  const isAgain = cell === cursor.cell && keys.hasFocus && hasBegun;
  act(() => (isAgain ? cursor.turn() : cursor.moveTo(cell)));
});
const lists = new ClueLists(game, (clue) => {
  act(() => cursor.choose(clue));
  // On a phone, the lists are under the grid.
  byId("keys").scrollIntoView({ block: "nearest" });
});
let announcedClue;
// The first click may land on the cursor by chance, so it does not turn.
let hasBegun = false;

/** Do what a button or a click asks, and go back to typing. `action` may return what to say. */
function act(action) {
  keys.focus();
  changed(action());
}

function changed(message) {
  hasBegun = true;
  game.settle();
  byId("unsaved").hidden = saveProgress(game, cursor);
  draw(message);
}

function draw(message) {
  board.draw(cursor);
  lists.draw(cursor);
  announcePlace();
  byId("drawing-tools").hidden = !game.isDrawing;
  byId("symmetry").value = game.symmetry;
  byId("solved").hidden = !game.isSolved;
  byId("verdict").textContent = game.isSolved ? verdict() : "";
  const explanation = game.isSolved ? game.secrets.explanations.puzzle : [];
  byId("explanation").replaceChildren(...emphasised(explanation));
  const status = game.isSolved ? verdict() : message || (game.isFull ? fullGridNote() : "");
  // A screen reader repeats whatever is written here, even if it is the same.
  if (byId("status").textContent !== status) byId("status").textContent = status;
}

function verdict() {
  const revealed = game.squares.filter(({ mark }) => mark === "revealed").length;
  return revealed ? `Finished, with ${plural(revealed, "cell")} revealed.` : "Solved!";
}

function fullGridNote() {
  if (game.answers) return "The grid is full, but something is wrong.";
  return "The grid is full. This puzzle has no answers to check it against.";
}

/** Tell a screen reader of the cell, and of the clue when that has changed. */
function announcePlace() {
  const { clue, cells, cell } = cursor;
  const [row, column] = game.placeOf(cell);
  const parts = [];
  if (clue && clue !== announcedClue) {
    parts.push(nameOf(clue), plainText(lists.wording(clue)));
    if (!game.isDrawing) parts.push(cells.map((each) => game.shown(each) || "blank").join(" "));
  }
  if (game.isDrawing) {
    parts.push(`Row ${row + 1}, column ${column + 1}, ${DIRECTION_NAMES[cursor.direction]}`);
  } else parts.push(`Cell ${cells.indexOf(cell) + 1} of ${cells.length}`);
  byId("place").textContent = [...parts, board.describe(cell)].join(". ");
  announcedClue = clue;
}

function rebus() {
  const reply = game.squares[cursor.cell].letters;
  ask("All the letters of this cell", { action: "Enter", reply }, (text) =>
    act(() => {
      game.write(cursor.cell, game.alphabet.spell(text.replaceAll(BLOCK, "")));
      cursor.advance();
    }),
  );
}

function placeNumber() {
  const square = game.squares[cursor.cell];
  const reply = `${square.number || game.nextNumber(cursor.cell)}`;
  const options = { action: "Place", reply, inputMode: "numeric" };
  ask("The number of this cell, or nothing to remove it", options, (text) =>
    act(() => {
      if (!/^\s*\d{0,4}\s*$/.test(text)) return `${text} is not a clue number.`;
      square.number = Number(text);
      cursor.followGrid();
    }),
  );
}

function renumber() {
  const apply = () =>
    act(() => {
      game.renumber();
      cursor.followGrid();
    });
  if (game.squares.every(({ number }) => !number)) apply();
  else ask("Replace your numbers with those that your blocks give?", { action: "Replace" }, apply);
}

function check(cells) {
  const mistakes = game.check(cells);
  if (mistakes) return `${plural(mistakes, "mistake")}, struck through.`;
  const isBlank = cells.every((cell) => !game.shown(cell));
  return isBlank ? "There is nothing to check yet." : "No mistakes.";
}

function restart() {
  game.restart();
  cursor.restart();
}

function connectButtons() {
  const confirmed = (question, action, job) => () => ask(question, { action }, () => act(job));
  const buttons = {
    "check-cell": () => act(() => check([cursor.cell])),
    "check-entry": () => act(() => check(cursor.cells)),
    "check-puzzle": () => act(() => check(game.cells)),
    "reveal-cell": () => act(() => game.reveal([cursor.cell])),
    "reveal-entry": () => act(() => game.reveal(cursor.cells)),
    "reveal-puzzle": confirmed("Show the whole solution?", "Reveal", () => game.reveal(game.cells)),
    restart: confirmed("Erase all your work on this puzzle?", "Erase", restart),
    rebus,
    help: () => byId("manual").showModal(),
    "close-manual": () => byId("manual").close(),
    "show-hints": () => act(() => `Hints: ${game.secrets.hints}`),
    print: () => window.print(),
    "previous-clue": () => act(() => cursor.nextClue(-1)),
    "next-clue": () => act(() => cursor.nextClue(1)),
    "current-clue": () => act(() => cursor.turn()),
    "place-block": () => act(() => game.toggleBlock(cursor.cell)),
    "place-number": placeNumber,
    renumber,
  };
  for (const [id, onclick] of Object.entries(buttons)) byId(id).onclick = onclick;
  // If these took the focus for a moment, a phone's keyboard would close and open again.
  for (const id of ["board", "current", "place-block"]) {
    byId(id).addEventListener("mousedown", (event) => event.preventDefault());
  }
}

/** A menu closes when something is chosen from it, and on Escape or a click elsewhere. */
function connectMenus() {
  for (const menu of document.querySelectorAll(".menu")) {
    const summary = menu.firstElementChild;
    document.addEventListener("click", ({ target }) => {
      if (target !== summary) menu.open = false;
    });
    menu.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      menu.open = false;
      summary.focus();
    });
  }
}

function offerSymmetries() {
  const picker = byId("symmetry");
  for (const [value, { label, needsSquare }] of Object.entries(SYMMETRIES)) {
    if (puzzle.height === puzzle.width || !needsSquare) picker.append(new Option(label, value));
  }
  picker.onchange = () => {
    game.symmetry = picker.value;
    changed();
  };
}

function start() {
  for (const part of ["title", "author", "copyright", "notes"]) {
    byId(part).append(...emphasised(puzzle[part]));
  }
  if (!puzzle.title.length) byId("title").append(puzzle.drawing ? "Crossword" : "Diagramless");
  byId("check").hidden = byId("reveal").hidden = !game.answers;
  byId("show-hints").hidden = !game.secrets.hints;
  byId("drawing-keys").hidden = Boolean(puzzle.drawing);
  connectButtons();
  connectMenus();
  offerSymmetries();
  byId("unsaved").hidden = loadProgress(game, cursor);
  game.settle();
  draw();
  // Two windows on one puzzle keep in step, so that neither saves over the other's work.
  addEventListener("storage", ({ key }) => {
    if (key !== PROGRESS_PREFIX + puzzle.id) return;
    loadProgress(game, cursor);
    draw();
  });
  // In a frame, the focus belongs to the page around it until the solver clicks.
  if (window.parent === window && matchMedia("(pointer: fine)").matches) keys.focus();
}

start();
