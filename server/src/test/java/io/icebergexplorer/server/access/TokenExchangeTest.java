package io.icebergexplorer.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.http.StubReply;
import io.icebergexplorer.testkit.http.StubRequest;
import io.icebergexplorer.testkit.http.StubServer;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.testkit.mcp.RunningServer.Transport;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import io.modelcontextprotocol.spec.McpSchema.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class TokenExchangeTest {
  private static final String FIXED = "nightly-token-for-tests";
  private static final String SUM = "SELECT sum(id * id) FROM t.numbers";

  @TempDir static Path folder;
  static TestLake lake;

  private final FakeIssuer issuer = new FakeIssuer();
  private final Set<String> readers = new CopyOnWriteArraySet<>(Set.of("ana", "bo"));
  private final Set<String> withoutKeys = new CopyOnWriteArraySet<>();
  private final Set<String> unlisted = new CopyOnWriteArraySet<>();
  private final Set<String> unloadable = new CopyOnWriteArraySet<>();
  private final StubServer catalog = new StubServer(this::guarded);
  private RunningServer server;

  @BeforeAll
  static void write() {
    lake = new TestLake(folder);
    TableWriter numbers =
        lake.create("numbers", new Schema(NestedField.required(1, "id", Types.LongType.get())));
    numbers.append(numbers.row(3L), numbers.row(4L));
  }

  @AfterAll
  static void closeLake() {
    lake.close();
  }

  @BeforeEach
  void start(@TempDir Path user) throws IOException {
    server = RunningServer.start(Main::run, "--config", config(user, ""));
  }

  @AfterEach
  void stop() {
    server.close();
    catalog.close();
    issuer.close();
  }

  @Test
  void theCatalogSeesEachPersonAndNeverTheirSignIn() {
    String signIn = issuer.token("ana");
    try (McpTestClient ana = server.connect(Transport.STREAMABLE, signIn);
        McpTestClient bo = connect("bo")) {
      assertThat(ana.call("run_query", "sql", SUM).at("/rows/0/0").asLong()).isEqualTo(25);
      assertThat(catalog.requests())
          .extracting(request -> request.header("Authorization"))
          .containsOnly("Bearer lake-token-of-ana");
      assertThat(catalog.requests().toString()).doesNotContain(signIn);

      catalog.clearRequests();
      assertThat(bo.call("run_query", "sql", SUM).at("/read/bytes").asLong())
          .as("paid once for both")
          .isZero();
      assertThat(catalog.requests())
          .extracting(request -> request.header("Authorization"))
          .containsOnly("Bearer lake-token-of-bo");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nothingKeptReachesAPersonWhoseOwnLoadFails(boolean atTheIssuer) {
    String signIn = issuer.token("ana");
    try (McpTestClient ana = server.connect(Transport.STREAMABLE, signIn);
        McpTestClient bo = connect("bo")) {
      String plan = ana.call("explain_query", "sql", SUM, "analyze", true).get("plan_id").asText();
      List<String> files =
          Stream.of(
                  ana.call("table_report", "table", "t.numbers"),
                  ana.call("export_query", "sql", SUM))
              .map(file -> file.get("uri").asText())
              .toList();
      String cursor =
          ana.call("run_query", "sql", "FROM t.numbers", "max_rows", 1).get("next_cursor").asText();
      assertThat(ana.call("list_tables", "search", "numbers").get("tables")).hasSize(1);
      files.forEach(
          uri ->
              assertThat(
                      ana.sdk().readResource(ReadResourceRequest.builder(uri).build()).contents())
                  .hasSize(1));
      assertThat(ana.sdk().listResources().resources())
          .extracting(Resource::name)
          .contains("t.numbers");

      if (atTheIssuer) {
        issuer.revoked.add("ana");
      } else {
        readers.remove("ana");
      }
      String code = atTheIssuer ? "unauthorized: The identity provider" : "forbidden: Catalog";
      assertThat(
              List.of(
                  ana.error("run_query", "sql", SUM),
                  ana.error("run_query", "plan_id", plan),
                  ana.error("column_bounds", "table", "t.numbers"),
                  ana.error("run_query", "cursor", cursor),
                  ana.error("list_tables", "search", "numbers")))
          .allSatisfy(error -> assertThat(error).startsWith(code).doesNotContain(signIn));
      files.forEach(
          uri ->
              assertThatThrownBy(
                      () -> ana.sdk().readResource(ReadResourceRequest.builder(uri).build()))
                  .hasMessageContaining(code));
      assertThat(ana.sdk().listResources().resources())
          .extracting(Resource::name)
          .doesNotContain("t.numbers");
      assertThat(bo.call("run_query", "sql", SUM).at("/rows/0/0").asLong()).isEqualTo(25);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      true  | FROM (SHOW ALL TABLES), range(2)
      true  | SELECT table_name FROM information_schema.tables, range(2)
      false | SELECT column_name FROM information_schema.columns, range(2)
      """)
  void norDoesAKeptListingOfWhatTheyHaveLost(boolean leavesTheListing, String sql) {
    try (McpTestClient ana = connect("ana")) {
      String plan = ana.call("explain_query", "sql", sql, "analyze", true).get("plan_id").asText();
      String cursor = ana.call("run_query", "sql", sql, "max_rows", 1).get("next_cursor").asText();
      ReadResourceRequest export =
          ReadResourceRequest.builder(ana.call("export_query", "sql", sql).get("uri").asText())
              .build();
      assertThat(ana.call("run_query", "plan_id", plan).get("rows")).hasSize(2);
      assertThat(ana.call("run_query", "cursor", cursor).get("rows")).hasSize(1);
      assertThat(ana.sdk().readResource(export).contents()).hasSize(1);

      (leavesTheListing ? unlisted : unloadable).add("ana");

      assertThat(ana.call("run_query", "plan_id", plan).get("rows")).isEmpty();
      assertThat(ana.error("run_query", "cursor", cursor)).contains("your access has changed");
      assertThatThrownBy(() -> ana.sdk().readResource(export))
          .hasMessageContaining("your access has changed");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "issuer, unauthorized: The identity provider",
    "grant, forbidden: Catalog",
    "table, not_found: While this waited for an approval"
  })
  void accessThatEndsWhileAPersonIsAskedEndsTheirCall(String lost, String error, @TempDir Path user)
      throws IOException {
    try (RunningServer asking = alwaysAsking(user);
        McpTestClient ana = asking.connect(Transport.STREAMABLE, issuer.token("ana"))) {
      ana.answering(
          question -> {
            switch (lost) {
              case "issuer" -> issuer.revoked.add("ana");
              case "grant" -> readers.remove("ana");
              default -> unloadable.add("ana");
            }
            return Person.APPROVES.answer(question);
          });
      assertThat(ana.error("run_query", "sql", SUM)).startsWith(error);
      assertThat(ana.questions()).hasSize(1);
    }
  }

  @Test
  void anApprovalHoldsWhileAccessDoes(@TempDir Path user) throws IOException {
    try (RunningServer asking = alwaysAsking(user);
        McpTestClient ana = asking.connect(Transport.STREAMABLE, issuer.token("ana"))) {
      assertThat(
              ana.answering(Person.APPROVES).call("run_query", "sql", SUM).at("/rows/0/0").asLong())
          .isEqualTo(25);
      assertThat(ana.questions()).hasSize(1);
    }
  }

  @Test
  void aSignInThatExpiresWhileThePersonThinksDoesNotLoseTheirApproval(@TempDir Path user)
      throws IOException {
    try (RunningServer asking = alwaysAsking(user)) {
      // The server's first query is its slowest, so it is not made with the short-lived token.
      try (McpTestClient bo = asking.connect(Transport.STREAMABLE, issuer.token("bo"))) {
        bo.call("explain_query", "sql", SUM);
      }
      Instant expiry = Instant.now().plusSeconds(6);
      String token =
          FakeIssuer.sign(issuer.claims("ana").expirationTime(Date.from(expiry)), issuer.key);
      try (McpTestClient ana = asking.connect(Transport.STREAMABLE, token)) {
        ana.answering(
            question -> {
              Uninterruptibles.sleepUninterruptibly(Duration.between(Instant.now(), expiry));
              catalog.clearRequests();
              return Person.APPROVES.answer(question);
            });
        assertThat(ana.call("run_query", "sql", SUM).at("/rows/0/0").asLong()).isEqualTo(25);
        assertThat(catalog.requests()).anyMatch(StubRequest::loadsTable);
      }
    }
  }

  @Test
  void checkTriesTheExchangeAndThePatternsAsAPerson(@TempDir Path user) throws IOException {
    Path config = config(user, "\"access\": {\"hidden_columns\": [\"t.numbers.idd\"]},");
    Function<String, CommandRun> check =
        token ->
            CommandRun.of(
                Main::run,
                Map.of("HOME", user.toString(), "ICEBERG_EXPLORER_CHECK_TOKEN", token),
                "",
                "check",
                "--config",
                config);
    String token = issuer.token("ana", "sales", "hr");

    assertThat(check.apply(token).out())
        .contains(
            "ok    token    ana, in the groups hr, sales",
            "ok    sign-in  auth_type token_exchange is accepted",
            "ok    storage",
            "FAIL  access   t.numbers.idd")
        .doesNotContain(token);
    issuer.revoked.add("ana");
    assertThat(check.apply(token).out())
        .contains("FAIL  sign-in  unauthorized: The identity provider")
        .doesNotContain(token);
    CommandRun foreign =
        check.apply(FakeIssuer.sign(issuer.claims("bo").audience("other"), issuer.key));
    assertThat(foreign.out())
        .contains("FAIL  token    unauthorized: The token is refused", "skip  sign-in");
    assertThat(foreign.status()).isEqualTo(1);
  }

  @Test
  void checkFailsIfNobodyCanSignIn(@TempDir Path user) throws IOException {
    Path config = config(user, "");
    Files.writeString(config, Files.readString(config).replace("\"oidc\"", "\"_oidc\""));
    CommandRun check = CommandRun.of(Main::run, "check", "--config", config);
    assertThat(check.out()).contains("FAIL  sign-in", "Add http.oidc");
    assertThat(check.status()).isEqualTo(1);
  }

  @Test
  void aPersonWhoIsGivenNoKeysDoesNotGetWhatOthersFetched() {
    withoutKeys.add("bo");
    try (McpTestClient ana = connect("ana");
        McpTestClient bo = connect("bo")) {
      ana.call("run_query", "sql", SUM);
      assertThat(bo.error("run_query", "sql", SUM)).startsWith("forbidden:");
    }
  }

  @Test
  void thereIsNoSharedIdentityToFallBackOn() {
    try (McpTestClient ana = connect("ana");
        McpTestClient nightly = server.connect(Transport.STREAMABLE, FIXED)) {
      ana.call("run_query", "sql", SUM);
      catalog.clearRequests();
      assertThat(nightly.error("run_query", "sql", SUM))
          .startsWith("unauthorized:")
          .contains("a person who has signed in");

      issuer.server.answer(
          request ->
              StubReply.json(
                  "{'token_type': 'Bearer', 'access_token': '"
                      + request.form().get("subject_token")
                      + "'}"));
      assertThat(ana.error("run_query", "sql", SUM))
          .contains("gave back the token that it was sent");
      issuer.server.answer(request -> StubReply.of(200, "<html>Maintenance</html>"));
      assertThat(ana.error("run_query", "sql", SUM))
          .startsWith("unavailable: The identity provider at");
      issuer.close();
      assertThat(ana.error("run_query", "sql", SUM))
          .startsWith("unavailable: The identity provider at")
          .contains("only in your name");
      assertThat(catalog.requests()).isEmpty();
    }
  }

  @Test
  void theConfigCannotAddASharedSignIn(@TempDir Path user) throws IOException {
    assertThat(
            CommandRun.of(
                    Main::run,
                    "check",
                    "--config",
                    config(user, "\"properties\": {\"header.Authorization\": \"Bearer shared\"},"))
                .out())
        .contains("properties.header.Authorization would sign everyone in alike");
    CommandRun check = CommandRun.of(Main::run, "check", "--config", config(user, ""));
    assertThat(check.out()).contains("skip  sign-in  auth_type token_exchange needs a person");
    assertThat(check.status()).isZero();
  }

  /** Those without keys must have their reads signed, which the catalog then refuses. */
  private StubReply guarded(StubRequest request) {
    String person = request.header("Authorization").replace("Bearer lake-token-of-", "");
    if (request.method().equals("POST")
        || (!readers.contains(person) && !request.path().endsWith("/config"))) {
      return StubReply.error(403, "Not for you");
    }
    if (unlisted.contains(person) && request.path().endsWith("/t/tables")) {
      return StubReply.json("{'identifiers': []}");
    }
    if (unloadable.contains(person) && request.loadsTable()) {
      return StubReply.error(404, "No such table");
    }
    StubReply reply =
        request.without("Authorization").without("Accept-Encoding").forward(lake.server().uri());
    return withoutKeys.contains(person) && request.loadsTable()
        ? reply.edit(
            table -> {
              table.remove("storage-credentials");
              table
                  .putObject("config")
                  .put("s3.endpoint", catalog.uri().toString())
                  .put("s3.path-style-access", "true")
                  .put("client.region", "us-east-1")
                  .put("s3.remote-signing-enabled", "true");
            })
        : reply;
  }

  private McpTestClient connect(String person) {
    return server.connect(Transport.STREAMABLE, issuer.token(person));
  }

  private RunningServer alwaysAsking(Path user) throws IOException {
    return RunningServer.start(
        Main::run, "--config", config(user, "\"limits\": {\"ask_above_bytes\": 1},"));
  }

  private Path config(Path user, String more) throws IOException {
    return Files.writeString(
        user.resolve("config.json"),
        """
        {"catalog_uri": "%s", "state_dir": "state", "auth_type": "token_exchange", %s
         "oauth2_server_uri": "%s/token", "oauth2_client_id": "explorer", "oauth2_client_secret": "%s",
         "oauth2_audience": "lake", "http": {"tokens": {"nightly": "%s"}, "oidc": {%s}}}"""
            .formatted(
                catalog.uri(),
                more,
                issuer.server.uri(),
                FakeIssuer.SECRET,
                FIXED,
                issuer.settings()));
  }
}
