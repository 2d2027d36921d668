package io.icebergexplorer.config;

import java.util.Locale;
import java.util.regex.Pattern;

/** A caller's name is also a folder's, on file systems that may ignore case. */
public final class CallerNames {
  private static final Pattern PLAIN = Pattern.compile("[a-z0-9][a-z0-9_.@-]{0,63}");

  private CallerNames() {}

  /**
   * The caller whom an identity provider calls this. A name that is not plain gets a digest, which
   * keeps apart the people whose names differ only in what a folder's name cannot hold.
   */
  public static String of(String claimed) {
    if (isPlain(claimed)) {
      return claimed;
    }
    String readable = claimed.toLowerCase(Locale.ROOT).replaceAll("^[^a-z0-9]|[^a-z0-9_.@-]", "_");
    return readable.substring(0, Math.min(47, readable.length()))
        + "~"
        + HttpConfig.digest(claimed).substring(0, 16);
  }

  static boolean isPlain(String name) {
    return PLAIN.matcher(name).matches();
  }
}
