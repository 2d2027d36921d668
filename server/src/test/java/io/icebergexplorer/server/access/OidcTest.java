package io.icebergexplorer.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.http.StubReply;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.testkit.mcp.RunningServer.Transport;
import io.icebergexplorer.text.Json;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import io.modelcontextprotocol.spec.McpSchema.Resource;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OidcTest {
  private static final String FIXED = "nightly-token-for-tests";
  private static final String INITIALIZE =
      """
      {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25",
       "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}""";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir static Path folder;
  static FakeIssuer issuer;
  static RunningServer server;

  @BeforeAll
  static void start() {
    issuer = new FakeIssuer();
    server = RunningServer.start(Main::run, "--config", config("shared", issuer.settings()));
  }

  @AfterAll
  static void stop() {
    server.close();
    issuer.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"/mcp", "/sse"})
  void leadsAClientWithoutATokenToTheIssuer(String path) throws Exception {
    String metadata =
        server.uri().resolve("/.well-known/oauth-protected-resource" + path).toString();
    HttpResponse<String> refusal =
        HTTP.send(
            HttpRequest.newBuilder(server.uri().resolve(path)).build(), BodyHandlers.ofString());
    assertThat(refusal.statusCode()).isEqualTo(401);
    assertThat(challenge(refusal))
        .isEqualTo(
            "Bearer realm=\"iceberg-explorer\", resource_metadata=\""
                + metadata
                + "\", scope=\"lake\"");

    JsonNode described =
        Json.MAPPER.readTree(
            HTTP.send(HttpRequest.newBuilder(URI.create(metadata)).build(), BodyHandlers.ofString())
                .body());
    assertThat(described.get("resource").asText()).isEqualTo(server.uri().resolve(path).toString());
    assertThat(described.get("authorization_servers"))
        .hasToString("[\"" + issuer.server.uri() + "\"]");
    assertThat(described.get("scopes_supported")).hasToString("[\"lake\"]");
  }

  @Test
  void refusesEachKindOfBadToken() throws Exception {
    SignedJWT withPublicKey =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.HS256).keyID(issuer.key.getKeyID()).build(),
            issuer.claims("ana").build());
    withPublicKey.sign(new MACSigner(issuer.key.toPublicKey().getEncoded()));
    Map<String, String> causes =
        Map.ofEntries(
            Map.entry(
                signed(issuer.claims("ana").expirationTime(FakeIssuer.inSeconds(-10))), "Expired"),
            Map.entry(signed(issuer.claims("ana").expirationTime(null)), "exp"),
            Map.entry(
                signed(issuer.claims("ana").expirationTime(null).serializeNullClaims(true)), "exp"),
            Map.entry(
                signed(issuer.claims("ana").notBeforeTime(FakeIssuer.inSeconds(60))), "before use"),
            Map.entry(signed(issuer.claims("ana").audience("catalog")), "aud"),
            Map.entry(signed(issuer.claims("ana").audience(List.of())), "aud"),
            Map.entry(signed(issuer.claims("ana").issuer("https://other.test")), "iss"),
            Map.entry(signed(issuer.claims("ana").subject(null)), "claim sub"),
            Map.entry(new PlainJWT(issuer.claims("ana").build()).serialize(), "not signed"),
            Map.entry(withPublicKey.serialize(), "algorithm"),
            Map.entry(
                FakeIssuer.sign(issuer.claims("ana"), FakeIssuer.newKey()), "no matching key"),
            Map.entry(
                FakeIssuer.sign(
                    issuer.claims("ana"),
                    new ECKey.Builder(FakeIssuer.newKey()).keyID(issuer.key.getKeyID()).build()),
                "Invalid signature"),
            Map.entry("not-a-token-of-any-kind", "nor a JWT"),
            Map.entry("bnVsbA.bnVsbA.bnVsbA", "nor a JWT"));
    for (Map.Entry<String, String> bad : causes.entrySet()) {
      HttpResponse<String> refusal = initialize(server, bad.getKey());
      assertThat(refusal.statusCode()).as(refusal.body()).isEqualTo(401);
      assertThat(challenge(refusal)).contains("error=\"invalid_token\"", "resource_metadata=");
      assertThat(refusal.body())
          .containsPattern("is refused: .*" + bad.getValue() + ".*Sign in again")
          .doesNotContain(bad.getKey());
    }
  }

  @Test
  void refusesAGoodTokenThatCannotBeServed() throws Exception {
    HttpResponse<String> narrow =
        initialize(server, signed(issuer.claims("ana").claim("scope", "openid")));
    assertThat(narrow.statusCode()).isEqualTo(403);
    assertThat(challenge(narrow)).contains("error=\"insufficient_scope\"", "scope=\"lake\"");
    assertThat(initialize(server, issuer.token("nightly")).body())
        .contains("belongs to another caller");
    assertThat(initialize(server, issuer.token("local")).body())
        .contains("belongs to another caller");
    assertThat(
            initialize(
                    server,
                    signed(issuer.claims("ana").claim("_claim_names", Map.of("groups", "src1"))))
                .body())
        .contains("left your groups out");
  }

  @Test
  @Tag("slow")
  void plansHistoryAndTablesBelongToThePersonAndNotToTheToken() {
    String plan;
    try (McpTestClient ana = server.connect(Transport.STREAMABLE, issuer.token("ana", "sales"))) {
      plan =
          ana.call("explain_query", "sql", "SELECT count(*) FROM sales.orders")
              .get("plan_id")
              .asText();
      assertThat(ana.sdk().listResources().resources())
          .extracting(Resource::name)
          .contains("sales.orders");
    }
    try (McpTestClient ana = server.connect(Transport.SSE, issuer.token("ana", "sales"));
        McpTestClient other = server.connect(Transport.STREAMABLE, issuer.token("Ana"));
        McpTestClient nightly = server.connect(Transport.STREAMABLE, FIXED)) {
      assertThat(ana.call("run_query", "plan_id", plan).at("/rows/0/0").asLong()).isPositive();
      assertThat(ana.call("show_usage").toString()).contains("sales.orders");
      for (McpTestClient client : List.of(other, nightly)) {
        assertThat(client.error("run_query", "plan_id", plan)).startsWith("plan_expired");
        assertThat(client.call("show_usage").toString()).doesNotContain("sales.orders");
        assertThat(client.sdk().listResources().resources())
            .extracting(Resource::name)
            .containsOnly("web.events");
      }
    }
  }

  @Test
  @Tag("slow")
  void aKeptResultDoesNotOutliveTheGroupThatSawItsColumns() {
    String plan;
    String report;
    try (McpTestClient before =
        server.connect(Transport.STREAMABLE, issuer.token("bo", "sales", "privacy"))) {
      plan =
          before
              .call("explain_query", "sql", "FROM sales.customers LIMIT 1", "analyze", true)
              .get("plan_id")
              .asText();
      assertThat(before.call("run_query", "plan_id", plan).get("columns").toString())
          .contains("email");
      report = before.call("table_report", "table", "sales.customers").get("uri").asText();
      assertThat(before.sdk().readResource(ReadResourceRequest.builder(report).build()).contents())
          .hasSize(1);
    }
    try (McpTestClient after = server.connect(Transport.STREAMABLE, issuer.token("bo", "sales"))) {
      assertThat(after.call("run_query", "plan_id", plan).get("columns").toString())
          .doesNotContain("email");
      assertThatThrownBy(
              () -> after.sdk().readResource(ReadResourceRequest.builder(report).build()))
          .hasMessageContaining("your access has changed");
    }
  }

  @Test
  void anIssuerThatIsDownLetsNobodyInButTheHoldersOfFixedTokens() throws Exception {
    try (FakeIssuer down = new FakeIssuer();
        RunningServer own =
            RunningServer.start(Main::run, "--config", config("down", down.settings()))) {
      down.server.answer(request -> StubReply.of(502, "Bad gateway"));
      for (int i = 0; i < 4; i++) {
        HttpResponse<String> refusal = initialize(own, down.token("ana"));
        assertThat(refusal.statusCode()).isEqualTo(503);
        assertThat(refusal.body())
            .contains("unavailable: The identity provider at " + down.server.uri(), "502");
      }
      assertThat(initialize(own, FIXED).statusCode()).isEqualTo(200);
    }
  }

  @Test
  @Tag("slow")
  void takesNewKeysNestedGroupsAndAnotherNameClaim() throws Exception {
    try (FakeIssuer rotating = new FakeIssuer();
        RunningServer own =
            RunningServer.start(
                Main::run,
                "--config",
                config(
                    "rotating",
                    rotating.settings()
                        + ", \"name_claim\": \"email\", \"groups_claim\": \"realm_access.roles\""))) {
      JWTClaimsSet.Builder claims =
          rotating
              .claims("1")
              .claim("email", "ana@lake.test")
              .claim("realm_access", Map.of("roles", List.of("sales")));
      assertThat(initialize(own, FakeIssuer.sign(claims, rotating.key)).statusCode())
          .isEqualTo(200);
      rotating.key = FakeIssuer.newKey();
      try (McpTestClient ana =
          own.connect(Transport.STREAMABLE, FakeIssuer.sign(claims, rotating.key))) {
        assertThat(ana.call("load_table", "table", "sales.orders").get("name").asText())
            .isEqualTo("sales.orders");
      }
      assertThat(
              initialize(own, FakeIssuer.sign(claims.claim("email_verified", false), rotating.key))
                  .body())
          .contains("not verified");
    }
  }

  @Test
  @Tag("slow")
  void checkNamesAnIssuerThatIsSpelledOtherwise() {
    assertThat(
            CommandRun.of(Main::run, "check", "--config", config("right", issuer.settings())).out())
        .contains("ok    oidc     1 key at");
    CommandRun wrong =
        CommandRun.of(
            Main::run,
            "check",
            "--config",
            config("slash", "\"audience\": \"a\", \"issuer\": \"" + issuer.server.uri() + "/\""));
    assertThat(wrong.out()).contains("FAIL  oidc", "calls itself \"" + issuer.server.uri() + "\"");
    assertThat(wrong.status()).isEqualTo(1);
    assertThat(
            CommandRun.of(
                    Main::run,
                    "check",
                    "--config",
                    config("plain", "\"issuer\": \"http://id.test\""))
                .out())
        .contains("http.oidc.issuer must start with https://", "http.oidc.audience is missing");
  }

  private static Path config(String name, String oidc) {
    return DemoCatalog.config(
        folder.resolve(name),
        """
        "http": {"tokens": {"nightly": "%s"}, "oidc": {%s, "scopes": "lake"}},
        "access": {"allow": "web.*", "rules": [
          {"groups": "sales", "allow": "sales.*"},
          {"except_groups": "privacy", "hidden_columns": "sales.customers.email"}]}"""
            .formatted(FIXED, oidc));
  }

  private static String signed(JWTClaimsSet.Builder claims) {
    return FakeIssuer.sign(claims, issuer.key);
  }

  private static String challenge(HttpResponse<String> response) {
    return response.headers().firstValue("WWW-Authenticate").orElseThrow();
  }

  private static HttpResponse<String> initialize(RunningServer target, String token)
      throws Exception {
    return HTTP.send(
        HttpRequest.newBuilder(target.uri())
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .POST(BodyPublishers.ofString(INITIALIZE))
            .build(),
        BodyHandlers.ofString());
  }
}
