package io.icebergexplorer.chart;

import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Words;
import java.util.Map;

/** Turns the names of columns into a chart's words. */
final class Labels {
  private static final int LONGEST = 80;

  /** The last word of a column's name, where that is a unit. */
  private static final Map<String, String> UNITS =
      Map.ofEntries(
          Map.entry("pct", "%"),
          Map.entry("percent", "%"),
          Map.entry("usd", "USD"),
          Map.entry("eur", "EUR"),
          Map.entry("gbp", "GBP"),
          Map.entry("ms", "ms"),
          Map.entry("seconds", "seconds"),
          Map.entry("minutes", "minutes"),
          Map.entry("hours", "hours"),
          Map.entry("days", "days"),
          Map.entry("km", "km"),
          Map.entry("miles", "miles"),
          Map.entry("kg", "kg"));

  private Labels() {}

  /**
   * {@code revenue_usd} becomes "revenue (USD)". A name that is no plain identifier stays as it is.
   */
  static String ofColumn(String name) {
    if (!name.matches("[a-z][a-z0-9]*(_[a-z0-9]+)*")) {
      return name.equals("count_star()") ? "rows" : safe(name);
    }
    int last = name.lastIndexOf('_');
    String unit = last < 0 ? null : UNITS.get(name.substring(last + 1));
    return safe(
        unit == null
            ? name.replace('_', ' ')
            : name.substring(0, last).replace('_', ' ') + " (" + unit + ")");
  }

  static boolean isBytes(String name) {
    return name.matches("(?i)(.*_)?bytes");
  }

  /** An expression keeps its case. */
  static String capitalized(String words) {
    return words.matches("[a-z]+,?( .*)?")
        ? Character.toUpperCase(words.charAt(0)) + words.substring(1)
        : words;
  }

  /** Text from a table or a caller, on one short line. */
  static String safe(String text) {
    return Words.shorten(Words.visibleOnOneLine(Secrets.maskOwn(text)), LONGEST);
  }
}
