package io.icebergexplorer.error;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Remembers every secret that the process has seen, and takes them out of text that leaves it. */
public final class Secrets {
  public static final String MASK = "[redacted]";

  /** Shorter values would mask ordinary words. */
  public static final int SHORTEST = 6;

  private static final int MOST_RENEWED = 4096;
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)secret|password|passwd|credential$|credentials-json|token$|sas-token|authorization|api[-_.]?key|access[-_.]?key|account[-_.]key|private[-_.]?key|sse\\.key|cryption-key$|connection-string");
  private static final Pattern SECRET_TEXT =
      Pattern.compile(
          "(?i)(\\bBearer (?=[^\\s]*[0-9])|[?&](?:sig|X-Amz-Signature|X-Amz-Credential|X-Amz-Security-Token)=)[\\w.~+/%=-]{8,}");
  private static final Pattern URL_PASSWORD = Pattern.compile("(://[^/:@\\s]+:)[^/@\\s]+(?=@)");

  /** Masking a password such as "iceberg" inside these would break them, and give it away too. */
  private static final Pattern OWN_NAMES =
      Pattern.compile("iceberg-explorer|iceberg://|iceberg_catalog");

  private static final Set<String> CONFIGURED = ConcurrentHashMap.newKeySet();
  private static final Cache<String, Boolean> RENEWED =
      Caffeine.newBuilder().maximumSize(MOST_RENEWED).build();

  private Secrets() {}

  /** Remembers a secret from the config for the life of the process. */
  public static void remember(String secret) {
    if (secret.length() >= SHORTEST) {
      CONFIGURED.add(secret);
    }
  }

  /** Remembers the secrets among properties that a catalog hands out and replaces over time. */
  public static void rememberVended(Map<String, String> properties) {
    properties.forEach(
        (key, value) -> {
          if (isSecretKey(key) && value != null && value.length() >= SHORTEST) {
            RENEWED.put(value, true);
          }
        });
  }

  public static boolean isSecretKey(String key) {
    return SECRET_KEY.matcher(key).find();
  }

  /**
   * All that this process knows as a secret, for a search of more text than {@link #maskOwn} can
   * take.
   */
  public static List<String> own() {
    return Stream.concat(CONFIGURED.stream(), RENEWED.asMap().keySet().stream()).toList();
  }

  /** Masks only what this process knows as a secret. For data, in which a look-alike is a value. */
  public static String maskOwn(String text) {
    List<String> found =
        Stream.concat(CONFIGURED.stream(), RENEWED.asMap().keySet().stream())
            .filter(text::contains)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    String clean = text;
    for (String secret : found) {
      clean =
          Pattern.compile(secret, Pattern.LITERAL)
              .matcher(clean)
              .replaceAll(maskOutsideOwnNames(clean));
    }
    return clean;
  }

  /**
   * Also masks whatever looks like a token, a signature or a password. For messages and settings.
   */
  public static String redact(String text) {
    String clean = SECRET_TEXT.matcher(maskOwn(text)).replaceAll("$1" + MASK);
    return URL_PASSWORD.matcher(clean).replaceAll("$1" + MASK);
  }

  /** Sorted properties that are safe to show. */
  public static Map<String, String> redact(Map<String, String> properties) {
    Map<String, String> shown = new TreeMap<>();
    properties.forEach(
        (key, value) -> shown.put(key, isSecretKey(key) ? MASK : redact(String.valueOf(value))));
    return shown;
  }

  private static Function<MatchResult, String> maskOutsideOwnNames(String text) {
    RangeSet<Integer> names = TreeRangeSet.create();
    OWN_NAMES
        .matcher(text)
        .results()
        .forEach(name -> names.add(Range.closedOpen(name.start(), name.end())));
    return secret -> names.encloses(Range.closedOpen(secret.start(), secret.end())) ? "$0" : MASK;
  }
}
