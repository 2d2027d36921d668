package io.icebergexplorer.config;

import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Words;
import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the address and the sign-in of a REST catalog. */
final class RestConfigReader {
  private enum AuthType {
    OAUTH2,
    TOKEN_EXCHANGE,
    BEARER,
    SIGV4,
    BASIC,
    GOOGLE,
    NONE
  }

  private enum EndpointType {
    GLUE("glue"),
    S3_TABLES("s3tables");

    private final String service;

    EndpointType(String service) {
      this.service = service;
    }
  }

  private static final URI NOWHERE = URI.create("");

  private static final Pattern SHARED_SIGN_IN =
      Pattern.compile(
          "(?i)token|credential|rest\\.auth\\..*|rest\\.sigv4-enabled|header\\.authorization");

  private final ConfigObject json;

  RestConfigReader(ConfigObject json) {
    this.json = json;
  }

  CatalogConfig.Rest read(
      String alias, Optional<String> storageRegion, Map<String, String> properties) {
    Optional<URI> given = json.url("catalog_uri");
    Optional<String> warehouse = json.text("warehouse");
    Optional<EndpointType> endpoint = json.choice("endpoint_type", EndpointType.class);
    if (endpoint.equals(Optional.of(EndpointType.S3_TABLES)) && !json.has("warehouse")) {
      json.problem("warehouse", "is missing: endpoint_type s3_tables needs the table bucket's ARN");
    }
    Auth auth = auth(given.orElse(NOWHERE), warehouse, endpoint);
    Optional<String> awsRegion =
        auth instanceof Auth.SigV4 signed ? Optional.of(signed.region()) : Optional.empty();
    URI uri =
        given
            .or(
                () ->
                    endpoint.flatMap(
                        type ->
                            awsRegion
                                .filter(Vendors::isAwsRegion)
                                .map(region -> Vendors.awsCatalog(type.service, region))))
            .orElse(NOWHERE);
    if (!json.has("catalog_uri") && (!json.has("endpoint_type") || awsRegion.isEmpty())) {
      json.problem(
          "catalog_uri",
          "is missing: give the REST catalog's address, or list metadata files under tables");
    }
    if (auth instanceof Auth.TokenExchange) {
      properties.keySet().stream()
          .filter(SHARED_SIGN_IN.asMatchPredicate())
          .forEach(
              key ->
                  json.problem(
                      "properties." + key,
                      "would sign everyone in alike: remove it, or choose another auth_type"));
    }
    Map<String, String> all = new LinkedHashMap<>(properties);
    if (!uri.equals(NOWHERE) && !all.containsKey("rest.client.proxy.hostname")) {
      HttpProxy.to(uri, json.environment()).ifPresent(proxy -> all.putAll(proxy.restProperties()));
    }
    Optional<String> likelyRegion = Vendors.fivetranRegion(uri).or(() -> awsRegion);
    return new CatalogConfig.Rest(
        alias, uri, warehouse, auth, storageRegion, likelyRegion, Collections.unmodifiableMap(all));
  }

  private Auth auth(URI uri, Optional<String> warehouse, Optional<EndpointType> endpoint) {
    Optional<AuthType> type = json.choice("auth_type", AuthType.class);
    if (type.isEmpty() && json.has("auth_type")) {
      return new Auth.None();
    }
    return switch (type.orElseGet(this::impliedType)) {
      case NONE -> new Auth.None();
      case GOOGLE -> new Auth.Google();
      case BEARER -> new Auth.Bearer(token());
      case BASIC ->
          new Auth.Basic(
              json.required("username", "auth_type basic needs it"),
              json.secret("password", "auth_type basic needs it"));
      case SIGV4 -> sigV4(uri, warehouse, endpoint);
      case OAUTH2 -> oauth2(uri);
      case TOKEN_EXCHANGE -> tokenExchange();
    };
  }

  private AuthType impliedType() {
    if (json.has("oauth2_client_id")) {
      return AuthType.OAUTH2;
    }
    if (json.has("endpoint_type")) {
      return AuthType.SIGV4;
    }
    return json.has("token")
        ? AuthType.BEARER
        : json.has("username") ? AuthType.BASIC : AuthType.OAUTH2;
  }

