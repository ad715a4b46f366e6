// The line above a grid that says what is happening, and the details beside it.

import { Latest, ask } from "./api.js";
import { button, byId, element, isTouch, reveal } from "./dom.js";
import { capitalised } from "./text.js";

// A list of more characters than this is folded away, so that it does not bury the rest.
const LONG = 240;
const MOST_NOTICES = 5;

export class Status {
  isResting = false;
  #headline = element("strong");
  #detail = element("span");
  #clock = element("time", { ariaHidden: true });
  #stop = button("Stop", () => this.stop(), { className: "stop", hidden: true });
  #buttons = element("p", { className: "answers" });
  #search = new Latest();
  #onStop = null;
  #notes = new Set();
  // What is being said: a `tone`, `headline`, `detail`, `lists` and `answers`, and perhaps more.
  #message = {};
  // The notices that are not yet read, the newest first. They stand in front of the message.
  #notices = [];
  #line;
  #details;
  #home;

  /** `home` gives the element that takes the focus when the button that had it goes. */
  constructor(name, home) {
    this.#line = byId(`${name}-status`);
    this.#details = byId(`${name}-details`);
    this.#home = home;
    const text = element("div", { role: "status" }, this.#headline, this.#detail);
    this.#line.append(text, this.#clock, this.#stop, this.#buttons);
    document.addEventListener("keydown", (event) => {
      const dialog = document.querySelector("dialog[open]");
      const isInView = this.#line.checkVisibility() && dialog === this.#line.closest("dialog");
      if (event.key !== "Escape" || !isInView || event.defaultPrevented) return;
      const { OK, Cancel } = this.#shown.answers ?? {};
      const action = OK ?? Cancel ?? (this.isRunning && (() => this.stop()));
      if (!action) return;
      event.preventDefault();
      action();
    });
  }

  /**
   * `lists` has items under headings. An item is text, or an offer: its `text`, what to do
   * `onPress`, and perhaps `onPoint(isPointed)` and whether it `isChosen`.
   */
  say(tone, headline, detail = "", lists = {}) {
    this.#notices = [];
    this.#tell({ tone, headline, detail, lists });
  }

  /** Say how things stand, in words that may be written over, perhaps with things to do. */
  rest(tone, headline, detail, answers) {
    this.#tell({ tone, headline, detail, answers });
    this.isResting = true;
  }

  /**
   * Put a question. `answers` has a function under each button's label; the first is the usual
   * one, and Esc presses Cancel. `onWithdrawn` is called as soon as anything else is said.
   */
  ask(headline, detail, lists, { answers, onWithdrawn }) {
    this.#notices = [];
    this.#tell({ tone: "busy", headline, detail, lists, answers, onWithdrawn });
    if (!isTouch()) this.#buttons.firstChild.focus({ preventScroll: true });
  }

  /** Give a notice, which outlasts `rest` until it is dismissed. A search keeps its own line. */
  warn(headline, detail) {
    if (this.isRunning) return this.note(`${headline}. ${detail}`);
    const earlier = this.#notices.filter((notice) => notice.headline !== headline);
    this.#notices = [{ headline, detail }, ...earlier].slice(0, MOST_NOTICES);
    this.#draw();
  }

  dismissNotices() {
    this.#notices = [];
    this.#draw();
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

  #tell(message) {
    const { onWithdrawn } = this.#message;
    [this.#message, this.isResting] = [message, false];
    onWithdrawn?.();
    this.#draw();
    // Only the first item, so that on a small screen as much of the grid as can be stays in view.
    if (Object.values(message.lists ?? {}).some((items) => items?.length))
      reveal(this.#details.querySelector("summary, li"));
  }

  get #shown() {
    const [newest, ...earlier] = this.#notices;
    if (!newest) return this.#message;
    const before = earlier.map(({ headline, detail }) => `${headline}. ${detail}`);
    const lists = { "Before that": before, ...this.#message.lists };
    return { tone: "notice", ...newest, lists, answers: { OK: () => this.dismissNotices() } };
  }

  #draw() {
    const { tone, headline, detail, answers = {} } = this.#shown;
    this.#line.dataset.tone = tone;
    this.#headline.textContent = headline;
    this.#detail.textContent = this.#detail.title = detail;
    this.#showAnswers(answers);
    this.#showDetails();
  }

  /** Buttons with the same labels are kept, so that a redrawing loses no press and no focus. */
  #showAnswers(answers) {
    const labels = Object.keys(answers);
    if (labels.join("") !== this.#buttons.textContent) {
      if (this.#buttons.contains(document.activeElement)) this.#goHome();
      this.#buttons.replaceChildren(...labels.map((label) => button(label, null)));
      this.#buttons.firstChild?.classList.add("accent");
    }
    for (const each of this.#buttons.children) each.onclick = answers[each.textContent];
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
    const sections = Object.entries({ ...this.#shown.lists, Notes: [...this.#notes] });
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
