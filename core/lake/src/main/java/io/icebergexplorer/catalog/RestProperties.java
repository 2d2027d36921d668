package io.icebergexplorer.catalog;

import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.icebergexplorer.config.Auth;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.storage.AwsIdentity;
import io.icebergexplorer.storage.StorageAccess;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.responses.ConfigResponse;

/** Turns a catalog's config into the properties that Iceberg's clients read. */
final class RestProperties {
  static final String DELEGATION = "X-Iceberg-Access-Delegation";

  private static final String SILENCE = "rest.client.socket-timeout-ms";
  private static final int SILENCE_MILLIS = 10_000;
  private static final List<String> AWS_KEYS =
      List.of("access-key-id", "secret-access-key", "session-token");

  /** What would load a class, read a local file or redirect the user's own sign-in. */
  private static final Pattern FOR_THE_USER_ALONE =
      Pattern.compile(
          ".*-impl|client\\.factory|client\\.credentials-provider.*|gcp\\.auth\\..*|adls\\.(authority-host|managed-identity)|(s3|client)\\.(profile-name|role-.*|assume-role\\..*)");

  private RestProperties() {}

  static Map<String, String> of(CatalogConfig.Rest config) {
    Map<String, String> properties = new HashMap<>();
    properties.put("uri", config.uri().toString());
    // Iceberg sets no timeouts, and by default retries for half a minute.
    properties.put("rest.client.connection-timeout-ms", "4000");
    properties.put(SILENCE, String.valueOf(SILENCE_MILLIS));
    properties.put("rest.client.max-retries", "2");
    // Many servers refuse token exchange, after which Iceberg keeps the stale token.
    properties.put("token-exchange-enabled", "false");
    properties.put("oauth2-server-uri", config.uri() + "/v1/oauth/tokens");
    config.warehouse().ifPresent(warehouse -> properties.put("warehouse", warehouse));
    properties.putAll(signIn(config.auth()));
    if (config.auth() instanceof Auth.SigV4) {
      properties.putAll(AwsIdentity.forCatalog(config.properties()));
    }
    properties.putAll(config.properties());
    return properties;
  }

  /** How long the server may stay silent. */
  static Duration silence(CatalogConfig.Rest config) {
    return Duration.ofMillis(
        Optional.ofNullable(config.properties().get(SILENCE))
            .map(Ints::tryParse)
            .filter(millis -> millis > 0)
            .orElse(SILENCE_MILLIS));
  }

  /** The server's defaults, under the config's properties, under the server's overrides. */
  static Map<String, String> merge(Map<String, String> own, ConfigResponse server) {
    Map<String, String> merged = new HashMap<>(admitted(server.defaults()));
    merged.putAll(own);
    merged.putAll(admitted(server.overrides()));
    return merged;
  }

  /** The header that asks for keys or for signing. */
  static Map<String, String> delegation(Map<String, String> catalog) {
    String wanted =
        catalog.entrySet().stream()
            .filter(property -> property.getKey().equalsIgnoreCase("header." + DELEGATION))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse("vended-credentials");
    return wanted.equalsIgnoreCase("none") ? Map.of() : Map.of(DELEGATION, wanted);
  }

  /** The header for a table that comes with a token of its own. */
  static Map<String, String> tableToken(TableReply table) {
    return Optional.ofNullable(table.config().get("token"))
        .map(token -> Map.of("Authorization", "Bearer " + token))
        .orElse(Map.of());
  }

  static List<StorageCredential> credentials(List<Credential> vended) {
    vended.forEach(credential -> Secrets.rememberVended(credential.config()));
    return vended.stream()
        .map(
            credential ->
                StorageCredential.create(credential.prefix(), admitted(credential.config())))
        .toList();
  }

  /** A table's storage properties. Vended keys win over the user's; the user's addresses win. */
  static Map<String, String> storage(
      CatalogConfig.Rest config, Map<String, String> catalog, Map<String, String> table) {
    Map<String, String> properties = new HashMap<>(catalog);
    if (config.isReachedAsCaller()) {
      // It is new in each call, and would keep storage clients from being used again.
      properties.remove("token");
    }
    if (!config.properties().containsKey(AwsIdentity.PROVIDER)) {
      // Storage has an identity of its own.
      properties.keySet().removeIf(key -> key.startsWith(AwsIdentity.PROVIDER));
    }
    if (!properties.containsKey("s3.access-key-id") && !properties.containsKey("s3.profile-name")) {
      AWS_KEYS.forEach(
          key ->
              Optional.ofNullable(catalog.get("rest." + key))
                  .ifPresent(value -> properties.put("s3." + key, value)));
    }
    StorageAccess.overlay(properties, admitted(table));
    Optional.ofNullable(properties.get("s3.region"))
        .or(config::likelyRegion)
        .ifPresent(region -> properties.putIfAbsent("client.region", region));
    return properties;
  }

  /** Whether a load brought keys to storage, or the config has some. */
  static boolean hasStorageKeys(CatalogConfig.Rest config, TableReply table) {
    return !table.credentials().isEmpty()
        || Stream.of(table.config(), config.properties())
            .flatMap(properties -> properties.keySet().stream())
            .anyMatch(key -> key.matches("(s3|gcs|adls)\\..*") && Secrets.isSecretKey(key));
  }

  /** What the user says of where storage is. A catalog in a container knows only its own view. */
  static Map<String, String> storageAddresses(CatalogConfig.Rest config) {
    Map<String, String> addresses =
        new HashMap<>(
            Maps.filterKeys(
                config.properties(),
                key ->
                    key.matches(
                        "s3\\.endpoint|s3\\.path-style-access|gcs\\.service\\.host|adls\\.connection-string.*")));
    config.storageRegion().ifPresent(region -> addresses.put("client.region", region));
    return addresses;
  }

  private static Map<String, String> admitted(Map<String, String> fromServer) {
    return Map.copyOf(
        Maps.filterEntries(
            fromServer,
            property ->
                property.getValue() != null
                    && !FOR_THE_USER_ALONE.matcher(property.getKey()).matches()));
  }

  static Map<String, String> signIn(Auth auth) {
    if (auth instanceof Auth.Bearer bearer) {
      // Or a token near its expiry would be sent to the token endpoint.
      return Map.of(
          "rest.auth.type", "oauth2", "token", bearer.token(), "token-refresh-enabled", "false");
    }
    if (auth instanceof Auth.OAuth2 oauth) {
      Map<String, String> properties =
          new HashMap<>(
              Map.of(
                  "rest.auth.type",
                  "oauth2",
                  "credential",
                  oauth.clientId().map(id -> id + ":").orElse("") + oauth.clientSecret()));
      oauth.serverUri().ifPresent(uri -> properties.put("oauth2-server-uri", uri.toString()));
      oauth.scope().ifPresent(scope -> properties.put("scope", scope));
      return properties;
    }
    if (auth instanceof Auth.Basic basic) {
      return Map.of(
          "rest.auth.type",
          "basic",
          "rest.auth.basic.username",
          basic.username(),
          "rest.auth.basic.password",
          basic.password());
    }
    if (auth instanceof Auth.SigV4 signed) {
      return Map.of(
          "rest.auth.type",
          "sigv4",
          "rest.signing-region",
          signed.region(),
          "rest.signing-name",
          signed.signingName());
    }
    return auth instanceof Auth.Google ? Map.of("rest.auth.type", "google") : Map.of();
  }
}
