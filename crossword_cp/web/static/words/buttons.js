// A grid of scored words to press.

import { button, element, moveFocusByArrows, replaceItems, setEnabled } from "../common/dom.js";

export class WordButtons {
  #container;
  #words = [];
  #order = [];

  constructor(container) {
    this.#container = container;
    moveFocusByArrows(container);
    container.addEventListener("mouseleave", () => this.#draw(this.#words));
  }

  /** Each of `words` has a `text`, a `score` and an `onPress`, and may be `unproved`. */
  show(words) {
    this.#words = words;
    if (!words.length || !this.#container.matches(":hover")) return this.#draw(words);
    // Nothing moves under the pointer: a word that has gone is struck out, and new ones come last.
    const places = new Map(this.#order.map((word) => [word.text, { ...word, onPress: null }]));
    for (const word of words) places.set(word.text, word);
    this.#draw([...places.values()]);
  }

  /** Buttons are kept, so that a press is not lost to a result that comes in the middle of it. */
  #draw(words) {
    const old = new Map([...this.#container.children].map((each) => [each.value, each]));
    const buttons = words.map(({ text, score, unproved, onPress }) => {
      const made = old.get(text) ?? button(element("b", {}, text), null, { value: text });
      if (!old.has(text)) made.append(" ", element("span"));
      Object.assign(made, { onclick: onPress, className: unproved ? "word unproved" : "word" });
      made.lastChild.textContent = `${score}${unproved ? "?" : ""}`;
      setEnabled(made, Boolean(onPress));
      return made;
    });
    this.#order = words;
    const longest = Math.max(0, ...words.map(({ text }) => text.length));
    this.#container.style.setProperty("--letters", longest);
    replaceItems(this.#container, buttons);
  }
}
