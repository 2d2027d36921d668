import { setChartTheme, showChart } from "./chart-view.js";
import { byId } from "./dom.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
setChartTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setChartTheme(prefersDark.matches));
showChart(JSON.parse(byId("contents").textContent));
