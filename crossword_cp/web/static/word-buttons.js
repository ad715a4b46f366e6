// A grid of scored words to press.

import { button, element, replaceItems } from "./dom.js";

/** Each of `words` has a `text`, a `score` and an `onPress`, and may be `unproved`. */
export function showWords(container, words) {
  const buttons = words.map(({ text, score, unproved, onPress }) => {
    const className = unproved ? "word unproved" : "word";
    const made = button(element("b", {}, text), onPress, { className, value: text });
    made.append(" ", element("span", {}, `${score}${unproved ? "?" : ""}`));
    return made;
  });
  container.style.setProperty("--letters", Math.max(0, ...words.map(({ text }) => text.length)));
  replaceItems(container, buttons);
}
