// Read the keyboard through an unseen text field, which is what brings up a phone's own keyboard.

// A phone may report Backspace only by deleting something, so the field always holds this.
const PADDING = " ";
const LARGEST_NUMBER = 9999;
const ARROWS = {
  ArrowLeft: ["A", -1],
  ArrowRight: ["A", 1],
  ArrowUp: ["D", -1],
  ArrowDown: ["D", 1],
};

class Keys {
  #field = byId("keys");
  #game;
  #cursor;
  #actions;
  // The work as it stood before the word that a phone or an input method is still composing.
  #beforeComposing = null;
  // The cell whose number is being typed, so that the next digit is added to it.
  #numbering = null;

  /** `actions` has `changed()`, `rebus()` and `leave()`. */
  constructor(game, cursor, actions) {
    [this.#game, this.#cursor, this.#actions] = [game, cursor, actions];
    this.#field.addEventListener("keydown", (event) => this.#press(event));
    this.#field.addEventListener("input", (event) => this.#read(event.isComposing));
    this.#field.addEventListener("compositionend", () => this.#read(false));
    this.#field.addEventListener("focus", () => this.#empty());
    this.#empty();
  }

  focus() {
    this.#field.focus({ preventScroll: true });
    this.#numbering = null;
    this.#empty();
  }

  get hasFocus() {
    return document.activeElement === this.#field;
  }

  #empty() {
    this.#beforeComposing = null;
    this.#field.value = PADDING;
    this.#field.setSelectionRange(PADDING.length, PADDING.length);
  }

  /** Text that is being composed may be rewritten, so all of it is typed afresh each time. */
  #read(isComposing) {
    const text = this.#field.value;
    if (this.#beforeComposing) resume(this.#game, this.#cursor, this.#beforeComposing);
    else if (isComposing) this.#beforeComposing = progressOf(this.#game, this.#cursor);
    if (!text) this.#backspace();
    for (const character of text.replace(/^ /, "").normalize("NFC")) this.#type(character);
    if (!isComposing) this.#empty();
    this.#actions.changed();
  }

  #type(character) {
    const [game, cursor] = [this.#game, this.#cursor];
    if (game.isDrawing && /[0-9]/.test(character)) return this.#typeDigit(Number(character));
    this.#numbering = null;
    if (character === " ") cursor.turn();
    else if (character === "[") this.#actions.rebus();
    else if (character === "." || character === BLOCK) {
      if (!game.isDrawing) return;
      game.toggleBlock(cursor.cell);
      cursor.step(1);
    } else if (game.alphabet.has(character)) {
      game.write(cursor.cell, game.alphabet.spell(character));
      cursor.advance();
    }
  }

  #typeDigit(digit) {
    const { cell } = this.#cursor;
    const square = this.#game.squares[cell];
    const longer = 10 * square.number + digit;
    square.number = this.#numbering === cell && longer <= LARGEST_NUMBER ? longer : digit;
    this.#numbering = cell;
    this.#cursor.followGrid();
  }

  #backspace() {
    const [game, cursor] = [this.#game, this.#cursor];
    if (this.#numbering === cursor.cell) {
      game.squares[cursor.cell].number = 0;
      return;
    }
    if (!game.shown(cursor.cell) || game.isLocked(cursor.cell)) cursor.step(-1);
    game.write(cursor.cell, "");
  }

  #press(event) {
    const { key, shiftKey, ctrlKey, metaKey, altKey, isComposing } = event;
    const [cursor, sign] = [this.#cursor, shiftKey ? -1 : 1];
    // A phone's Enter ends the word that it is composing; an input method's keys are its own.
    if (ctrlKey || metaKey || altKey || (isComposing && event.keyCode !== 13)) return;
    if (key in ARROWS) cursor.arrow(...ARROWS[key]);
    // Tab leaves the grid after the last clue, so that the keyboard is never trapped.
    else if (key === "Enter" || (key === "Tab" && cursor.hasClue(sign))) cursor.nextClue(sign);
    else if (key === "Home") cursor.moveTo(cursor.cells[0]);
    else if (key === "End") cursor.moveTo(cursor.cells.at(-1));
    else if (key === "Backspace") this.#backspace();
    else if (key === "Delete") this.#game.write(cursor.cell, "");
    else if (key === "Insert") this.#actions.rebus();
    else if (key === "Escape") this.#actions.leave();
    else return;
    event.preventDefault();
    this.#numbering = null;
    this.#empty();
    this.#actions.changed();
  }
}
