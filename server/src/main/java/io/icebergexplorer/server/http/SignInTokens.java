package io.icebergexplorer.server.http;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.icebergexplorer.call.AccessToken;
import io.icebergexplorer.config.CallerNames;
import io.icebergexplorer.config.OidcConfig;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.server.mcp.Identity;
import io.icebergexplorer.text.Json;
import java.text.ParseException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks the identity provider's access tokens, and reads who they were issued to. */
final class SignInTokens {
  private static final int CLOCK_SKEW_SECONDS = 5;

  /** A token that is not this server's to accept. The message is a clause. */
  static final class Invalid extends Exception {
    private static final long serialVersionUID = 1;

    Invalid(String why) {
      super(why, null, false, false);
    }
  }

  /**
   * @param groupsAreCut whether the provider left the groups out, as Entra ID does with over 200
   */
  record Person(Identity identity, Set<String> scopes, boolean groupsAreCut) {}

  private final OidcConfig config;
  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

  SignInTokens(OidcConfig config) {
    this.config = config;
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT,
            new JOSEObjectType("at+jwt"),
            new JOSEObjectType("application/at+jwt"),
            null));
    // With HMAC among them, the public key could serve as the secret.
    processor.setJWSKeySelector(
        new JWSVerificationKeySelector<>(
            Sets.union(JWSAlgorithm.Family.RSA, JWSAlgorithm.Family.EC), new IssuerKeys(config)));
    DefaultJWTClaimsVerifier<SecurityContext> claims =
        new DefaultJWTClaimsVerifier<>(
            config.audience(),
            new JWTClaimsSet.Builder().issuer(config.issuer()).build(),
            Set.of("exp"));
    claims.setMaxClockSkew(CLOCK_SKEW_SECONDS);
    processor.setJWTClaimsSetVerifier(claims);
  }

  /**
   * @throws KeySourceException if the provider cannot be asked for its keys
   */
  Person verify(String token) throws Invalid, KeySourceException {
    JWTClaimsSet claims;
    try {
      JWT parsed = parse(token);
      if (parsed instanceof PlainJWT) {
        throw new Invalid("it is not signed");
      }
      claims = processor.process(parsed, null);
    } catch (KeySourceException e) {
      throw e;
    } catch (BadJOSEException | JOSEException e) {
      throw new Invalid(ExplorerException.rootMessage(e));
    }
    // The library takes a claim that is null for one that is there.
    if (claims.getExpirationTime() == null) {
      throw new Invalid("it has no expiry");
    }
    JsonNode json = Json.MAPPER.valueToTree(claims.toJSONObject());
    JsonNode name = claim(json, config.nameClaim());
    if (!name.isTextual() || name.asText().isBlank()) {
      throw new Invalid(
          "it lacks the claim "
              + config.nameClaim()
              + ", which names the caller (http.oidc.name_claim)");
    }
    // Many providers let a person type in any address.
    if (config.nameClaim().equals("email") && !json.path("email_verified").asBoolean(true)) {
      throw new Invalid("its email address, which names the caller, is not verified");
    }
    AccessToken accessToken =
        new AccessToken(
            token, claims.getExpirationTime().toInstant().plusSeconds(CLOCK_SKEW_SECONDS));
    return new Person(
        new Identity(
            CallerNames.of(name.asText()),
            true,
            texts(claim(json, config.groupsClaim())).collect(toUnmodifiableSet()),
            Optional.of(accessToken)),
        Stream.of("scope", "scp")
            .flatMap(key -> texts(json.path(key)))
            .flatMap(text -> Stream.of(text.split(" ")))
            .collect(toUnmodifiableSet()),
        json.path("_claim_names").has(config.groupsClaim()));
  }

  /**
   * A claim's name may hold dots, as a URL does, or lead into objects, as realm_access.roles does.
   */
  private static JsonNode claim(JsonNode claims, String name) {
    return claims.has(name) ? claims.path(name) : claims.at("/" + name.replace('.', '/'));
  }

  private static Stream<String> texts(JsonNode claim) {
    return (claim.isArray() ? claim.valueStream() : Stream.of(claim))
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText);
  }

  private static JWT parse(String token) throws Invalid {
    try {
      return JWTParser.parse(token);
    } catch (ParseException | RuntimeException e) {
      // The library also fails with an unchecked exception, on a header that is JSON's null.
      throw new Invalid("it is neither a fixed token that the server knows nor a JWT");
    }
  }
}
