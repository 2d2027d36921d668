package io.icebergexplorer.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Words;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The settings of a server that a team shares.
 *
 * @param callers each caller's name, by the SHA-256 digest of their token in hexadecimal
 * @param allowedHosts the names, besides loopback's, under which the server may be reached
 * @param allowedOrigins the web origins that may call it
 */
public record HttpConfig(
    Map<String, String> callers,
    Set<String> allowedHosts,
    Set<String> allowedOrigins,
    int runningCalls,
    int queuedCalls,
    Optional<OidcConfig> oidc) {
  /** What a token must look like, for messages. */
  public static final String TOKEN_RULE =
      "16 or more letters, digits or ._~+/=- (openssl rand -hex 24 makes one)";

  private static final String DIGEST_PREFIX = "sha256:";

  /** The name under which the user of this machine spends, which no token may take. */
  public static final String LOCAL_CALLER = "local";

  /** The caller whose token comes from the environment. */
  public static final String OWNER = "owner";

  private static final Pattern TOKEN = Pattern.compile("[\\w.~+/=-]{16,1000}");

  static HttpConfig read(ConfigObject http) {
    return new HttpConfig(
        callers(http.object("tokens")),
        names(
            http,
            "allowed_hosts",
            "[\\w.-]+|\\[[0-9a-f:.]+]",
            "a host name without a port, such as mcp.example.com"),
        names(
            http,
            "allowed_origins",
            "[a-z][a-z0-9+.-]*://[^/\\s*]+",
            "an origin without a path, such as https://chat.example.com"),
        http.count("running_calls", 8, 1),
        http.count("queued_calls", 64, 1),
        http.has("oidc") ? Optional.of(OidcConfig.read(http.object("oidc"))) : Optional.empty());
  }

  public static boolean isUsableToken(String token) {
    return TOKEN.matcher(token).matches();
  }

  /** Digests are compared, so the time that this takes tells nothing about a token. */
  public Optional<String> callerOf(String token) {
    return Optional.ofNullable(callers.get(digest(token)));
  }

  public HttpConfig withCaller(String name, String token) {
    Secrets.remember(token);
    Map<String, String> more = new HashMap<>(callers);
    more.putIfAbsent(digest(token), name);
    return new HttpConfig(
        Map.copyOf(more), allowedHosts, allowedOrigins, runningCalls, queuedCalls, oidc);
  }

  private static Map<String, String> callers(ConfigObject tokens) {
    Map<String, String> callers = new HashMap<>();
    for (String name : tokens.keys()) {
      if (!CallerNames.isPlain(name) || name.equals(LOCAL_CALLER)) {
        tokens.problem(
            name,
            "cannot name a caller: use up to 64 lower-case letters, digits or _.@- and not \"local\"");
      }
      String token = tokens.secret(name, "the caller's bearer token");
      if (token.matches(DIGEST_PREFIX + "\\p{XDigit}{64}") || isUsableToken(token)) {
        String digest =
            isUsableToken(token)
                ? digest(token)
                : token.substring(DIGEST_PREFIX.length()).toLowerCase(Locale.ROOT);
        String other = callers.put(digest, name);
        if (other != null) {
          tokens.problem(name, "has the same token as " + other + ": give each caller their own");
        }
      } else if (!token.isEmpty()) {
        tokens.problem(name, "must be " + TOKEN_RULE + ", or sha256: and such a token's digest");
      }
    }
    return Map.copyOf(callers);
  }

  private static Set<String> names(ConfigObject http, String key, String pattern, String expected) {
    Set<String> names = new HashSet<>();
    for (String text : http.texts(key)) {
      String name = text.toLowerCase(Locale.ROOT);
      if (!name.matches(pattern)) {
        http.problem(
            key, "holds \"" + Words.shorten(text, 60) + "\", but each entry must be " + expected);
      }
      names.add(name);
    }
    return Set.copyOf(names);
  }

  static String digest(String token) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
