// Choose a symmetry from nine pictures, each a small grid that has it.

import { element } from "./dom.js";
import { SYMMETRIES, orbit } from "./symmetry.js";

const SIDE = 8;
const SHAPE = [[0, 2], [1, 2], [0, 1]];
const VERTICAL = "M4 -.4V8.4";
const HORIZONTAL = "M-.4 4H8.4";
const FALLING = "M-.3 -.3L8.3 8.3";
const RISING = "M8.3 -.3L-.3 8.3";
const AXES = {
  rotational: "M4 2.6A1.4 1.4 0 0 1 4 5.4m.7 -.8l-.7 .8l.9 .5",
  "left-right": VERTICAL,
  "up-down": HORIZONTAL,
  "diagonal-top-left": FALLING,
  "diagonal-top-right": RISING,
  "dual-rotational": "M3.2 3A1.9 1.9 0 0 1 5 4.9m-.7 -.7l.7 .7l.7 -.7",
  "three-way": VERTICAL + HORIZONTAL,
  super: VERTICAL + HORIZONTAL + FALLING + RISING,
  none: "",
};

/** Fill the fieldset with radio buttons named `symmetry`. */
export function buildSymmetryPicker(fieldset) {
  const choices = Object.entries(SYMMETRIES).map(([value, { label, square }]) => {
    const radio = element("input", { type: "radio", name: "symmetry", value, className: "unseen" });
    radio.defaultChecked = value === "rotational";
    const title = square ? "Square grids only" : "";
    return element("label", { title }, radio, picture(value), label);
  });
  fieldset.append(element("legend", {}, "Symmetry"), ...choices);
}

/** Offer only what a grid of this shape can have, and what is already chosen. */
export function offerSymmetries(fieldset, isSquare) {
  for (const radio of fieldset.elements) {
    radio.disabled = !isSquare && !radio.checked && Boolean(SYMMETRIES[radio.value].square);
  }
}

function picture(symmetry) {
  const cells = symmetry === "none" ? [...SHAPE, [3, 7], [3, 6], [7, 3], [5, 0]] : SHAPE;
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
