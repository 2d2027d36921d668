package io.icebergexplorer.catalog;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.icebergexplorer.config.Auth;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.config.Hosts;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.NetworkFaults;
import io.icebergexplorer.storage.AwsIdentity;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says what a failed catalog request means, and what to change. */
final class RestErrors {
  private static final Pattern TOKEN_STATUS = Pattern.compile("\\(code: (\\d{3})");

  private final CatalogConfig.Rest config;
  private final String catalog;

  RestErrors(CatalogConfig.Rest config) {
    this.config = config;
    this.catalog = "Catalog " + config.alias() + " at " + config.uri();
  }

  ExplorerException explain(RuntimeException failure) {
    if (failure instanceof ExplorerException coded) {
      return coded;
    }
    if (failure instanceof SignInFailure) {
      return signIn(failure);
    }
    int status = Refusal.statusOf(failure);
    String answered =
        catalog + " answered " + status + " (" + ExplorerException.rootMessage(failure) + "). ";
    return switch (isNessieDenial(failure) ? 403 : status) {
      case 0 -> withoutAnswer(catalog, "catalog_uri", failure);
      case 400 ->
          ErrorCode.INVALID_CONFIG.error(
              answered + warehouseFix() + " Also check catalog_uri.", failure);
      case 404, 405 ->
          ErrorCode.INVALID_CONFIG.error(answered + uriFix() + " " + warehouseFix(), failure);
      case 401, 419 -> ErrorCode.UNAUTHORIZED.error(answered + signInFix(), failure);
      case 403 ->
          ErrorCode.FORBIDDEN.error(
              answered
                  + "Ask its administrator to grant read access."
                  + (config.auth() instanceof Auth.SigV4
                      ? " AWS also answers so to a bad signature. " + signInFix()
                      : "")
                  + proxyNote(),
              failure);
      case 407 -> proxyLogin(failure);
      default -> ErrorCode.UNAVAILABLE.error(answered + "Try again later." + proxyNote(), failure);
    };
  }

  ExplorerException tooSlow(Duration waited) {
    return ErrorCode.UNAVAILABLE.error(
        "%s gave no usable answer in %s s: it is silent, or asks for a long wait. Check catalog_uri and the network, or try again later.%s"
            .formatted(catalog, waited.toSeconds(), proxyNote()));
  }

  /** Nessie answers 500 to the load of a table that its rules deny. */
  private static boolean isNessieDenial(RuntimeException failure) {
    return Refusal.statusOf(failure) == 500
        && String.valueOf(failure.getMessage()).contains("' is not allowed for role '");
  }

  private ExplorerException signIn(RuntimeException failure) {
    if (NetworkFaults.has(failure, AwsIdentity.SignInFailed.class)) {
      return ErrorCode.UNAUTHORIZED.error(
          "The sign-in to catalog "
              + config.alias()
              + " failed: "
              + AwsIdentity.reason(failure)
              + ".",
          failure);
    }
    boolean oauth = config.auth() instanceof Auth.OAuth2;
    String server =
        oauth
            ? "The token endpoint "
                + RestProperties.of(config).get("oauth2-server-uri")
                + " of catalog "
                + config.alias()
            : "The sign-in to catalog " + config.alias();
    String address =
        config.auth() instanceof Auth.OAuth2 given && given.serverUri().isEmpty()
            ? "catalog_uri"
            : "oauth2_server_uri";
    if (oauth && NetworkFaults.has(failure, IOException.class)) {
      return withoutAnswer(server, address, failure);
    }
    // Iceberg's handler for token errors keeps the status only in its message.
    int status =
        TOKEN_STATUS
            .matcher(String.valueOf(failure.getMessage()))
            .results()
            .mapToInt(match -> Integer.parseInt(match.group(1)))
            .findFirst()
            .orElse(401);
    String cause = ExplorerException.rootMessage(failure);
    String failed = server + " failed (" + cause + "). ";
    if (status == 407) {
      return proxyLogin(failure);
    }
    if (status == 404 || status == 405 || status == 501) {
      return ErrorCode.INVALID_CONFIG.error(
          failed + "Set oauth2_server_uri to your identity provider's token endpoint. " + uriFix(),
          failure);
    }
    if (status == 429 || status >= 500) {
      return ErrorCode.UNAVAILABLE.error(failed + "Try again later.", failure);
    }
    return ErrorCode.UNAUTHORIZED.error(
        failed + (cause.contains("invalid_scope") ? "Check oauth2_scope." : signInFix()), failure);
  }

