package io.icebergexplorer.config;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The identity provider whose tokens the server takes.
 *
 * @param issuer exactly as tokens have it, where a slash at the end counts
 * @param scopes those that every token must have
 * @param publicUrl where clients reach the server, without {@code /mcp}
 */
public record OidcConfig(
    String issuer,
    String audience,
    String nameClaim,
    String groupsClaim,
    List<String> scopes,
    Optional<URI> publicUrl,
    Optional<HttpProxy> proxy) {
  static OidcConfig read(ConfigObject oidc) {
    String issuer =
        oidc.required(
            "issuer", "the identity provider's address, as the claim iss of its tokens has it");
    Optional<URI> address = issuer.isEmpty() ? Optional.empty() : oidc.url("issuer");
    if (address.filter(uri -> !Hosts.isPrivateChannel(uri)).isPresent()) {
      oidc.problem(
          "issuer", "must start with https://, since its signing keys are fetched from there");
    }
    List<String> scopes =
        oidc.texts("scopes").stream().flatMap(text -> Stream.of(text.split("\\s+"))).toList();
    if (!scopes.stream().allMatch(scope -> scope.matches("[!#-\\[\\]-~]+"))) {
      oidc.problem("scopes", "may hold only ASCII, without quotes or backslashes");
    }
    return new OidcConfig(
        issuer,
        oidc.required("audience", "the name of this server in the claim aud of a token"),
        oidc.text("name_claim").orElse("sub"),
        oidc.text("groups_claim").orElse("groups"),
        scopes,
        oidc.url("public_url")
            .map(url -> URI.create(url.toString().replaceFirst("/(mcp|sse)$", ""))),
        address.flatMap(uri -> HttpProxy.to(uri, oidc.environment())));
  }
}
