// Put numbers and messages into words.

export const figure = (count) => count.toLocaleString("en-US");

export function plural(count, one, many = `${one}s`) {
  return `${figure(count)} ${Number(count) === 1 ? one : many}`;
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const place = (row, column) => `row ${row + 1}, column ${column + 1}`;

/** The first few of `names`, and how many more there are. */
export function some(names, most = 6) {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function cutShort(status) {
  return { timeout: "Out of time", "out-of-memory": "Out of memory" }[status] ?? "Stopped";
}
