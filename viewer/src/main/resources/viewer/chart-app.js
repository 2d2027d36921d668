import { setChartTheme, showChart } from "./chart-view.js";
import { byId, el, note } from "./dom.js";
import { connectToHost } from "./host.js";

byId("chart").replaceChildren(note("Running the query…"));
connectToHost({
  show: showChart,
  setTheme: setChartTheme,
  showInstead: (text, png) =>
    byId("chart").replaceChildren(
      png ? el("img", { src: `data:image/png;base64,${png}`, alt: text }) : note(text),
    ),
});
