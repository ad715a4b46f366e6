import { byId } from "./common/dom.js";
import { forwardDrops } from "./common/files.js";
import { startTabs } from "./common/tabs.js";
import { migrate } from "./migration/migrate.js";
import { startSolve } from "./solve/tab.js";

const unread = await migrate();
if (unread.length) {
  byId("migration-alert").hidden = false;
  byId("migration-alert").textContent =
    `Your grid is here, but the clues of ${unread.join(", ")} could not be read back. ` +
    "Reload to try again, or open the file.";
}
// The tabs read the storage as they load.
const [{ startDiagramless }, { startFill, fillTabPuzzle }] = await Promise.all([
  import("./diagramless/tab.js"),
  import("./fill/tab.js"),
]);
startTabs("tab", {
  diagramless: startDiagramless(),
  fill: await startFill(),
  solve: startSolve(fillTabPuzzle),
});
forwardDrops();
