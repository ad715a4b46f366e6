// Say how a fill stands. The last two functions give the arguments of `say`.

import { explanation } from "../common/status.js";
import { cutShort, figure, plural } from "../common/text.js";

export const UNCHANGED = "The fill is as it was.";

export const randomSeed = () => Math.floor(Math.random() * 2 ** 30);

export const meanOf = ({ score, entries }) => (score / Math.max(entries, 1)).toFixed(1);

function aboutTheConflict({ cells, minimal }) {
  if (!cells?.length) return "";
  return minimal
    ? "The red slots conflict."
    : "The conflict lies among the red slots. There was no time to narrow it down.";
}

export function outcome(result, offerOf) {
  const lists = explanation(result, offerOf);
  if (result.status === "impossible")
    return ["bad", "This grid cannot be filled", aboutTheConflict(result), lists];
  if (!result.fill) {
    const advice = "There may still be one. Fill tries another way each time.";
    return ["open", `${cutShort(result.status)} with no fill`, advice, lists];
  }
  if (!result.entries) return ["good", "Nothing to fill", "Every entry is typed in full."];
  const headline = `Filled: score ${figure(result.score)}, mean ${meanOf(result)}`;
  const added = `${plural(result.entries, "entry", "entries")} added.`;
  return ["good", headline, `${added} Polish replaces any weak ones.`, lists];
}

/** `last` is the last result that came before Stop was pressed, if any did. */
export function stopped(last) {
  if (last?.fill) return outcome(last);
  if (last?.reason) return outcome({ ...last, status: "impossible" });
  return ["open", "Stopped with no fill", "There may still be one."];
}
