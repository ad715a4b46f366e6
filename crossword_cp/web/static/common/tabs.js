// Show one tab at a time, and remember which.

import { byId, moveFocusByArrows } from "./dom.js";
import { recall, remember } from "./storage.js";

/** `onShow` has a function for each tab's name. */
export function startTabs(key, onShow) {
  const names = Object.keys(onShow);
  let shown = null;

  function show(chosen) {
    if (chosen === shown) return;
    shown = chosen;
    for (const name of names) {
      byId(name).hidden = name !== chosen;
      byId(`${name}-tab`).ariaSelected = name === chosen;
      byId(`${name}-tab`).tabIndex = name === chosen ? 0 : -1;
    }
    remember(key, chosen);
    onShow[chosen]();
  }

  for (const name of names) {
    for (const type of ["click", "focus"]) {
      byId(`${name}-tab`).addEventListener(type, () => show(name));
    }
  }
  moveFocusByArrows(byId(`${names[0]}-tab`).parentNode);
  // A tab may have been pressed while the page was loading.
  const pressed = names.find((name) => byId(`${name}-tab`) === document.activeElement);
  show(pressed ?? names.find((name) => name === recall(key)) ?? names[0]);
}
