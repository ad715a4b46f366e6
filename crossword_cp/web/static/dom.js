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
  container.replaceChildren(...items);
  if (focused) current?.focus();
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
    if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
}
