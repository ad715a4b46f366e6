// Search the lists, and score or ban any word.

import { Latest, ask } from "../common/api.js";
import { byId, numberIn, onPress } from "../common/dom.js";
import { figure, plural } from "../common/text.js";
import { WordButtons } from "./buttons.js";

const PAUSE_MILLISECONDS = 300;
const USUAL_SCORE = 50;

export class WordSearch {
  #latest = new Latest();
  #matches = new WordButtons(byId("matches"));
  #desk;

  constructor(desk) {
    this.#desk = desk;
    for (const id of ["query", "query-kind"])
      byId(id).addEventListener("input", () => this.update());
    byId("score-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#score(() => numberIn(byId("own-score"), "A score") ?? USUAL_SCORE);
    });
    onPress("ban-word", () => this.#score(() => 0));
  }

  update() {
    const [query, kind] = [byId("query").value.trim(), byId("query-kind").value];
    byId("query").placeholder = byId("query-kind").selectedOptions[0].dataset.example;
    this.#latest.cancel();
    if (byId("search-panel").hidden) return;
    if (!query) return this.#show("In a pattern, ? is any letter and * is any letters.", []);
    const find = async (signal) => {
      const body = { ...this.#desk.settings.words(), query, kind };
      const { words, total } = await ask("search", body, { signal });
      const shown = total > words.length ? `The best ${words.length} of ${figure(total)}` : "";
      this.#show(total ? shown || plural(total, "word") : "No word matches.", words);
    };
    this.#latest.soon(PAUSE_MILLISECONDS, find, (error) => this.#show(error.message, []));
  }

  #show(message, words) {
    const choose = (word, score) => {
      [byId("own-word").value, byId("own-score").value] = [word, score];
    };
    byId("search-status").textContent = message;
    this.#matches.show(
      words.map(({ word, score }) => ({ text: word, score, onPress: () => choose(word, score) })),
    );
  }

  #score(scoreOf) {
    this.#desk.attempt(() => {
      const word = byId("own-word")
        .value.normalize("NFC")
        .replace(/[^\p{L}\p{M}\p{Nd}]/gu, "");
      if (!word) throw new Error("Type a word, or press one of the matches.");
      return this.#desk.rescore(word.toUpperCase(), scoreOf());
    });
  }
}
