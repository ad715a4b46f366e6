// Say how a fill or an improvement stands. The last two functions give the arguments of `say`.

import { explanation } from "../common/status.js";
import { cutShort, figure, plural } from "../common/text.js";

export const randomSeed = () => Math.floor(Math.random() * 2 ** 30);

export const meanOf = ({ score, entries }) => (score / Math.max(entries, 1)).toFixed(1);

export const standing = (result) => `score ${figure(result.score)}, mean ${meanOf(result)}`;

function aboutTheConflict({ cells, minimal }) {
  if (!cells?.length) return "";
  return minimal
    ? "The red slots conflict."
    : "The conflict lies among the red slots. There was no time to narrow it down.";
}

export function outcome(result, { isImproving, isBetter, offerOf }) {
  const lists = explanation(result, offerOf);
  if (result.status === "impossible")
    return ["bad", "This grid cannot be filled", aboutTheConflict(result), lists];
  if (!result.fill) {
    const advice = "There may still be one. Fill tries another way each time.";
    return ["open", `${cutShort(result.status)} with no fill`, advice, lists];
  }
  if (!result.entries) return ["good", "Nothing to fill", "Every entry is typed in full."];
  if (!isImproving) {
    const added = `${plural(result.entries, "entry", "entries")} added.`;
    const advice = `${added} Improve looks for a higher score.`;
    return ["good", `Filled: ${standing(result)}`, advice, lists];
  }
  const rival = result.avoided.length ? `fill that adds no ${result.avoided.join(" or ")}` : "fill";
  if (result.optimal) {
    const proved = `It is proved that no ${rival} scores more.`;
    return ["good", `Best possible: ${standing(result)}`, proved, lists];
  }
  const bound =
    typeof result.bound === "number" ? `; no ${rival} beats ${figure(result.bound)}` : "";
  const headline = `${isBetter ? "Best found" : "Not bettered"}: ${standing(result)}`;
  return ["good", headline, `A better fill may exist${bound}.`, lists];
}

export function stopped(last) {
  const kept = "The best fill so far is kept. A better one may exist.";
  if (last?.fill) return ["open", `Stopped: ${standing(last)}`, kept];
  if (last?.reason) return outcome({ ...last, status: "impossible" }, {});
  return ["open", "Stopped with no fill", "There may still be one."];
}
