package io.icebergexplorer.query.export;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.error.Secrets;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the server's own secrets in a large text, in one pass however many there are. The search is
 * not DuckDB's, since its workers must not be told a secret that the rows do not hold.
 */
final class SecretFinder {
  /** Secrets are looked up by their first characters, of which the shortest has this many. */
  private static final int START = Secrets.SHORTEST;

  private static final int SLOT_BITS = 22;
  private static final int BLOCK = 1 << 20;

  private record Spelling(String text, String secret) {}

  private final SetMultimap<Long, Spelling> byStart = HashMultimap.create();
  private final BitSet usedSlots = new BitSet();
  private final Set<String> found = new HashSet<>();

  SecretFinder(Collection<String> secrets) {
    for (String secret : secrets) {
      // As it is, in a quoted CSV field, in JSON, and in JSON inside such a field.
      Stream.of(secret, inJson(secret))
          .flatMap(text -> Stream.of(text, text.replace("\"", "\"\"")))
          .forEach(
              text -> {
                long start =
                    text.chars().limit(START).asLongStream().reduce(0, SecretFinder::shift);
                byStart.put(start, new Spelling(text, secret));
                usedSlots.set(slot(start));
              });
    }
  }

  static String inJson(String text) {
    return new String(JsonStringEncoder.getInstance().quoteAsString(text));
  }

  void search(String text) {
    long window = 0;
    for (int i = 0; i < text.length(); i++) {
      window = shift(window, text.charAt(i));
      if (usedSlots.get(slot(window))) {
        for (Spelling spelling : byStart.get(window)) {
          if (text.startsWith(spelling.text(), i + 1 - START)) {
            found.add(spelling.secret());
          }
        }
      }
    }
  }

  void search(Path file, Cancellation cancellation) throws IOException {
    int overlap =
        byStart.values().stream().mapToInt(spelling -> spelling.text().length()).max().orElse(0);
    char[] block = new char[BLOCK];
    try (Reader content = Files.newBufferedReader(file)) {
      String text = "";
      for (int length = content.read(block); length >= 0; length = content.read(block)) {
        cancellation.check();
        text = text.substring(Math.max(0, text.length() - overlap)) + new String(block, 0, length);
        search(text);
      }
    }
  }

  /** The longest first, since one may hold another. */
  List<String> found() {
    return found.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList();
  }

  /** The low bytes of the last {@link #START} characters. */
  private static long shift(long window, long character) {
    return ((window << Byte.SIZE) | (character & 0xFF)) & ((1L << (START * Byte.SIZE)) - 1);
  }

  private static int slot(long window) {
    return (int) ((window * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
  }
}
