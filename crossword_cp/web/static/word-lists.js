// The user's word lists, in order: the first mention of a word sets its score.

import { ask } from "./api.js";
import { button, byId, element } from "./dom.js";
import { acceptFiles, asUpload, requireRoomFor } from "./files.js";
import { EMPTY } from "./slots.js";
import { recallFiles, rememberFiles } from "./storage.js";
import { plural } from "./text.js";

export class WordLists {
  #lists = [];
  #status;
  #onChange;

  constructor(status, onChange) {
    this.#status = status;
    this.#onChange = onChange;
    const add = (files) => this.#add(files).catch((error) => status.fail(error));
    acceptFiles(byId("words-card"), byId("add-lists"), add, { multiple: true });
  }

  get uploads() {
    return this.#lists.map((list) => list.upload);
  }

  /** Changes whenever the lists do, and is cheaper to compare than they are. */
  revision = 0;

  async restore() {
    this.#lists = (await recallFiles("lists")) ?? [];
    this.#draw();
  }

  /** A file is read once before it is kept, so that a bad one cannot spoil every later search. */
  async #add(files) {
    for (const file of files) {
      this.#status.cancel();
      this.#status.say("busy", `Reading ${file.name}`);
      const upload = await asUpload(file);
      const notes = [];
      const body = { grid: { cells: [[EMPTY]] }, lists: [upload], bundled: false };
      const { words } = await ask("review", body, { onNote: (note) => notes.push(note) });
      // A new version of a list takes the old one's place.
      const lists = [...this.#lists];
      const old = lists.findIndex((list) => list.upload.name === file.name);
      lists[old < 0 ? lists.length : old] = { upload, words };
      requireRoomFor(lists.map((list) => list.upload));
      await this.#set(lists);
      notes.forEach((note) => this.#status.note(note));
      this.#status.say(
        "good",
        `${old < 0 ? "Added" : "Replaced"} ${file.name}`,
        `${plural(words, "word")}.`,
      );
    }
  }

  async #set(lists) {
    await rememberFiles("lists", lists);
    this.#lists = lists;
    this.revision += 1;
    this.#draw();
    this.#onChange();
  }

  #draw() {
    const rows = this.#lists.map((list, index) => {
      const { name } = list.upload;
      const others = this.#lists.filter((other) => other !== list);
      const control = (symbol, ariaLabel, lists) => {
        const apply = () => this.#set(lists).then(() => byId("add-lists").focus());
        return button(symbol, apply, { className: "small", ariaLabel, title: ariaLabel });
      };
      const size = element("small", { className: "help" }, plural(list.words, "word"));
      return element(
        "li",
        {},
        element("span", {}, name, " ", size),
        index ? control("↑", `Put ${name} first`, [list, ...others]) : "",
        control("×", `Remove ${name}`, others),
      );
    });
    byId("lists").replaceChildren(...rows);
  }
}
