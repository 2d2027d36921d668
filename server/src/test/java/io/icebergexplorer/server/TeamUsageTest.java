package io.icebergexplorer.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.testkit.catalogs.Readings;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.testkit.s3.S3Exchange;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three callers with limits of their own use one server, and its operator looks at what they read.
 */
@Timeout(120)
class TeamUsageTest {
  private static final String SCAN = Readings.query("t.readings");

  @TempDir static Path folder;
  static Path config;
  static long anaBytes;
  static List<String> anaWasAsked;
  static List<String> boWasAsked;
  static String cyWasTold;
  static JsonNode cyUsage;
  static JsonNode cyRows;

  @BeforeAll
  static void useTheServer() {
    try (TestLake lake = new TestLake(folder)) {
      Readings.create(lake.catalog(), "t");
      Readings.create(lake.catalog(), "u");
      config =
          lake.config(
              """
          "limits": {"ask_above_bytes": 0, "overrides": [
            {"callers": ["ana"], "ask_above_bytes": "1GiB"},
            {"callers": ["cy"], "bytes_per_day": "100KB", "max_rows": 2}]},
          "http": {"tokens": {"ana": "ana-0123456789abcdef", "bo": "bo-0123456789abcdef", "cy": "cy-0123456789abcdef"}}
          """);
      try (RunningServer server = RunningServer.start(Main::run, "--config", config);
          McpTestClient ana = connect(server, "ana");
          McpTestClient bo = connect(server, "bo");
          McpTestClient cy = connect(server, "cy")) {
        lake.s3().clearRequests();
        ana.call("run_query", "sql", "SELECT max(id) FROM t.readings");
        ana.call("run_query", "sql", "SELECT count(*) FROM u.readings$files -- <b>|\u001b[2J");
        anaBytes =
            lake.s3().requests().stream()
                .filter(read -> !read.key().endsWith(".json"))
                .mapToLong(S3Exchange::bytesSent)
                .sum();
        cyWasTold = cy.error("run_query", "sql", SCAN);
        cyRows = cy.call("run_query", "sql", "FROM range(5)").get("rows");
        cyUsage = cy.call("show_usage");
        bo.call("run_query", "sql", SCAN);
        bo.call("column_bounds", "table", "u.readings");
        bo.call("column_bounds", "table", "u.readings");
        anaWasAsked = ana.questions();
        boWasAsked = bo.questions();
      }
    }
  }

  @Test
  void eachCallerMeetsTheirOwnLimits() {
    assertThat(anaWasAsked).isEmpty();
    assertThat(boWasAsked).singleElement().asString().contains("(limits.ask_above_bytes)");
    assertThat(cyWasTold).startsWith("refused:").contains("(limits.overrides[1].bytes_per_day)");
    assertThat(cyRows).hasToString("[[0],[1]]");
    assertThat(cyUsage.at("/budget/limit_bytes").asLong()).isEqualTo(100_000);
  }

  @Test
  void theCommandLineHasTheLimitsOfLocal(@TempDir Path home) {
    Path own =
        DemoCatalog.config(
            URI.create("http://127.0.0.1"),
            home,
            "\"limits\": {\"overrides\": [{\"callers\": \"local\", \"max_rows\": 2}]}");
    assertThat(
            CommandRun.of(Main::run, "query", "--config", own, "--format", "csv", "FROM range(5)")
                .out()
                .lines())
        .containsExactly("range", "0", "1");
  }

  @Test
  void showsEachCallerWithTheBytesThatStorageServed() {
    JsonNode rows = usage("--format", "json").json().get("rows");

    assertThat(fields(rows, "caller", "queries", "approved", "stopped", "tables"))
        .containsExactly(
            "bo 1 1 0 [t.readings,u.readings]",
            "ana 2 0 0 [t.readings,u.readings$files]",
            "cy 1 0 1 []");
    assertThat(rows.at("/1/bytes").asLong()).isEqualTo(anaBytes);
  }

  @Test
  void showsWhoReadOneTable() {
    assertThat(
            fields(
                usage("--by", "table", "--table", "T.readings", "--format", "json")
                    .json()
                    .get("rows"),
                "caller",
                "queries",
                "stopped"))
        .containsExactly("bo 1 0", "ana 1 0", "cy 0 1");
    assertThat(
            fields(
                usage("--table", "iceberg_catalog.u.readings", "--format", "json")
                    .json()
                    .get("rows"),
                "caller"))
        .containsExactlyInAnyOrder("ana", "bo");
    assertThat(usage("--table", "eadings", "--format", "json").json().get("rows")).isEmpty();
  }

  @Test
  void namesTheTableThatAToolLookedIntoEvenFromTheCache() {
    JsonNode rows =
        usage("--by", "query", "--caller", "bo", "--table", "u.readings", "--format", "json")
            .json()
            .get("rows");
    assertThat(fields(rows, "outcome", "tables"))
        .containsExactly("metadata [u.readings]", "metadata [u.readings]");
    assertThat(rows.at("/0/bytes").asLong()).isZero();
  }

