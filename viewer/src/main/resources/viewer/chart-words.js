const FULL = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15, useGrouping: "min2" });
const FINE = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 6, useGrouping: "min2" });

/** How many characters of `2025-01-31 09:30:00` each grain of time uses. */
const TIME_LENGTHS = { year: 4, month: 7, day: 10, hour: 16, minute: 16, second: 19 };

/**
 * @param {ChartScale} scale
 * @param {number} place
 */
export function placeInWords(scale, place) {
  if (scale.type === "categories") return scale.names[place] ?? "";
  if (scale.type === "times") {
    // Swedish dates are written as ISO 8601 has them.
    const text = new Date(place).toLocaleString("sv", { timeZone: scale.zone });
    return text.slice(0, TIME_LENGTHS[scale.grain]);
  }
  return Math.abs(place) < 10_000 ? FINE.format(place) : FULL.format(Number(place.toFixed(2)));
}

/**
 * A point's place, or for a histogram its bin.
 * @param {QueryChart} chart
 * @param {ChartPoint} point
 */
export function xInWords({ kind, slot, x: { scale } }, { x, across }) {
  const oneNumber = scale.type === "numbers" && scale.whole && slot === 1;
  return kind === "histogram" && !oneNumber
    ? `${placeInWords(scale, x - slot / 2)} to under ${placeInWords(scale, x + slot / 2)}`
    : withInterval(scale, x, across);
}

/**
 * @param {QueryChart} chart
 * @param {ChartPoint} point
 */
export function yInWords({ y: { scale } }, { y, interval }) {
  return y === undefined ? "none" : withInterval(scale, y, interval);
}

/**
 * @param {ChartScale} scale
 * @param {number} value
 * @param {ChartInterval | undefined} interval
 */
function withInterval(scale, value, interval) {
  /** @param {number | undefined} place */
  const end = (place) => (place === undefined ? "open" : placeInWords(scale, place));
  return end(value) + (interval ? ` (${end(interval.low)} to ${end(interval.high)})` : "");
}
