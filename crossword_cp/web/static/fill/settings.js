// The Fill tab's form: the symmetry, the lists and the rules, and what requests make of them.

import { ask } from "../common/api.js";
import { button, byId, element, formValues, numberIn, setFormValues } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";
import { buildSymmetryPicker, offerSymmetries } from "../common/symmetry-picker.js";
import { SYMMETRIES } from "../common/symmetry.js";
import { WordLists } from "../words/lists.js";

// A change in one of these leaves every search and its result as true as before.
const HARMLESS = ["seconds", "contact", "paper", "symmetry", "style", "move_blocks"];
const NAMED = "named:";
// What the API is told for each choice of "Shared roots" and "Offensive words".
const RULES = { avoid: null, never: true, allow: false };

export class Settings {
  #form = byId("fill-form");
  #stored = recall("fill") ?? {};
  #onChange;

  /** `onChange(isHarmless, name)` is called when the user changes a field or a list. */
  constructor(status, onChange) {
    this.#onChange = onChange;
    this.lists = new WordLists({ status, reading: () => this.reading(), onChange });
    buildSymmetryPicker(byId("fill-symmetry"));
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    byId("fill").addEventListener("input", ({ target }) => {
      if (target.form !== this.#form || !target.name) return;
      this.set({});
      onChange(HARMLESS.includes(target.name), target.name);
    });
  }

  /** What was chosen last time is offered at once, and the rest when the server has answered. */
  async restore() {
    const stored = this.#stored;
    this.#offer({ named: chosenLists(stored), languages: [stored.language].filter(Boolean) });
    const rules = {
      no_shared_roots: choiceOf(stored.no_shared_roots),
      screen: choiceOf(stored.screen),
    };
    setFormValues(this.#form, { ...stored, ...rules });
    await this.lists.restore();
  }

  async askForOffers() {
    this.#offer(await ask("offers", {}));
  }

  #offer({ named, languages }) {
    const fields = this.#form.elements;
    const added = named.filter((name) => !fields[NAMED + name]);
    byId("named-lists").append(...added.map((name) => this.#namedList(name)));
    const names = new Intl.DisplayNames("en", { type: "language" });
    const offered = [...fields.language.options].map((option) => option.value);
    const options = languages
      .filter((code) => !offered.includes(code))
      .map((code) => new Option(names.of(code), code));
    fields.language.append(...options.sort((one, other) => one.text.localeCompare(other.text)));
  }

  /** The order of the rows is that of the form's values, which is stored with them. */
  #namedList(name) {
    const box = element("input", { type: "checkbox", name: NAMED + name });
    const putFirst = () => {
      byId("named-lists").prepend(row);
      box.focus();
      this.set({});
      this.#onChange();
    };
    const ariaLabel = `Put ${name} first`;
    const row = element(
      "div",
      { className: "named-list" },
      element("label", { className: "check" }, box, name),
      button("↑", putFirst, { className: "small", ariaLabel, title: ariaLabel }),
    );
    return row;
  }

  get values() {
    return formValues(this.#form);
  }

  set(values) {
    setFormValues(this.#form, values);
    remember("fill", this.values);
  }

  /** Offer the symmetries of this shape. Returns whether the chosen one had to go. */
  fit(isSquare) {
    const mustGo = !isSquare && SYMMETRIES[this.values.symmetry].square;
    if (mustGo) this.set({ symmetry: "rotational" });
    offerSymmetries(byId("fill-symmetry"), isSquare);
    return mustGo;
  }

  reading() {
    const { keep_accents, language, charset } = this.values;
    return { keep_accents, language: language || null, charset: charset.trim() || null };
  }

  /** The fields of a request that say which words may be used. */
  words() {
    const { bundled, allow_repeats, no_shared_roots, screen } = this.values;
    return {
      ...this.reading(),
      own: this.lists.own.upload,
      lists: this.lists.uploads,
      named: chosenLists(this.values),
      min_score: numberIn(this.#form.elements.min_score, "The minimum score"),
      ...{ bundled, allow_repeats },
      no_shared_roots: RULES[no_shared_roots],
      screen: RULES[screen],
    };
  }

  /** Changes whenever `words` does, and is cheap to compare. */
  get wordsKey() {
    const matters = ([name, value]) => value && !HARMLESS.includes(name);
    const fields = Object.entries(this.values).filter(matters);
    return JSON.stringify([fields, this.lists.revision]);
  }

  search() {
    return { ...this.words(), seconds: numberIn(this.#form.elements.seconds, "The time limit") };
  }
}

/** A rule may be stored as a box: a ticked one is a hard rule, and an unticked one the default. */
function choiceOf(stored) {
  return stored === true ? "never" : stored || "avoid";
}

function chosenLists(values) {
  const names = Object.keys(values).filter((name) => name.startsWith(NAMED) && values[name]);
  return names.map((name) => name.slice(NAMED.length));
}
