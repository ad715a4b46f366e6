import { startDiagramless } from "./diagramless.js";
import { startFill } from "./fill.js";
import { startTabs } from "./tabs.js";

startTabs({ diagramless: startDiagramless(), fill: await startFill() });
