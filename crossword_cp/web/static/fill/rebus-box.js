// A field over one cell, in which its several letters are typed.

import { byId } from "../common/dom.js";

export class RebusBox {
  #box = byId("rebus-box");
  #field = byId("rebus");
  #home;
  #onType;

  /** `onType` is given the rebus in brackets. The focus then returns to `home`. */
  constructor(home, onType) {
    [this.#home, this.#onType] = [home, onType];
    this.#field.addEventListener("keydown", (event) => {
      if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") this.#field.value = "";
      this.#leave();
    });
    this.#field.addEventListener("input", () => this.#field.value.includes("]") && this.#leave());
    this.#field.addEventListener("blur", () => this.commit());
  }

  open(cell, text) {
    this.#box.hidden = false;
    const room = this.#box.parentNode.scrollWidth - this.#box.offsetWidth;
    this.#box.style.left = `${Math.max(0, Math.min(cell.offsetLeft, room))}px`;
    this.#box.style.top = `${cell.offsetTop}px`;
    this.#field.value = text;
    this.#field.focus();
  }

  commit() {
    if (this.#box.hidden) return;
    const text = this.#field.value.normalize("NFC");
    this.#field.value = "";
    this.#box.hidden = true;
    if (text) this.#onType(text.includes("]") ? `[${text}` : `[${text}]`);
  }

  #leave() {
    this.#home.focus({ preventScroll: true });
    this.commit();
  }
}
