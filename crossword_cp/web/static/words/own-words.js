// The words that the user has banned or scored in the page. They come before every list.

import { button, byId, element, onPress } from "../common/dom.js";
import { save } from "../common/files.js";
import { Shared } from "../common/storage.js";
import { plural } from "../common/text.js";

const NAME = "my-words.dict";

export class OwnWords {
  /** Pairs of a word and its score, the newest first. A score of 0 is a ban. */
  #scores;

  constructor(onChange) {
    this.#scores = new Shared("own-words", [], () => {
      this.#draw();
      onChange();
    });
    onPress("save-own", () => save(NAME, this.#text));
  }

  async restore() {
    await this.#scores.restore();
    this.#draw();
  }

  get upload() {
    const bytes = Array.from(new TextEncoder().encode(this.#text), (b) => String.fromCharCode(b));
    return bytes.length ? { name: NAME, base64: btoa(bytes.join("")) } : null;
  }

  scoreOf(word) {
    return this.#scores.value.find(([each]) => each === word)?.[1];
  }

  /** With a score of null, the lists decide again. */
  set(word, score) {
    const mention = score === null ? [] : [[word, score]];
    return this.#scores.update((old) => [...mention, ...old.filter(([each]) => each !== word)]);
  }

  get #text() {
    return this.#scores.value.map(([word, score]) => `${word};${score}\n`).join("");
  }

  #draw() {
    const scores = this.#scores.value;
    const bans = scores.filter(([, score]) => !score).length;
    const rows = scores.map(([word, score]) => {
      const ariaLabel = `Forget ${word}`;
      return element(
        "li",
        {},
        element("span", {}, word, " ", element("small", { className: "help" }, score || "banned")),
        button("×", () => this.set(word, null), {
          className: "small",
          ariaLabel,
          title: ariaLabel,
        }),
      );
    });
    byId("own-words").hidden = !scores.length;
    byId("own-words").firstElementChild.textContent =
      `My words: ${sizeText({ words: scores.length - bans, bans })}`;
    byId("own-list").replaceChildren(...rows);
  }
}

export function sizeText({ words, bans }) {
  return [(words || !bans) && plural(words, "word"), bans && plural(bans, "ban")]
    .filter(Boolean)
    .join(", ");
}