  /** People paste a token with the word that goes before it in the header. */
  private String token() {
    String token =
        json.secret("token", "auth_type bearer needs it").replaceFirst("(?i)^Bearer\\s+", "");
    Secrets.remember(token);
    if (!token.matches("[ -~]*")) {
      json.problem("token", "holds a line break or a character outside ASCII: copy it again");
    }
    return token;
  }

  private Auth oauth2(URI uri) {
    String why = "auth_type oauth2 needs it (set auth_type to none for a catalog without sign-in)";
    if (!json.has("oauth2_client_id")
        && (Vendors.isSnowflake(uri)
            || json.text("oauth2_scope")
                .filter(scope -> scope.matches("(?i)session:role.*"))
                .isPresent())) {
      return horizon();
    }
    String id = json.required("oauth2_client_id", why);
    if (id.contains(":")) {
      json.problem(
          "oauth2_client_id", "holds a colon: put what follows it in oauth2_client_secret");
    }
    // Polaris refuses Iceberg's default scope.
    Optional<String> scope =
        json.text("oauth2_scope")
            .or(() -> Optional.of("PRINCIPAL_ROLE:ALL").filter(all -> Vendors.isPolaris(uri)));
    return new Auth.OAuth2(
        Optional.of(id),
        json.secret("oauth2_client_secret", why),
        scope,
        json.url("oauth2_server_uri"));
  }

  private Auth tokenExchange() {
    String why = "auth_type token_exchange needs it";
    json.required(
        "oauth2_server_uri", "give the token endpoint of the identity provider in http.oidc");
    Optional<URI> server = json.url("oauth2_server_uri");
    if (server.filter(uri -> !Hosts.isPrivateChannel(uri)).isPresent()) {
      json.problem(
          "oauth2_server_uri", "must start with https://, since people's tokens are sent there");
    }
    return new Auth.TokenExchange(
        server.orElse(NOWHERE),
        json.required("oauth2_client_id", why),
        json.secret("oauth2_client_secret", why),
        json.text("oauth2_audience"),
        json.text("oauth2_scope"),
        server.flatMap(uri -> HttpProxy.to(uri, json.environment())));
  }

  private Auth horizon() {
    String secret =
        json.secret(
            "oauth2_client_secret", "Snowflake Horizon takes a programmatic access token there");
    if (secret.contains(":")) {
      json.problem(
          "oauth2_client_secret", "holds a colon: put what comes before it in oauth2_client_id");
    }
    String scope =
        json.required(
            "oauth2_scope",
            "Snowflake Horizon needs session:role:ROLE; for Open Catalog, give oauth2_client_id");
    return new Auth.OAuth2(
        Optional.empty(), secret, Optional.of(scope), json.url("oauth2_server_uri"));
  }

  private Auth sigV4(URI uri, Optional<String> warehouse, Optional<EndpointType> endpoint) {
    String region =
        json.text("aws_region")
            .map(text -> text.toLowerCase(Locale.ROOT))
            .or(() -> Vendors.awsRegion(uri))
            .or(
                () ->
                    warehouse
                        .filter(arn -> arn.matches("arn:[^:]*:[^:]*:[^:]+:.*"))
                        .map(arn -> arn.split(":", -1)[3]))
            .or(() -> Optional.ofNullable(json.environment().get("AWS_REGION")))
            .orElse("");
    if (region.isEmpty()) {
      json.problem("aws_region", "is missing: auth_type sigv4 needs it");
    } else if (!json.has("catalog_uri") && !Vendors.isAwsRegion(region)) {
      json.problem(
          "aws_region",
          "is \"" + Words.shorten(region, 60) + "\", but must be a region such as us-east-1");
    }
    return new Auth.SigV4(
        region,
        json.text("sigv4_signing_name")
            .or(() -> endpoint.map(type -> type.service))
            .or(() -> Vendors.awsService(uri))
            .orElse("execute-api"));
  }
}
