// Choose a symmetry from nine pictures, each a small grid that has it.

import { element } from "./dom.js";
import { SYMMETRIES, orbit } from "./symmetry.js";

const SIDE = 10;
const SHAPE = [
  [0, 2],
  [0, 3],
  [1, 3],
  [2, 3],
];
const VERTICAL = "M5 -.5V10.5";
const HORIZONTAL = "M-.5 5H10.5";
const FALLING = "M-.3 -.3L10.3 10.3";
const RISING = "M10.3 -.3L-.3 10.3";
const AXES = {
  rotational: "M5 3.2A1.8 1.8 0 0 1 5 6.8m.8 -.9l-.8 .9l1 .6",
  "left-right": VERTICAL,
  "up-down": HORIZONTAL,
  "diagonal-top-left": FALLING,
  "diagonal-top-right": RISING,
  "dual-rotational": "M3.8 4A2.2 2.2 0 0 1 6 6.2m-.8 -.8l.8 .8l.8 -.8",
  "three-way": VERTICAL + HORIZONTAL,
  super: VERTICAL + HORIZONTAL + FALLING + RISING,
  none: "",
};

/** Fill the fieldset with radio buttons named `symmetry`, and perhaps one for `any`. */
export function buildSymmetryPicker(fieldset, mayBeUnknown = false) {
  const choices = Object.entries(SYMMETRIES).map(([value, { label, square }]) => {
    const radio = element("input", { type: "radio", name: "symmetry", value, className: "unseen" });
    radio.ariaLabel = label;
    radio.defaultChecked = value === "rotational";
    const title = square ? `${label}: square grids only` : label;
    return element("label", { title }, radio, picture(value));
  });
  if (mayBeUnknown) {
    const radio = element("input", { type: "radio", name: "symmetry", value: "any" });
    Object.assign(radio, { className: "unseen", ariaLabel: "Unknown" });
    choices.unshift(element("label", { title: "Unknown" }, radio, element("b", {}, "?")));
  }
  fieldset.append(element("legend", {}, "Symmetry: ", element("b")), ...choices);
}

/** Name what is chosen, and offer besides it only what a grid of this shape can have. */
export function offerSymmetries(fieldset, isSquare) {
  for (const radio of fieldset.elements) {
    radio.disabled = !isSquare && !radio.checked && Boolean(SYMMETRIES[radio.value]?.square);
    if (radio.checked) fieldset.querySelector("legend b").textContent = radio.ariaLabel;
  }
}

function picture(symmetry) {
  const cells = symmetry === "none" ? [...SHAPE, [4, 9], [4, 8], [9, 4], [6, 0], [6, 5]] : SHAPE;
  const blocks = cells.flatMap((cell) => orbit(symmetry, cell, SIDE, SIDE));
  const svg = shape("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, "aria-hidden": true });
  svg.append(
    shape("rect", { class: "paper", width: SIDE, height: SIDE }),
    shape("path", { d: blocks.map(([row, column]) => `M${column} ${row}h1v1h-1z`).join("") }),
    shape("path", { class: "axis", d: AXES[symmetry] }),
  );
  return svg;
}

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
