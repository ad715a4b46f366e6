// Helpers for building the page. A puzzle's text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The nodes for runs of text, each of which comes with the tags of its emphasis. */
function emphasised(runs = []) {
  return runs.map(([text, tags]) =>
    tags.reduceRight((inner, tag) => element(tag, {}, inner), text),
  );
}

const plainText = (runs) => runs.map(([text]) => text).join("");

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Ask a question, and call `onAgree` with the reply unless it is cancelled. There is a field to
 * type in only if a `reply` is suggested. A sandboxed frame may not use `confirm` or `prompt`.
 */
function ask(question, { action, reply = null, inputMode = "text" }, onAgree) {
  const [dialog, field] = [byId("question"), byId("reply")];
  const agree = () => {
    dialog.close();
    onAgree(field.value);
  };
  byId("question-text").textContent = question;
  byId("agree").textContent = action;
  byId("agree").onclick = agree;
  byId("refuse").onclick = () => dialog.close();
  Object.assign(field, { hidden: reply === null, value: reply ?? "", inputMode });
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    agree();
  };
  dialog.showModal();
  if (reply !== null) field.select();
}
