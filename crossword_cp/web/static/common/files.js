// Take files from the user, and hand files back.

import { ask } from "./api.js";
import { button, element } from "./dom.js";

const MOST_MEGABYTES = 32;
const MOST_BASE64 = Math.ceil((MOST_MEGABYTES * 2 ** 20) / 3) * 4;
// What the server will unpack. It saves packing a file that was chosen by mistake.
const MOST_UNPACKED = 512 * 2 ** 20;

/**
 * Pass on the files that are dropped on `zone` or chosen through `opener`, and which it was.
 * Each call waits for the one before, so that a slow file cannot replace a later one.
 */
export function acceptFiles(zone, opener, onFiles, { multiple = false } = {}) {
  let reading = Promise.resolve();
  const take = (files, isDropped) => (reading = reading.finally(() => onFiles(files, isDropped)));
  const chooser = element("input", { type: "file", multiple, hidden: true });
  opener.after(chooser);
  opener.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    if (chooser.files.length) take([...chooser.files], false);
    chooser.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle("dropping", type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files], true);
    });
  }
}

/** Give files that are dropped outside every zone, as on the header, to the tab that is shown. */
export function forwardDrops() {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      // Otherwise the browser would leave the page to show the file.
      event.preventDefault();
      const forwarded = new DragEvent(type, { dataTransfer: event.dataTransfer });
      document.querySelector("main > section:not([hidden])").dispatchEvent(forwarded);
    });
  }
}

export function onlyFile(files) {
  if (files.length !== 1) throw new Error(`drop one puzzle at a time, not ${files.length}`);
  return files[0];
}

/** The file in gzip, which the server's readers undo: a word list goes with every request. */
export async function asUpload(file) {
  if (file.size > MOST_UNPACKED) throw tooLarge(file.name);
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const packed =
    first === 0x1f && second === 0x8b
      ? file
      : await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  if (packed.size > MOST_MEGABYTES * 2 ** 20) throw tooLarge(file.name);
  const reader = new FileReader();
  reader.readAsDataURL(packed);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (reader.error) throw reader.error;
  return { name: file.name, base64: reader.result.split(",").at(-1) };
}

export function requireRoomFor(uploads) {
  if (uploads.reduce((sum, { base64 }) => sum + base64.length, 0) > MOST_BASE64) {
    throw tooLarge("the word lists together");
  }
}

function tooLarge(name) {
  return new Error(`${name}: past the page's limit of ${MOST_MEGABYTES} MB once compressed`);
}

export function downloadButtons(extensions, onclick) {
  return extensions.map((extension) =>
    button(`.${extension}`, () => onclick(extension), { ariaLabel: `Download .${extension}` }),
  );
}

/** Resolves to the file's name. */
export async function download(stem, extension, body, onNote) {
  const format = extension === "txt" ? "text" : extension;
  const { base64 } = await ask("download", { ...body, format }, { onNote });
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  save(`${stem}.${extension}`, bytes);
  return `${stem}.${extension}`;
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
