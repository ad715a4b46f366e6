// The line above a grid that says what is happening, and the details beside it.

import { Latest, ask } from "./api.js";
import { button, byId, element } from "./dom.js";
import { capitalised } from "./text.js";

export class Status {
  #headline = element("strong");
  #detail = element("span");
  #clock = element("span", { ariaHidden: true });
  #stop = button("Stop", () => this.stop(), { className: "stop", hidden: true });
  #search = new Latest();
  #onStop = null;
  #notes = new Set();
  #lists = {};
  #line;
  #details;
  #home;

  /** `home` gives the element that takes the focus when the Stop button goes. */
  constructor(name, home) {
    this.#line = byId(`${name}-status`);
    this.#details = byId(`${name}-details`);
    this.#home = home;
    const text = element("div", { role: "status" }, this.#headline, this.#detail, this.#clock);
    this.#line.append(text, this.#stop);
    document.addEventListener("keydown", (event) => {
      const isInView = this.#line.offsetParent && !document.querySelector("dialog[open]");
      if (event.key === "Escape" && isInView) this.stop();
    });
  }

  /** `lists` has items under headings. */
  say(tone, headline, detail = "", lists = {}) {
    this.#line.dataset.tone = tone;
    this.#headline.textContent = headline;
    this.#detail.textContent = this.#detail.title = detail;
    this.#lists = lists;
    this.#showDetails();
  }

  /** A message may start with a file's name, so it is shown as it is. */
  fail(error) {
    this.say("error", "That did not work", error.message);
  }

  note(message) {
    this.#notes.add(message);
    this.#showDetails();
  }

  forgetNotes() {
    this.#notes.clear();
    this.#showDetails();
  }

  /** Run a search in place of any other. Resolves to null if it fails, is stopped or replaced. */
  async search(headline, task, body, { onResult, onStop } = {}) {
    const signal = this.#search.next();
    this.#setRunning(onStop ?? (() => this.say("open", "Stopped", "Nothing is settled.")));
    this.say("busy", headline);
    try {
      return await ask(task, body, {
        signal,
        onResult,
        onNote: (message) => this.note(message),
        onProgress: ({ seconds, note }) => {
          this.#clock.textContent = [`${seconds.toFixed(1)} s`, note].filter(Boolean).join(" · ");
        },
      });
    } catch (error) {
      if (!signal.aborted) this.fail(error);
      return null;
    } finally {
      if (!signal.aborted) this.#setRunning(null);
    }
  }

  get isRunning() {
    return this.#onStop !== null;
  }

  stop() {
    const onStop = this.#onStop;
    this.cancel();
    onStop?.();
  }

  /** Stop without a word, because the question has changed. */
  cancel() {
    this.#search.cancel();
    this.#setRunning(null);
  }

  #setRunning(onStop) {
    if (!onStop && document.activeElement === this.#stop) this.#home().focus();
    this.#onStop = onStop;
    this.#stop.hidden = !onStop;
    this.#clock.textContent = onStop ? "0.0 s" : "";
  }

  #showDetails() {
    const sections = Object.entries({ ...this.#lists, Notes: [...this.#notes] });
    this.#details.replaceChildren(
      ...sections
        .filter(([, items]) => items?.length)
        .flatMap(([heading, items]) => [
          element("h3", {}, heading),
          element("ul", {}, ...items.map((item) => element("li", {}, item))),
        ]),
    );
  }
}

/** The lists for `say` that tell why a search found nothing. */
export function explanation({ reason, conflict, remedies, trouble }) {
  return {
    Why: reason && [capitalised(reason)],
    "These cannot all hold": conflict?.length && [capitalised(conflict.join("; "))],
    "Each of these changes works": remedies?.map(capitalised),
    "The search failed most often in": trouble?.length && [trouble.join(", ")],
  };
}
