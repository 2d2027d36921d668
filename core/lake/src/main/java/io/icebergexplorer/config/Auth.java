package io.icebergexplorer.config;

import java.net.URI;
import java.util.Optional;

/** How the server proves who it is to a REST catalog. */
public sealed interface Auth {
  /** No credentials, or ones that {@code properties} set up. */
  record None() implements Auth {}

  /** A fixed token. */
  record Bearer(String token) implements Auth {}

  /** The client credentials flow. Snowflake Horizon takes a secret without an id. */
  record OAuth2(
      Optional<String> clientId,
      String clientSecret,
      Optional<String> scope,
      Optional<URI> serverUri)
      implements Auth {}

  /** Each caller's own token, which their identity provider gives in exchange for their sign-in. */
  record TokenExchange(
      URI serverUri,
      String clientId,
      String clientSecret,
      Optional<String> audience,
      Optional<String> scope,
      Optional<HttpProxy> proxy)
      implements Auth {}

  /** A user name and password in every request. */
  record Basic(String username, String password) implements Auth {}

  /** Requests signed with AWS keys, for the service of this name. */
  record SigV4(String region, String signingName) implements Auth {}

  /** Google's application default credentials. */
  record Google() implements Auth {}
}
