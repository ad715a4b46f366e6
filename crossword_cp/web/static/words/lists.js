// The user's word lists, in order: the first mention of a word sets its score.

import { Latest, ask } from "../common/api.js";
import { button, byId, element } from "../common/dom.js";
import { acceptFiles, asUpload, requireRoomFor } from "../common/files.js";
import { Shared } from "../common/storage.js";
import { plural } from "../common/text.js";
import { OwnWords, sizeText } from "./own-words.js";

export class WordLists {
  /** Changes whenever the lists do, and is cheaper to compare than they are. */
  revision = 0;
  own = new OwnWords(() => this.#changed());
  #lists = new Shared("lists", [], () => {
    this.#survey();
    this.#changed();
  });
  #latest = new Latest();
  #host;

  /** `host` has a `status`, `reading()`, the fields that say how to read a list, and `onChange`. */
  constructor(host) {
    this.#host = host;
    acceptFiles(byId("words-card"), byId("add-lists"), (files) => this.add(files), {
      multiple: true,
    });
  }

  get uploads() {
    return this.#lists.value.map((list) => list.upload);
  }

  async restore() {
    await Promise.all([this.#lists.restore(), this.own.restore()]);
    this.#survey();
  }

  /** One bad file does not keep the others out. */
  async add(files) {
    const { status } = this.#host;
    const [added, faults, notes] = [[], [], []];
    if (status.isRunning) notes.push("the search was stopped, since the words are changing");
    status.cancel();
    status.forgetNotes();
    for (const file of files) {
      status.say("busy", `Reading ${file.name}`);
      await this.#addOne(file, (note) => notes.push(note)).then(
        (outcome) => added.push({ name: file.name, ...outcome }),
        (error) => faults.push(error.message),
      );
    }
    const names = added.map(({ name }) => name).join(", ");
    const sizes = added.map(({ size }) => sizeText(size)).join("; ");
    const replaced = added.filter((each) => each.replaced).map((each) => each.replaced);
    const verb = replaced.length === added.length ? "Replaced" : "Added";
    const lists = { "A list of the same name was replaced": replaced.map((l) => this.#keeping(l)) };
    if (!added.length) status.fail(new Error(faults.join("; ")));
    else if (faults.length) status.say("error", `${verb} only ${names}`, faults.join("; "), lists);
    else status.say("good", `${verb} ${names}`, `${sizes}.`, lists);
    notes.forEach((note) => status.note(note));
  }

  /** A file is read once before it is kept, so that a bad one cannot spoil every later search. */
  async #addOne(file, onNote) {
    const upload = await asUpload(file);
    const body = { ...this.#host.reading(), lists: [upload] };
    const [{ words, bans }] = (await ask("lists", body, { onNote })).lists;
    const replaced = this.#lists.value.find((list) => list.upload.name === file.name);
    const withIt = (lists) => {
      // A new version of a list takes the old one's place. A list of bans is no use unless first.
      const old = lists.findIndex((list) => list.upload.name === file.name);
      const place = old >= 0 ? old : words ? lists.length : 0;
      return lists.toSpliced(place, Number(old >= 0), { upload, words, bans });
    };
    requireRoomFor(withIt(this.#lists.value).map((list) => list.upload));
    await this.#lists.update(withIt);
    return { size: { words, bans }, replaced };
  }

  /** An offer to have a replaced list back, after the others and under a name of its own. */
  #keeping(list) {
    const keep = async () => {
      let name = list.upload.name;
      while (this.uploads.some((upload) => upload.name === name)) name = `earlier ${name}`;
      const upload = { ...list.upload, name };
      requireRoomFor([...this.uploads, upload]);
      await this.#lists.update((lists) => [...lists, { ...list, upload }]);
    };
    return {
      text: `Keep the earlier ${list.upload.name} too (${sizeText(list)})`,
      onPress: () => keep().catch((error) => this.#host.status.fail(error)),
    };
  }

  #changed() {
    this.revision += 1;
    this.#host.onChange();
  }

  /** Draw the lists, and then again with the bans that an earlier list overrides. */
  #survey() {
    const lists = this.#lists.value;
    this.#latest.cancel();
    this.#draw(lists);
    if (lists.every((list, index) => !index || list.bans === 0)) return;
    const body = { ...this.#host.reading(), lists: lists.map((list) => list.upload) };
    const redraw = async (signal) => {
      const sizes = (await ask("lists", body, { signal })).lists;
      this.#draw(lists.map((list, index) => ({ ...list, ...sizes[index] })));
    };
    // The review reports any fault in the lists.
    this.#latest.soon(0, redraw, () => {});
  }

  #draw(lists) {
    const rows = lists.map((list, index) => {
      const { name } = list.upload;
      const isIt = (other) => other.upload.name === name;
      const others = (all) => all.filter((other) => !isIt(other));
      const control = (symbol, ariaLabel, change) => {
        const apply = () => this.#lists.update(change).then(() => byId("add-lists").focus());
        return button(symbol, apply, { className: "small", ariaLabel, title: ariaLabel });
      };
      const size = element("small", { className: "help" }, sizeText(list));
      return element(
        "li",
        {},
        element("span", {}, name, " ", size, list.overridden ? overriding(list) : ""),
        index
          ? control("↑", `Put ${name} first`, (all) => [...all.filter(isIt), ...others(all)])
          : "",
        control("×", `Remove ${name}`, others),
      );
    });
    byId("lists").replaceChildren(...rows);
  }
}

function overriding({ overridden, examples }) {
  const words = examples.join(", ") + (overridden > examples.length ? "…" : "");
  const text = `A list above overrides ${plural(overridden, "ban")} (${words}). Put this one first.`;
  return element("small", { className: "warning", role: "status" }, text);
}
