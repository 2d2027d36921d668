package io.icebergexplorer.query.report;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.text.Sql;
import java.text.Normalizer;
import java.util.Locale;

/**
 * Text to look for among a column's values, whatever its case, accents, punctuation and small
 * slips.
 */
public record Spelling(String text) {
  /** "Canadian geese" still finds "Canada goose", and unrelated names score about 0.6. */
  public static final double LEAST_LIKENESS = 0.8;

  /** A value that is this much less alike than the best one is noise. */
  public static final double MOST_BEHIND = 0.08;

  private static final int LONGEST = 200;

  public Spelling {
    if (text.length() > LONGEST || !text.matches("(?s).*[\\p{L}\\p{N}].*")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "matching takes up to "
              + LONGEST
              + " characters, with a letter or digit among them. For a pattern, use filter with LIKE.");
    }
  }

  /**
   * SQL for how like the text a value is: 3 if the same, 2 if it holds the text, 1.5 if it does but
   * for spaces, and else up to 1.
   */
  public String likeness(String value) {
    return """
        CASE WHEN replace(%1$s, ' ', '') = replace(%2$s, ' ', '') THEN 3 WHEN contains(%1$s, %2$s) THEN 2
        WHEN contains(replace(%1$s, ' ', ''), replace(%2$s, ' ', '')) THEN 1.5
        ELSE greatest(jaro_winkler_similarity(left(%1$s, 400), %2$s), list_avg(list_transform(string_split(%2$s, ' '), lambda wanted:
          list_max(list_transform(string_split(left(%1$s, 400), ' '), lambda word: jaro_winkler_similarity(word, wanted)))))) END"""
        .formatted(plain("CAST(" + value + " AS VARCHAR)"), plain(Sql.string(text)));
  }

  /** Whether a value holds the text, and is not merely like it. */
  public boolean isIn(String value) {
    return letters(value).contains(letters(text));
  }

  private static String letters(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFD)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^\\p{L}\\p{N}]", "");
  }

  private static String plain(String sql) {
    return "trim(regexp_replace(lower(strip_accents(" + sql + ")), '[^\\pL\\pN]+', ' ', 'g'))";
  }
}
