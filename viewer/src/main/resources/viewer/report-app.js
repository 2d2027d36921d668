import { byId, note } from "./dom.js";
import { connectToHost } from "./host.js";
import { setTheme, showReport } from "./main.js";

byId("report").replaceChildren(note("Collecting the table's metadata…"));
connectToHost({
  show: ({ artifact, plan }) => showReport(artifact, plan),
  setTheme,
  showInstead: (text) => byId("report").replaceChildren(note(text)),
});
