// Fill the whole grid, or improve its fill.

import { newId } from "../common/history.js";
import { drawing, hasFill, shownCells, withCells, withFill } from "./draft.js";
import { outcome, randomSeed, standing, stopped } from "./outcome.js";

let lastQuestion;

export async function search(desk, task) {
  const { draft: before, settings, status } = desk;
  const isImproving = task === "improve";
  const question = JSON.stringify([drawing(before), settings.wordsKey]);
  const body = {
    ...settings.search(),
    grid: drawing(before),
    // Asking again, whether after a fill or a time-out, should search in another order.
    seed: hasFill(before) || question === lastQuestion ? randomSeed() : 0,
    ...(isImproving && { current: drawing(before, shownCells(before)) }),
  };
  // However many fills a search goes through, it is one step to undo.
  const run = newId();
  let [last, isBetter] = [null, false];
  lastQuestion = question;

  function onResult(result) {
    last = result;
    if (!result.fill) return status.say("busy", "There is no fill; finding out why");
    isBetter = desk.takeFill(withFill(desk.draft, result.fill), run) || isBetter;
    status.say("busy", `Improving: ${standing(result)}`);
  }

  const onStop = () => status.say(...stopped(last));
  const headline = isImproving ? "Improving" : "Filling";
  const result = await desk.search(headline, task, body, { onResult, onStop });
  if (!result) return;
  status.say(...outcome(result, { isImproving, isBetter, offerOf: (fix) => offer(desk, fix) }));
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
      desk.attempt(() => search(desk, "fill"));
    },
  };
}
