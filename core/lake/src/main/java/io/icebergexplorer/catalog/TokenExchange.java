package io.icebergexplorer.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.icebergexplorer.call.AccessToken;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.config.Auth;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.NetworkFaults;
import io.icebergexplorer.error.Secrets;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;

/** Trades a person's sign-in token for one that is meant for the catalog, as in RFC 8693. */
final class TokenExchange {
  private static final String ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";

  private final CatalogConfig.Rest config;
  private final Auth.TokenExchange auth;

  TokenExchange(CatalogConfig.Rest config, Auth.TokenExchange auth) {
    this.config = config;
    this.auth = auth;
  }

  /** The properties of a session in the caller's name. */
  Map<String, String> sessionProperties(Caller caller) {
    AccessToken signIn =
        caller
            .accessToken()
            .orElseThrow(
                () ->
                    ErrorCode.UNAUTHORIZED.error(
                        "Catalog "
                            + config.alias()
                            + " is reached only as a person who has signed in. Connect over HTTP and sign in at the identity provider; a fixed token or a local client is not enough."));
    if (signIn.hasExpired()) {
      throw ErrorCode.UNAUTHORIZED.error("Your sign-in expired during this call. Call again.");
    }
    Map<String, String> properties = RestProperties.of(config);
    properties.putAll(RestProperties.signIn(new Auth.Bearer(exchange(signIn, properties))));
    return properties;
  }

  private String exchange(AccessToken signIn, Map<String, String> catalog) {
    Secrets.rememberVended(Map.of("token", signIn.value()));
    Map<String, String> form =
        new HashMap<>(
            Map.of(
                "grant_type",
                "urn:ietf:params:oauth:grant-type:token-exchange",
                "subject_token",
                signIn.value(),
                "subject_token_type",
                ACCESS_TOKEN,
                "requested_token_type",
                ACCESS_TOKEN));
    auth.audience().ifPresent(audience -> form.put("audience", audience));
    auth.scope().ifPresent(scope -> form.put("scope", scope));
    // RFC 6749 has both parts form-encoded before they are joined.
    Map<String, String> headers =
        OAuth2Util.basicAuthHeaders(
            URLEncoder.encode(auth.clientId(), UTF_8)
                + ":"
                + URLEncoder.encode(auth.clientSecret(), UTF_8));
    String token;
    try (HTTPClient client =
        HTTPClient.builder(connectionSettings(catalog))
            .uri(auth.serverUri())
            .withAuthSession(AuthSession.EMPTY)
            .build()) {
      token =
          client
              .postForm(
                  auth.serverUri().toString(),
                  form,
                  OAuthTokenResponse.class,
                  headers,
                  Refusal.HANDLER)
              .token();
    } catch (IOException | RuntimeException e) {
      throw explain(e);
    }
    if (token.equals(signIn.value())) {
      throw ErrorCode.INVALID_CONFIG.error(
          provider()
              + " gave back the token that it was sent, which is never passed to a catalog. The server's owner must set oauth2_audience to the catalog's.");
    }
    return token;
  }

  /** The catalog's timeouts and trust, and the proxy that is right for this other address. */
  private Map<String, String> connectionSettings(Map<String, String> catalog) {
    Map<String, String> settings =
        new HashMap<>(
            Maps.filterKeys(
                catalog,
                key -> key.startsWith("rest.client.") && !key.startsWith("rest.client.proxy.")));
    auth.proxy().ifPresent(proxy -> settings.putAll(proxy.restProperties()));
    return settings;
  }

  private ExplorerException explain(Exception failure) {
    int status = Refusal.statusOf(failure);
    if (status == 0 || status == 429 || status >= 500) {
      String cause = NetworkFaults.tlsAdvice(failure).orElseGet(() -> NetworkFaults.cause(failure));
      return ErrorCode.UNAVAILABLE.error(
          "%s gave no token (%s), and catalog %s is reached only in your name. Try again later."
              .formatted(provider(), cause, config.alias()),
          failure);
    }
    return ErrorCode.UNAUTHORIZED.error(
        "%s refused you a token for catalog %s (%s: %s). Sign in again. If that does not help, your access has ended, or the server's owner must check oauth2_client_id, oauth2_client_secret, oauth2_audience and oauth2_scope."
            .formatted(provider(), config.alias(), status, ExplorerException.rootMessage(failure)),
        failure);
  }

  private String provider() {
    return "The identity provider at " + auth.serverUri();
  }
}
