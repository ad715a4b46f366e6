// Turn what a solver types into the letters that this puzzle uses.

const HEBREW_FINALS = { ך: "כ", ם: "מ", ן: "נ", ף: "פ", ץ: "צ" };

class Alphabet {
  #used;

  /** `answers` has the text of each cell, and is empty if the puzzle has no answers. */
  constructor(answers) {
    this.#used = new Set(answers.join(""));
  }

  /** Whether a key writes in a cell: a letter, a digit, or a symbol that some answer has. */
  has(character) {
    return /[\p{L}\p{M}\p{Nd}]/u.test(character) || this.#used.has(character);
  }

  /** Capitals, in which a letter keeps its accent unless the puzzle has only the bare letter. */
  spell(text) {
    const characters = [...text.normalize("NFC").replace(/\s/g, "")];
    return characters.map((character) => this.#capital(character)).join("");
  }

  #capital(character) {
    const capital = character === "ß" ? "ẞ" : character.toUpperCase();
    const bare = capital.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
    const forms = [character.toLocaleUpperCase("tr"), capital, bare, HEBREW_FINALS[character]];
    return forms.find((form) => this.#used.has(form)) ?? capital;
  }
}
