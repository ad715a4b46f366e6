// The Fill tab: its buttons and its keys.

import { byId, numberIn, onKeysOf, onPress, takesKeys, travelOf } from "../common/dom.js";
import { FILL_EXAMPLE } from "../common/examples.js";
import { EMPTY, SIDE, filledWith } from "../common/slots.js";
import { PREFIX, recallFiles } from "../common/storage.js";
import { startTabs } from "../common/tabs.js";
import { Desk } from "./desk.js";
import { CREDITS, allCells, draftOf, withFillKept, withLock, withoutFill } from "./draft.js";
import { wholePuzzle } from "./puzzle-files.js";
import { fill, polish } from "./searches.js";
import { ThemeDesigner } from "./theme.js";

const GRID_KEYS = /^([\p{L}\p{Nd}.#[]|Backspace|Delete)$/u;

const desk = new Desk();
const run = (search) => desk.attempt(() => search(desk));

/** Resolves to what to do when the tab is shown. */
export async function startFill() {
  await Promise.all([desk.settings.restore(), desk.shelf.restore()]);
  new ThemeDesigner(desk);
  for (const name of CREDITS) {
    byId(name).addEventListener("input", () =>
      desk.write({ ...desk.draft, [name]: byId(name).value }),
    );
  }
  onPress("run-fill", () => run(fill));
  onPress("run-polish", () => run(polish));
  onPress("undo", () => desk.travel(-1));
  onPress("redo", () => desk.travel(1));
  onPress("keep-fill", () => desk.edit(withFillKept(desk.draft)));
  onPress("unlock-all", () => desk.edit(withLock(desk.draft, allCells(desk.draft), false)));
  onPress("clear-fill", () => desk.edit(withoutFill(desk.draft)));
  onPress("new-grid", () => desk.attempt(newGrid));
  onPress("fill-example", tryExample);
  onKeysOf("fill", pressKey);

  let isFirstShowing = true;
  return () => {
    if (!isFirstShowing) return;
    isFirstShowing = false;
    desk.restart();
    desk.attempt(() => desk.settings.askForOffers());
    startTabs("panel", {
      "entry-panel": () => desk.entry.candidates.update(),
      "clue-panel": () => {
        desk.clueEditor.show();
        desk.clueEditor.follow(desk.editor.slot);
      },
      "search-panel": () => desk.wordSearch.update(),
    });
  };
}

/** The fields of a download of this tab's puzzle, for the Solve tab. */
export async function fillTabPuzzle() {
  const source = await recallFiles(PREFIX, `source ${desk.draft.others.source}`);
  return { ...wholePuzzle(desk.draft), source };
}

/** Take up a layout from the other tab. */
export function beginWith(draft, settings) {
  byId("fill-tab").click();
  desk.begin(draft, "Your layout, with its clues", settings);
}

function newGrid() {
  const size = ["new-height", "new-width"].map((id) => numberIn(byId(id), "A side", SIDE));
  if (size.includes(null)) throw new Error("Give the rows and the columns.");
  desk.begin(draftOf(filledWith(...size, EMPTY)), "A new grid");
}

function tryExample() {
  const settings = { symmetry: "rotational", bundled: true, min_score: "" };
  desk.begin(draftOf(FILL_EXAMPLE.map((row) => [...row])), "The example", settings);
  run(fill);
}

/** The grid's keys work wherever the focus is, unless that is a field of text. */
function pressKey(event) {
  const isOthers = event.target.id !== "caret" && takesKeys(event.target);
  const isCommand = event.ctrlKey || event.metaKey;
  if (document.querySelector("dialog[open]")) return;
  if (isCommand && event.key === "Enter" && !isOthers) run(event.shiftKey ? polish : fill);
  else if (travelOf(event) && !isOthers) desk.travel(travelOf(event));
  else {
    const isArrow = event.key.startsWith("Arrow") && !event.target.matches("input");
    const isFree = !(
      isCommand ||
      event.altKey ||
      event.defaultPrevented ||
      takesKeys(event.target)
    );
    if (isFree && (GRID_KEYS.test(event.key) || (isArrow && event.target.closest(".stage"))))
      desk.editor.adopt(event);
    return;
  }
  event.preventDefault();
}
