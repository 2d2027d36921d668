package io.icebergexplorer.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.icebergexplorer.testkit.http.StubReply;
import io.icebergexplorer.testkit.http.StubRequest;
import io.icebergexplorer.testkit.http.StubServer;
import java.net.URLEncoder;
import java.text.ParseException;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** An identity provider: discovery, signing keys, and token exchange for the client "explorer". */
final class FakeIssuer implements AutoCloseable {
  static final String AUDIENCE = "iceberg-explorer";
  static final String SECRET = "made-up/exchange secret";

  final StubServer server = new StubServer(this::answer);
  final Set<String> revoked = ConcurrentHashMap.newKeySet();
  volatile ECKey key = newKey();

  static ECKey newKey() {
    try {
      return new ECKeyGenerator(Curve.P_256).keyID(UUID.randomUUID().toString()).generate();
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
  }

  static String sign(JWTClaimsSet.Builder claims, ECKey key) {
    try {
      SignedJWT token =
          new SignedJWT(
              new JWSHeader.Builder(JWSAlgorithm.ES256).keyID(key.getKeyID()).build(),
              claims.build());
      token.sign(new ECDSASigner(key));
      return token.serialize();
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
  }

  @SuppressWarnings("JavaUtilDate") // The library takes no other type.
  static Date inSeconds(long seconds) {
    return Date.from(Instant.now().plusSeconds(seconds));
  }

  JWTClaimsSet.Builder claims(String person, String... groups) {
    return new JWTClaimsSet.Builder()
        .issuer(server.uri().toString())
        .audience(AUDIENCE)
        .subject(person)
        .claim("groups", List.of(groups))
        .claim("scope", "openid lake")
        .expirationTime(inSeconds(600));
  }

  String token(String person, String... groups) {
    return sign(claims(person, groups), key);
  }

  /** The members of {@code http.oidc}. */
  String settings() {
    return "\"issuer\": \"%s\", \"audience\": \"%s\"".formatted(server.uri(), AUDIENCE);
  }

  StubReply answer(StubRequest request) {
    return switch (request.path()) {
      case "/.well-known/openid-configuration" ->
          StubReply.json("{'issuer': '%1$s', 'jwks_uri': '%1$s/keys'}".formatted(server.uri()));
      case "/keys" -> StubReply.of(200, new JWKSet(key.toPublicJWK()).toString());
      case "/token" -> exchange(request);
      default -> StubReply.of(404, "");
    };
  }

  @Override
  public void close() {
    server.close();
  }

  /** A refusal echoes what it was sent, as careless servers do. */
  private StubReply exchange(StubRequest request) {
    Map<String, String> form = request.form();
    String client =
        "Basic "
            + Base64.getEncoder()
                .encodeToString(("explorer:" + URLEncoder.encode(SECRET, UTF_8)).getBytes(UTF_8));
    try {
      String person = SignedJWT.parse(form.get("subject_token")).getJWTClaimsSet().getSubject();
      return request.header("Authorization").equals(client)
              && "urn:ietf:params:oauth:grant-type:token-exchange".equals(form.get("grant_type"))
              && !revoked.contains(person)
          ? StubReply.json(
              "{'access_token': '%s-token-of-%s', 'token_type': 'Bearer'}"
                  .formatted(form.get("audience"), person))
          : StubReply.of(
              400,
              "{\"error\": \"invalid_request\", \"error_description\": \""
                  + form.get("subject_token")
                  + "\"}");
    } catch (ParseException e) {
      return StubReply.of(400, "");
    }
  }
}
