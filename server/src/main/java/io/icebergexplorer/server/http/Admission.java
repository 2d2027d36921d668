package io.icebergexplorer.server.http;

import io.icebergexplorer.config.HttpConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.server.mcp.Identity;
import io.icebergexplorer.text.Words;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/** Decides who a request is from, and whether it may come in. */
record Admission(HttpConfig config, Optional<ResourceServer> oauth) {
  static final String CHALLENGE = "Bearer realm=\"iceberg-explorer\"";

  private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

  Admission(HttpConfig config) {
    this(config, config.oidc().map(oidc -> new ResourceServer(oidc, config.callers().values())));
  }

  Identity admit(Exchange exchange) throws Refusal {
    checkAddresses(exchange);
    return caller(exchange);
  }

  /** Says where to sign in for a path, to anyone. */
  void describe(Exchange exchange, String path) throws Refusal {
    checkAddresses(exchange);
    exchange.method("GET", "HEAD");
    ResourceServer server =
        oauth.orElseThrow(
            () ->
                new Refusal(
                    HttpStatus.NOT_FOUND_404,
                    ErrorCode.NOT_FOUND,
                    "This server has no sign-in. Ask its owner for a token."));
    exchange.reply(HttpStatus.OK_200, server.metadata(exchange, path));
  }

  /** Host and Origin are checked so that a web page cannot reach the server by rebinding a name. */
  private void checkAddresses(Exchange exchange) throws Refusal {
    String host = Request.getServerName(exchange.request()).toLowerCase(Locale.ROOT);
    if (!LOOPBACK.contains(host) && !config.allowedHosts().contains(host)) {
      throw new Refusal(
          HttpStatus.MISDIRECTED_REQUEST_421,
          ErrorCode.FORBIDDEN,
          "The server does not answer as "
              + Words.shorten(host, 100)
              + ". Its owner can add that name to http.allowed_hosts.");
    }
    Optional<String> foreign =
        exchange
            .header("Origin")
            .filter(origin -> !isAllowed(origin.toLowerCase(Locale.ROOT), exchange));
    if (foreign.isPresent()) {
      throw new Refusal(
          HttpStatus.FORBIDDEN_403,
          ErrorCode.FORBIDDEN,
          "Pages from "
              + Words.shorten(foreign.get(), 100)
              + " may not call the server. Its owner can add that origin to http.allowed_origins.");
    }
  }

  private boolean isAllowed(String origin, Exchange exchange) {
    return config.allowedOrigins().contains(origin)
        || origin
            .replaceFirst("^https?://", "")
            .equalsIgnoreCase(exchange.header("Host").orElse("*"));
  }

  private Identity caller(Exchange exchange) throws Refusal {
    Optional<String> token =
        exchange
            .header("Authorization")
            .map(BEARER::matcher)
            .filter(Matcher::matches)
            .map(bearer -> bearer.group(1));
    Optional<String> caller = token.flatMap(config::callerOf);
    if (caller.isPresent()) {
      return new Identity(caller.get(), true);
    }
    if (oauth.isPresent()) {
      return oauth.get().signIn(exchange, token);
    }
    exchange
        .response()
        .getHeaders()
        .put(
            HttpHeader.WWW_AUTHENTICATE,
            CHALLENGE + (token.isPresent() ? ", error=\"invalid_token\"" : ""));
    throw new Refusal(
        HttpStatus.UNAUTHORIZED_401,
        ErrorCode.UNAUTHORIZED,
        token.isPresent()
            ? "The server does not know this token. Ask its owner for yours."
            : "Send the header \"Authorization: Bearer\" with the token that the server's owner gave you.");
  }
}
