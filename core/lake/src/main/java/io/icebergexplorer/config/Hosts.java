package io.icebergexplorer.config;

import java.net.URI;
import java.util.Locale;
import java.util.Objects;

/** Host names, as text: nothing here looks one up. */
public final class Hosts {
  private Hosts() {}

  /** In lower case. {@link URI#getHost} has none for a name with an underscore, as Docker gives. */
  public static String of(URI uri) {
    return Objects.toString(uri.getRawAuthority(), "")
        .replaceFirst(".*@", "")
        .replaceFirst(":\\d*$", "")
        .toLowerCase(Locale.ROOT);
  }

  public static boolean isLoopback(URI uri) {
    return of(uri).matches("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
  }

  /**
   * Whether what is sent there is kept from the network: by TLS, or by never leaving the machine.
   */
  public static boolean isPrivateChannel(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme()) || isLoopback(uri);
  }
}
