// The line above a grid that says what is happening, and the details beside it.

import { Latest, ask } from "./api.js";
import { button, byId, element, reveal } from "./dom.js";
import { capitalised } from "./text.js";

// A list of more characters than this is folded away, so that it does not bury the rest.
const LONG = 240;

export class Status {
  isResting = false;
  #headline = element("strong");
  #detail = element("span");
  #clock = element("time", { ariaHidden: true });
  #stop = button("Stop", () => this.stop(), { className: "stop", hidden: true });
  #action = button("", null, { className: "accent", hidden: true });
  #search = new Latest();
  #onStop = null;
  #notes = new Set();
  #lists = {};
  #line;
  #details;
  #home;

  /** `home` gives the element that takes the focus when the button that had it goes. */
  constructor(name, home) {
    this.#line = byId(`${name}-status`);
    this.#details = byId(`${name}-details`);
    this.#home = home;
    const text = element("div", { role: "status" }, this.#headline, this.#detail);
    this.#line.append(text, this.#clock, this.#stop, this.#action);
    document.addEventListener("keydown", (event) => {
      const dialog = document.querySelector("dialog[open]");
      const isInView = this.#line.checkVisibility() && dialog === this.#line.closest("dialog");
      if (event.key !== "Escape" || !isInView || !this.isRunning || event.defaultPrevented) return;
      event.preventDefault();
      this.stop();
    });
  }

  /**
   * `lists` has items under headings. An item is text, or an offer: its `text`, what to do
   * `onPress`, and perhaps `onPoint(isPointed)` and whether it `isChosen`.
   */
  say(tone, headline, detail = "", lists = {}) {
    this.#line.dataset.tone = tone;
    this.#headline.textContent = headline;
    this.#detail.textContent = this.#detail.title = detail;
    this.#lists = lists;
    this.isResting = false;
    if (document.activeElement === this.#action) this.#goHome();
    this.#action.hidden = true;
    this.#showDetails();
    // Only the first item, so that on a small screen as much of the grid as can be stays in view.
    if (Object.values(lists).some((items) => items?.length))
      reveal(this.#details.querySelector("summary, li"));
  }

  /** Say how things stand, in words that may be written over, perhaps with one thing to do. */
  rest(tone, headline, detail, offer) {
    this.say(tone, headline, detail);
    this.isResting = true;
    Object.assign(this.#action, {
      hidden: !offer,
      textContent: offer?.text,
      onclick: offer?.onPress,
    });
  }

  /** A search that is running keeps its line. */
  warn(headline, detail) {
    if (this.isRunning) this.note(`${headline}. ${detail}`);
    else this.say("open", headline, detail);
  }

  /** A message may start with a file's name, so it is shown as it is. */
  fail(error) {
    this.say("error", "That did not work", error.message);
  }

  note(message) {
    this.#notes.add(message);
    this.#showDetails();
    reveal(this.#details.lastChild);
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
        onProgress: ({ seconds }) => (this.#clock.textContent = `${seconds.toFixed(1)} s`),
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
    if (!onStop && document.activeElement === this.#stop) this.#goHome();
    this.#onStop = onStop;
    this.#stop.hidden = !onStop;
    this.#clock.textContent = onStop ? "0.0 s" : "";
  }

  #goHome() {
    this.#home().focus({ preventScroll: true });
  }

  #showDetails() {
    if (this.#details.contains(document.activeElement)) this.#goHome();
    const sections = Object.entries({ ...this.#lists, Notes: [...this.#notes] });
    this.#details.replaceChildren(
      ...sections.filter(([, items]) => items?.length).map((each) => section(...each)),
    );
  }
}

function section(heading, items) {
  const list = element("ul", {}, ...items.map((item) => element("li", {}, offer(item))));
  const isLong = heading !== "Notes" && items.some((item) => item.length > LONG);
  return isLong
    ? element("details", {}, element("summary", {}, heading), list)
    : element("section", {}, element("h3", {}, heading), list);
}

function offer(item) {
  if (!item.onPress) return item;
  const made = button(item.text, item.onPress, { className: "offer", ariaPressed: item.isChosen });
  for (const type of ["mouseenter", "focus", "mouseleave", "blur"])
    made.addEventListener(type, () => item.onPoint?.(type === "mouseenter" || type === "focus"));
  return made;
}

/** `offerOf` gives what a fix does when it is pressed, and when it is pointed at. */
export function offersOf(fixes, offerOf) {
  return fixes?.map((fix) => {
    const text = capitalised(fix.text);
    return fix.applies ? { ...offerOf(fix), text } : text;
  });
}

/** The lists for `say` that tell why a search found nothing, or what is amiss in its fill. */
export function explanation(result, offerOf) {
  const { status, reason, conflict, fixes, trouble, objections } = result;
  const isBare = status === "impossible" && fixes?.length === 0;
  return {
    "Each of these changes works": offersOf(fixes, offerOf),
    "No remedy": isBare && ["No single change was found that works."],
    Why: reason && [capitalised(reason)],
    "These cannot all hold": conflict?.length && [capitalised(conflict.join("; "))],
    "The search failed most often in": trouble?.length && [trouble.join(", ")],
    "The search could not avoid": objections,
  };
}
