package io.icebergexplorer.tools.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** Turns names and sentences into the stems of their words, and tells how alike two stems are. */
final class SearchTerms {
  private static final Analyzer ENGLISH = new EnglishAnalyzer();
  private static final LevenshteinDistance ONE_EDIT = new LevenshteinDistance(1);

  /** Splits order_id, orderId, HTTPStatus and sales2025, but not CO2 or Q1. */
  private static final Pattern WORD_BREAK =
      Pattern.compile(
          "[_.:]|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})|(?<=\\p{L})(?=\\d\\d)|(?<=\\p{L}{3})(?=\\d)|(?<=\\d)(?=\\p{L})");

  private SearchTerms() {}

  static boolean mayBeMistyped(String wanted, String found) {
    return wanted.length() > 4
        && !Character.isDigit(wanted.charAt(0))
        && ONE_EDIT.apply(wanted, found) > 0;
  }

  static Set<String> of(String text) {
    Set<String> stems = new LinkedHashSet<>();
    try (TokenStream words =
        ENGLISH.tokenStream(
            "", StringUtils.stripAccents(WORD_BREAK.matcher(text).replaceAll(" ")))) {
      CharTermAttribute word = words.addAttribute(CharTermAttribute.class);
      words.reset();
      while (words.incrementToken()) {
        stems.add(word.toString());
      }
      words.end();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return stems;
  }

  /**
   * From 1 for the same stem to 0.
   *
   * @param inName names shorten words and run them together, as in dep_delay and zipcodes
   */
  static double likeness(String wanted, String found, boolean inName) {
    if (found.equals(wanted)) {
      return 1;
    } else if (Character.isDigit(wanted.charAt(0)) || wanted.length() < 3 || found.length() < 3) {
      return 0;
    } else if (found.startsWith(wanted) && (inName || wanted.length() > 3)) {
      return 0.5;
    } else if (inName
        && (wanted.startsWith(found) || (wanted.length() > 3 && found.endsWith(wanted)))) {
      return 0.35;
    }
    return 0;
  }
}