  private ExplorerException withoutAnswer(
      String server, String addressKey, RuntimeException failure) {
    Optional<String> tls = NetworkFaults.tlsAdvice(failure);
    if (tls.isPresent()) {
      return ErrorCode.INVALID_CONFIG.error(
          server + " cannot be used: " + tls.get() + ".", failure);
    }
    if (NetworkFaults.has(failure, JsonParseException.class)
        && !NetworkFaults.has(failure, JsonEOFException.class)) {
      return ErrorCode.UNAVAILABLE.error(
          "%s answered, but not in JSON. Check that %s names the REST API, not a web page or a login screen.%s"
              .formatted(server, addressKey, proxyNote()),
          failure);
    }
    if (NetworkFaults.has(failure, NumberFormatException.class)) {
      return ErrorCode.INVALID_CONFIG.error(
          server
              + " has a setting that is not a number ("
              + ExplorerException.rootMessage(failure)
              + "). Check the config's properties.",
          failure);
    }
    String viaProxy =
        proxyNote().isEmpty() && !Hosts.isLoopback(config.uri())
            ? " Behind a proxy, set HTTPS_PROXY."
            : proxyNote();
    return ErrorCode.UNAVAILABLE.error(
        "%s gave no usable answer: %s. Check %s and the network.%s"
            .formatted(server, NetworkFaults.cause(failure), addressKey, viaProxy),
        failure);
  }

  private ExplorerException proxyLogin(RuntimeException failure) {
    return ErrorCode.INVALID_CONFIG.error(
        "The proxy on the way to catalog "
            + config.alias()
            + " asks for a sign-in (407). Put a user name and password in HTTPS_PROXY, or in rest.client.proxy.username and rest.client.proxy.password.",
        failure);
  }

  private String proxyNote() {
    return Optional.ofNullable(config.properties().get("rest.client.proxy.hostname"))
        .map(
            host ->
                " Requests go through the proxy %s:%s; check it too, or list the host in NO_PROXY."
                    .formatted(host, config.properties().get("rest.client.proxy.port")))
        .orElse("");
  }

  private String uriFix() {
    return config.uri().toString().matches(".*/v1(/config)?")
        ? "Remove /v1 from the end of catalog_uri."
        : "Check the path of catalog_uri, which often ends in /api/catalog, /catalog or /iceberg.";
  }

  private String warehouseFix() {
    return config
        .warehouse()
        .map(name -> "Check that the warehouse " + name + " exists.")
        .orElse("Set warehouse if the catalog needs one.");
  }

  private String signInFix() {
    Auth auth = config.auth();
    if (auth instanceof Auth.OAuth2 oauth && oauth.clientId().isEmpty()) {
      return "Check that oauth2_client_secret is a current token, and that its user has the role in oauth2_scope.";
    }
    if (auth instanceof Auth.OAuth2) {
      return "Check oauth2_client_id, oauth2_client_secret, oauth2_scope and oauth2_server_uri.";
    }
    if (auth instanceof Auth.TokenExchange) {
      return "It does not accept the token that was issued in your name. The server's owner must check oauth2_audience and oauth2_scope.";
    }
    if (auth instanceof Auth.SigV4) {
      return "Check aws_region, sigv4_signing_name and your AWS keys (AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY).";
    }
    if (auth instanceof Auth.Google) {
      return "Run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS.";
    }
    if (auth instanceof Auth.Basic) {
      return "Check username and password.";
    }
    return auth instanceof Auth.Bearer
        ? "Put a current token in the config, and restart the server."
        : "Set auth_type and its credentials in the config.";
  }
}
