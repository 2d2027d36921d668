import { intervalsPlugin } from "./chart-intervals.js";
import { xInWords, yInWords } from "./chart-words.js";
import { byId, el, note } from "./dom.js";
import { count } from "./format.js";

const MOST_DOTTED = 40;
const MOST_LISTED = 1000;

/** @type {{chart: QueryChart, canvas: HTMLCanvasElement} | undefined} */
let shown;

/** @param {string} name */
function inkOf(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * The server chose the range and the ticks, so that this page agrees with its picture.
 * @param {ChartAxis} axis
 * @param {{grid: boolean, stacked: boolean, reverse: boolean}} look
 */
function scaleOf({ label, min, max, ticks }, { grid, stacked, reverse }) {
  const labels = new Map(ticks.map((tick) => [tick.value, tick.label.split("\n")]));
  return {
    type: "linear",
    min,
    max,
    offset: false,
    stacked,
    reverse,
    title: { display: label !== "", text: label, color: inkOf("text") },
    border: { display: !grid, color: inkOf("edge") },
    grid: { display: grid, offset: false, color: inkOf("line") },
    /** @param {import("chart.js").Scale} scale */
    afterBuildTicks(scale) {
      scale.ticks = ticks.map(({ value }) => ({ value }));
    },
    ticks: {
      color: inkOf("quiet"),
      autoSkip: !reverse,
      maxRotation: 0,
      /** @param {number} value */
      callback: (value) => labels.get(value),
    },
  };
}

/**
 * @param {QueryChart} chart
 * @param {ChartSeries} series
 * @param {number} index
 */
function datasetOf({ kind, stacked, horizontal, series: all }, { name, color, points }, index) {
  const total = all.reduce((sum, each) => sum + each.points.length, 0);
  const data = points.map(({ x, y = null }) => (horizontal ? { x: y, y: x } : { x, y }));
  const common = { label: name, data, borderColor: color, backgroundColor: color };
  if (kind === "bar" || kind === "histogram") {
    return { ...common, categoryPercentage: kind === "bar" ? 0.8 : 0.96, barPercentage: 0.98 };
  }
  if (kind === "scatter") {
    const [pointRadius, opacity] =
      total > 5000 ? [1.5, "4d"] : total > 300 ? [2.3, "80"] : [4, "d9"];
    return { ...common, pointRadius, borderWidth: 0, backgroundColor: color + opacity };
  }
  /** @param {number} position */
  const isAlone = (position) => [-1, 1].every((step) => points[position + step]?.y === undefined);
  const dotted = points.length <= MOST_DOTTED && !stacked;
  return {
    ...common,
    borderWidth: points.length > 1000 || stacked ? 1 : 2,
    pointRadius: points.map((_, position) => (dotted || isAlone(position) ? 2.5 : 0)),
    pointBackgroundColor: color,
    backgroundColor: kind === "area" ? color + (stacked ? "d9" : "29") : color,
    fill: kind === "area" && (stacked && index > 0 ? "stack" : "origin"),
  };
}

/** @param {QueryChart} chart */
function configurationOf(chart) {
  const { kind, stacked, horizontal, series } = chart;
  const places = scaleOf(chart.x, { grid: kind === "scatter", stacked, reverse: horizontal });
  const values = scaleOf(chart.y, { grid: true, stacked, reverse: false });
  /** @typedef {{datasetIndex: number, dataIndex: number}} Item */
  /** @param {Item} item */
  const pointOf = (item) => series[item.datasetIndex]?.points[item.dataIndex] ?? { x: 0 };
  return {
    type: { line: "line", area: "line", bar: "bar", histogram: "bar", scatter: "scatter" }[kind],
    data: { datasets: series.map((each, index) => datasetOf(chart, each, index)) },
    plugins: [intervalsPlugin(chart, inkOf("text"))],
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: horizontal ? "y" : "x",
      interaction: {
        mode: "nearest",
        axis: kind === "scatter" ? "xy" : horizontal ? "y" : "x",
        intersect: false,
      },
      scales: horizontal ? { x: values, y: places } : { x: places, y: values },
      plugins: {
        legend: {
          display: series.length > 1,
          align: "start",
          labels: { boxWidth: 10, boxHeight: 10, color: inkOf("text") },
        },
        tooltip: {
          callbacks: {
            /** @param {[Item]} items */
            title: ([item]) => xInWords(chart, pointOf(item)),
            /** @param {Item} item */
            label: (item) =>
              `${series[item.datasetIndex]?.name}: ${yInWords(chart, pointOf(item))}`,
          },
        },
      },
    },
  };
}

/**
 * The figures, for those who cannot see the chart and those who want them exact.
 * @param {QueryChart} chart
 */
function figuresOf(chart) {
  const several = chart.series.length > 1;
  const points = chart.series.flatMap(({ name, points }) =>
    points.map((point) => ({ name, point })),
  );
  /** @type {(tag: "th" | "td", cells: [string, string, string]) => HTMLElement} */
  const row = (tag, [name, ...others]) =>
    el("tr", {}, ...(several ? [name, ...others] : others).map((text) => el(tag, {}, text)));
  const rows = points
    .slice(0, MOST_LISTED)
    .map(({ name, point }) => row("td", [name, xInWords(chart, point), yInWords(chart, point)]));
  const extent = rows.length < points.length ? "The first " : "";
  return el(
    "details",
    {},
    el("summary", { class: "quiet" }, `${extent}${count(rows.length, "value")} as a table`),
    el("table", {}, row("th", ["Series", chart.x.label, chart.y.label || "Value"]), ...rows),
  );
}

function drawChart() {
  if (!shown) return;
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.getChart(shown.canvas)?.destroy();
  // The type of a configuration goes with the kind of chart, which is known only now.
  const configuration = /** @type {unknown} */ (configurationOf(shown.chart));
  new Chart(shown.canvas, /** @type {import("chart.js").ChartConfiguration} */ (configuration));
}

/** @param {QueryChart} chart */
export function showChart(chart) {
  const canvas = el("canvas", { role: "img", "aria-label": chart.title });
  const frame = el("div", { class: "plot" }, canvas);
  if (chart.horizontal) {
    const rowHeight = Math.max(24, chart.stacked ? 0 : 12 * chart.series.length);
    frame.style.height = `${100 + rowHeight * chart.x.ticks.length}px`;
  }
  document.title = chart.title;
  const heading = el("h1", {}, chart.title);
  byId("chart").replaceChildren(heading, note(chart.notes.join(" ")), frame, figuresOf(chart));
  shown = { chart, canvas };
  drawChart();
}

/** @param {boolean} dark */
export function setChartTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  drawChart();
}
