// Chart.js draws no intervals, so this plugin does: a band along a line, and else whiskers.

const CAP = 4;

/**
 * @typedef {object} Extent a point's mark and its intervals, in pixels
 * @property {number} place along the x axis
 * @property {number} value along the y axis
 * @property {[number, number] | undefined} values
 * @property {[number, number] | undefined} places
 */

/**
 * @param {QueryChart} chart
 * @param {import("chart.js").Chart} drawn
 * @param {number} index of the series
 * @returns {Extent[]}
 */
function extentsOf(chart, drawn, index) {
  const { data, iScale, vScale } = drawn.getDatasetMeta(index);
  /**
   * @param {ChartInterval | undefined} interval
   * @param {import("chart.js").Scale | undefined} scale
   * @returns {[number, number] | undefined}
   */
  const pixels = (interval, scale) =>
    interval &&
    scale && [
      scale.getPixelForValue(interval.low ?? scale.min),
      scale.getPixelForValue(interval.high ?? scale.max),
    ];
  return (chart.series[index]?.points ?? []).flatMap((point, position) => {
    const mark = data[position];
    if (!mark || point.y === undefined) return [];
    const [place, value] = chart.horizontal ? [mark.y, mark.x] : [mark.x, mark.y];
    const values = pixels(point.interval, vScale);
    return [{ place, value, values, places: pixels(point.across, iScale) }];
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Extent[]} extents
 */
function drawBand(pen, extents) {
  pen.beginPath();
  for (const { place, value, values } of extents) pen.lineTo(place, values?.[0] ?? value);
  for (const { place, value, values } of extents.toReversed()) {
    pen.lineTo(place, values?.[1] ?? value);
  }
  pen.globalAlpha = 0.22;
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} at
 * @param {[number, number]} ends
 * @param {boolean} level whether it runs from left to right
 */
function drawWhisker(pen, at, [low, high], level) {
  /** @type {(one: number, other: number) => [number, number]} */
  const point = (one, other) => (level ? [other, one] : [one, other]);
  pen.beginPath();
  pen.moveTo(...point(at, low));
  pen.lineTo(...point(at, high));
  for (const end of [low, high]) {
    pen.moveTo(...point(at - CAP, end));
    pen.lineTo(...point(at + CAP, end));
  }
  pen.stroke();
}

/**
 * @param {QueryChart} chart
 * @param {string} ink the colour of whiskers on bars
 * @returns {import("chart.js").Plugin}
 */
export function intervalsPlugin(chart, ink) {
  return {
    id: "intervals",
    afterDatasetDraw(drawn, { index }) {
      const series = chart.series[index];
      if (!series?.points.some((point) => point.interval || point.across)) return;
      const extents = extentsOf(chart, drawn, index);
      const pen = drawn.ctx;
      pen.save();
      pen.fillStyle = series.color;
      pen.strokeStyle = chart.kind === "bar" ? ink : series.color;
      pen.lineWidth = 1.3;
      if ((chart.kind === "line" || chart.kind === "area") && extents.length > 1) {
        drawBand(pen, extents);
      } else {
        for (const { place, value, values, places } of extents) {
          if (values) drawWhisker(pen, place, values, chart.horizontal);
          if (places) drawWhisker(pen, value, places, true);
        }
      }
      pen.restore();
    },
  };
}
