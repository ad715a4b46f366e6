// The searches over the whole grid: Fill and Polish.

import { explanation } from "../common/status.js";
import { cutShort, plural } from "../common/text.js";
import { cluesOf } from "./clues.js";
import {
  drawing,
  hasFill,
  isFull,
  lettersOf,
  withCells,
  withFill,
  withFillAndBlocks,
} from "./draft.js";
import { UNCHANGED, outcome, randomSeed, stopped } from "./outcome.js";
import { fillToChange } from "./puzzle-files.js";

let lastQuestion;

export async function fill(desk) {
  const { draft, settings, status } = desk;
  const question = JSON.stringify([drawing(draft), settings.wordsKey]);
  const body = {
    ...settings.search(),
    grid: drawing(draft),
    // Asking again, whether after a fill or a time-out, should search in another order.
    seed: hasFill(draft) || question === lastQuestion ? randomSeed() : 0,
  };
  let last = null;
  lastQuestion = question;

  function onResult(result) {
    last = result;
    if (result.fill) desk.takeFill(withFill(desk.draft, result.fill));
    else status.say("busy", "There is no fill; finding out why");
  }

  const onStop = () => status.say(...stopped(last));
  const result = await desk.search("Filling", "fill", body, { onResult, onStop });
  if (!result) return;
  status.say(...outcome(result, (fix) => offer(desk, fix)));
  desk.highlight({ [result.status === "impossible" ? "conflict" : "trouble"]: result.cells ?? [] });
}

/** A remedy shows its cells when pointed at. Pressed, it is made, and the grid is filled. */
function offer(desk, { cells, settings }) {
  const changes = cells.map(([row, column, text]) => [[row, column], text]);
  return {
    onPoint: (isPointed) => desk.point(isPointed ? changes.map(([cell]) => cell) : []),
    onPress: () => {
      desk.settings.set(settings);
      desk.edit(withCells(desk.draft, changes));
      desk.attempt(() => fill(desk));
    },
  };
}

/** Look for a fill with fewer weak entries, and show it before it is taken. */
export async function polish(desk) {
  const { settings, status } = desk;
  if (isFull(desk.draft) && !hasFill(desk.draft))
    return status.warn("Every letter is locked", "Press Unlock all, lock the theme, then Polish.");
  const { move_blocks } = settings.values;
  const question = { ...fillToChange(desk.draft), move_blocks, seed: randomSeed() };
  const onStop = () => status.say("open", "Stopped", UNCHANGED);
  const body = { ...settings.search(), ...question };
  const result = await desk.search("Polishing", "polish", body, { onStop });
  if (!result) return;
  const left = { "Weak entries left": result.weak.map((each) => `${each.word}: ${each.reason}`) };
  if (result.status === "impossible")
    status.say("bad", "No fill keeps your rules", UNCHANGED, explanation(result));
  else if (!result.fill) status.say("open", cutShort(result.status), UNCHANGED);
  else if (result.new.length) {
    const polished = withFillAndBlocks(desk.draft, result.fill);
    const lists = { ...changesIn(result, desk.draft, polished), ...left };
    const [before, after] = [result.weak_before, result.weak.length];
    const gist = before !== after && `Weak entries go from ${before} to ${after}.`;
    const weak = new Map(result.weak.map((each) => [each.word, each]));
    desk.preview.offer([{ change: lettersOf(polished), gist, weak, lists }]);
  } else {
    const advice = move_blocks ? "" : ", above all with “Polish may move blocks”";
    const detail = `${UNCHANGED} Another try may do better${advice}.`;
    const isCutShort = result.status !== "solved";
    const headline = isCutShort ? cutShort(result.status) : "Polish found nothing better";
    status.say("open", headline, detail, left);
  }
}

/** The lists that tell what a polish changes. */
function changesIn(result, before, after) {
  const kept = new Set(cluesOf(after).map(({ clue }) => clue));
  const unclued = cluesOf(before).filter(({ clue }) => clue && !kept.has(clue));
  const line = (words) => words.length && [words.join(", ")];
  const blocks = [
    result.blocks_added && `${plural(result.blocks_added, "block")} added`,
    result.blocks_removed && `${plural(result.blocks_removed, "block")} removed`,
  ];
  return {
    "Taken out": line(result.gone),
    "Put in": line(result.new),
    Blocks: line(blocks.filter(Boolean)),
    "Clues set aside": line(unclued.map(({ entry }) => entry.join(""))),
  };
}
