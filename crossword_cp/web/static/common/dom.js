// Helpers for building the page. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function setEnabled(control, enabled) {
  control.ariaDisabled = !enabled;
}

export function onPress(id, action) {
  byId(id).addEventListener("click", () => byId(id).ariaDisabled === "true" || action());
}

/** The arrow keys move among the container's children, which together are one tab stop. */
export function moveFocusByArrows(container) {
  container.addEventListener("keydown", (event) => {
    const items = [...container.children];
    const across = items.filter((item) => item.offsetTop === items[0].offsetTop).length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
    const next = items[items.indexOf(event.target) + step];
    if (step) event.preventDefault();
    if (!next) return;
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });
}

/** Replace the children, keeping the focus on the child with the same `value`, or the first. */
export function replaceItems(container, items) {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  const current = items.find((item) => item.value === focused?.value) ?? items[0];
  for (const item of items) item.tabIndex = item === current ? 0 : -1;
  const staying = [...container.children];
  if (staying.every((item, index) => item === items[index]))
    container.append(...items.slice(staying.length));
  else container.replaceChildren(...items);
  if (focused) current?.focus({ preventScroll: true });
}

export function formValues(form) {
  const fields = [...form.elements].filter((f) => f.name && (f.type !== "radio" || f.checked));
  return Object.fromEntries(
    fields.map((f) => [f.name, f.type === "checkbox" ? f.checked : f.value]),
  );
}

export function setFormValues(form, values) {
  for (const [name, value] of Object.entries(values)) {
    const field = form.elements[name];
    const property = field?.type === "checkbox" ? "checked" : "value";
    // Writing what is there already would move the caret, and empty the field's own Undo.
    if (field && field[property] !== value) field[property] = value;
  }
}

export const isTouch = () => matchMedia("(pointer: coarse)").matches;

/** Scroll no further than it takes to show this. */
export function reveal(part) {
  part.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Whether the keys that are pressed in this element are its own to deal with. */
export const takesKeys = (target) =>
  target.matches("textarea, select, dialog *, input:not([type=checkbox], [type=radio])");

/** Pass on the keys that are pressed anywhere while this tab is shown. */
export function onKeysOf(tab, onKey) {
  document.addEventListener("keydown", (event) => byId(tab).hidden || onKey(event));
}

/** -1 for the keys that undo, 1 for those that redo, and otherwise 0. */
export function travelOf({ ctrlKey, metaKey, shiftKey, key }) {
  if (!(ctrlKey || metaKey)) return 0;
  return { z: shiftKey ? 1 : -1, y: 1 }[key.toLowerCase()] ?? 0;
}

/** The number in a field; null if it is empty. Anything else is an error that names the field. */
export function numberIn(field, name, { least = -Infinity, most = Infinity, whole = false } = {}) {
  if (field.value === "" && !field.validity.badInput) return null;
  const number = field.valueAsNumber;
  if (number >= least && number <= most && (!whole || Number.isInteger(number))) return number;
  const range = most < Infinity ? ` from ${least} to ${most}` : "";
  throw new Error(`${name} must be a ${whole ? "whole " : ""}number${range}.`);
}
