package io.icebergexplorer.query.export;

import io.icebergexplorer.text.Sql;
import java.util.regex.Pattern;

/**
 * A spreadsheet would run text that starts like a formula, so in CSV such text gets a ' in front.
 */
public final class Formulas {
  // Java and DuckDB read these two alike.
  private static final Pattern START = Pattern.compile("^(\\s*[=+\\-@]|[\\t\\r])");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+(\\.\\d+)?([eE][-+]?\\d+)?|Infinity)");

  private Formulas() {}

  public static String defuse(String text) {
    return START.matcher(text).lookingAt() && !NUMBER.matcher(text).matches() ? "'" + text : text;
  }

  /** The same as SQL. Comparing with 'A' first spares most text the patterns. */
  static String defuseInSql(String text) {
    return "CASE WHEN %1$s < 'A' AND regexp_matches(%1$s, %2$s) AND NOT regexp_full_match(%1$s, %3$s) THEN chr(39) || %1$s ELSE %1$s END"
        .formatted(text, Sql.string(START.pattern()), Sql.string(NUMBER.pattern()));
  }
}
