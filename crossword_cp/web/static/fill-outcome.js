// Say how a fill or an improvement stands. Each function gives the arguments of `Status.say`.

import { explanation } from "./status.js";
import { cutShort, figure, plural } from "./text.js";

export function standing({ score, entries }) {
  return `score ${figure(score)}, mean ${(score / Math.max(entries, 1)).toFixed(1)}`;
}

export function outcome(result, { isImproving, isBetter }) {
  if (result.status === "impossible") {
    const detail = result.cells?.length ? "The red slots conflict." : "";
    return ["bad", "This grid cannot be filled", detail, explanation(result)];
  }
  if (!result.fill) {
    return [
      "open",
      `${cutShort(result.status)} with no fill`,
      "There may still be one.",
      explanation(result),
    ];
  }
  if (!result.entries) return ["good", "Nothing to fill", "Every entry is typed in full."];
  if (!isImproving) {
    const detail = `${plural(result.entries, "entry", "entries")} added. Improve looks for a higher score.`;
    return ["good", `Filled: ${standing(result)}`, detail];
  }
  if (result.optimal)
    return ["good", `Best possible: ${standing(result)}`, "It is proved that no fill scores more."];
  const bound = typeof result.bound === "number" ? `; none beats ${figure(result.bound)}` : "";
  const headline = `${isBetter ? "Best found" : "Not bettered"}: ${standing(result)}`;
  return ["good", headline, `A better fill may exist${bound}.`];
}

export function stopped(last) {
  if (last?.fill)
    return [
      "open",
      `Stopped: ${standing(last)}`,
      "The best fill so far is kept. A better one may exist.",
    ];
  if (last?.reason) return outcome({ ...last, status: "impossible" }, {});
  return ["open", "Stopped with no fill", "There may still be one."];
}