  @Test
  void listsQueriesAsTextThatStaysText() {
    CommandRun latest = usage("--by", "query", "--caller", "ana", "--max-rows", "1");

    assertThat(latest.out())
        .hasLineCount(3)
        .contains("| done ", "-- \\<b>\\|\\u001b")
        .doesNotContain("\u001b");
    assertThat(latest.err()).startsWith("1 row from ").contains("There are more");
    assertThat(usage("--by", "query", "--caller", "bo", "--format", "csv").out())
        .startsWith("time,caller,engine,outcome,approved,bytes,requests,tables,sql\n")
        .contains(",bo,embedded,done,true,", SCAN);
    assertThat(usage("--until", "2020-01-01").out()).hasLineCount(2);
  }

  @Test
  void checkReportsLimitsThatCanApplyToNobody() throws IOException {
    Path mistyped =
        Files.writeString(
            config.resolveSibling("mistyped.json"),
            """
     {"tables": {"t.none": "none.metadata.json"}, "state_dir": "state", "http": {"tokens": {"ana": "ana-0123456789abcdef"}},
      "limits": {"overrides": [{"callers": ["ana", "local", "anna"], "max_rows": 1}]},
      "access": {"rules": [{"groups": ["guests"], "deny": ["t.none"]}]}}
     """);

    assertThat(
            CommandRun.of(Main::run, "check", "--config", mistyped)
                .out()
                .lines()
                .filter(line -> line.startsWith("FAIL  callers")))
        .containsExactly(
            "FAIL  callers  limits.overrides names the caller anna, who has no token. Write it exactly as one of: ana, local, owner.",
            "FAIL  callers  access.rules names the group guests, but only http.oidc gives callers groups. Name its members under callers.");
  }

  @Test
  void saysWhatIsWrong(@TempDir Path unused) {
    assertThat(usage("--since", "last week").err())
        .startsWith("invalid_argument: --since is 'last week'");
    assertThat(usage("--since", "2025-02-01", "--until", "2025-01-01").status()).isEqualTo(2);
    assertThat(
            CommandRun.of(
                    Main::run,
                    "usage",
                    "--config",
                    DemoCatalog.config(URI.create("http://127.0.0.1"), unused))
                .err())
        .startsWith("not_found: There is no ledger at " + unused);
    assertThat(unused.resolve("state")).doesNotExist();
  }

  @Test
  void opensTheFirstReleasesLedgerWholeAndLeavesItAFileThatReleaseCanWrite(@TempDir Path home)
      throws Exception {
    Path ledger = Files.createDirectories(home.resolve("state")).resolve("ledger.sqlite");
    Files.copy(Path.of("src/test/resources/released/ledger.sqlite"), ledger);

    CommandRun run =
        CommandRun.of(
            Main::run,
            "usage",
            "--by",
            "query",
            "--since",
            "2026-12-01",
            "--until",
            "2027-01-01",
            "--format",
            "json",
            "--config",
            DemoCatalog.config(URI.create("http://127.0.0.1"), home));

    assertThat(
            fields(run.json().get("rows"), "time", "caller", "outcome", "bytes", "requests", "sql"))
        .containsExactly(
            "2026-12-29T16:41:12.432Z local done 38355 4 SELECT max(city) FROM sales.customers",
            "2026-12-29T16:41:01.712Z local priced 0 0 SELECT sum(amount) FROM sales.orders",
            "2026-12-29T16:40:59.045Z local refused 315282 17 SELECT max(delivery_note) FROM sales.orders");
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + ledger);
        Statement released = sqlite.createStatement()) {
      assertThat(released.executeQuery("PRAGMA user_version").getInt(1)).isEqualTo(1);
      assertThat(
              released.executeUpdate(
                  "INSERT INTO spending VALUES (NULL, 'a', 'b', 1, '', '', 0, 0, 0, 0, 0)"))
          .isEqualTo(1);
    }
  }

  @Test
  void aCallTrimsTheLedgerOnlyIfTheConfigSaysSo(@TempDir Path home) throws Exception {
    Path ledger = Files.createDirectories(home.resolve("state")).resolve("ledger.sqlite");
    Files.copy(Path.of("src/test/resources/released/ledger.sqlite"), ledger);
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + ledger);
        Statement statement = sqlite.createStatement()) {
      statement.execute("UPDATE spending SET time = (unixepoch() - id * 10 * 86400) * 1000");
    }
    Function<String, JsonNode> history =
        days ->
            CommandRun.of(
                    Main::run,
                    "call",
                    "show_usage",
                    "{\"since\": \"2020-01-01\"}",
                    "--config",
                    DemoCatalog.config(
                        URI.create("http://127.0.0.1"),
                        home,
                        "\"ledger\": {\"retention_days\": " + days + "}"))
                .json()
                .get("queries");

    assertThat(history.apply("null")).hasSize(3);
    assertThat(fields(history.apply("25"), "outcome")).containsExactly("refused", "priced");
  }

  private static McpTestClient connect(RunningServer server, String caller) {
    return server
        .connect(RunningServer.Transport.STREAMABLE, caller + "-0123456789abcdef")
        .answering(Person.APPROVES);
  }

  private static CommandRun usage(String... options) {
    return CommandRun.of(
        Main::run,
        Stream.concat(Stream.of("usage", "--config", config), Stream.of(options)).toArray());
  }

  private static List<String> fields(JsonNode rows, String... names) {
    return rows.valueStream()
        .map(
            row ->
                Stream.of(names)
                    .map(name -> row.get(name).toString().replace("\"", ""))
                    .collect(joining(" ")))
        .toList();
  }
}
