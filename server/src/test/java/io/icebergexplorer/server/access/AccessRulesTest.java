package io.icebergexplorer.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.http.StubServer;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is left to a caller under access rules is right, and what is refused says why. */
class AccessRulesTest {
  @TempDir static Path folder;
  static MarkedLake marked;
  static McpTestClient client;

  @BeforeAll
  static void start() {
    marked = new MarkedLake(folder);
    client = McpTestClient.serve(Main::run, marked.lake.config(MarkedLake.ACCESS));
  }

  @AfterAll
  static void stop() {
    client.close();
    marked.close();
  }

  @Test
  void theOtherColumnsAreReadWithEveryDeleteApplied() {
    assertThat(rows("SELECT id FROM t.customers ORDER BY id")).isEqualTo("[[1],[3],[4]]");
    assertThat(rows("FROM t.customers WHERE id = 1"))
        .isEqualTo("[[1,\"name 1\",{\"city\":\"Oslo\"},[{\"kind\":\"home\"}]]]");
    assertThat(rows("SELECT count(*) FROM t.customers AT (VERSION => 'early')")).isEqualTo("[[2]]");
    assertThat(rows("FROM t.regional WHERE name = 'a' ORDER BY id"))
        .isEqualTo("[[1,\"a\"],[2,\"a\"]]");
    assertThat(rows("SELECT count(*) FROM t.names")).isEqualTo("[[3]]");
    assertThat(rows("SELECT max(readable_metrics.id.upper_bound) FROM t.\"customers$files\""))
        .isEqualTo("[[4]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT vipemail FROM t.customers",
        "SELECT id FROM t.customers WHERE vipemail > 'a'",
        "SELECT id FROM t.customers ORDER BY vipemail",
        "SELECT id FROM t.customers AT (VERSION => 'early') WHERE vipmail > 'a'",
        "SELECT id FROM t.customers WHERE address.vipzip > 'a'",
        "SELECT count(*) FROM t.regional WHERE vipregion > 'a'"
      })
  void aHiddenColumnIsAsUnknownAsAnyOther(String sql) {
    assertThat(client.error("run_query", "sql", sql))
        .startsWith("invalid_sql:")
        .containsPattern("not found|Could not find");
  }

  @Test
  void aDeniedTableLooksAsOneThatDoesNotExist() {
    for (String table : List.of("t.vipsalaries", "viphr.reviews")) {
      assertThat(client.error("load_table", "table", table).replace("vip", "zzz"))
          .startsWith("not_found")
          .isEqualTo(client.error("load_table", "table", table.replace("vip", "zzz")));
    }
  }

  @Test
  void anotherSpellingThatTheCatalogAnswersToFindsNothing() {
    try (StubServer lenient =
            new StubServer(
                request ->
                    request
                        .withPath(request.path().replace("%40main", ""))
                        .forward(marked.lake.server().uri()));
        McpTestClient open =
            McpTestClient.serve(
                Main::run, DemoCatalog.config(lenient.uri(), folder.resolve("open")));
        McpTestClient limited =
            McpTestClient.serve(
                Main::run,
                DemoCatalog.config(lenient.uri(), folder.resolve("limited"), MarkedLake.ACCESS))) {
      for (String table : List.of("t.vipsalaries@main", "t.ranked@main", "viphr@main.reviews")) {
        assertThat(open.call("load_table", "table", table).has("columns")).isTrue();
        assertThat(limited.error("load_table", "table", table)).startsWith("not_found");
      }
    }
  }

  @Test
  void routesThatCannotHideAColumnRefuse() {
    assertThat(client.error("list_partitions", "table", "t.regional"))
        .startsWith("forbidden: Table t.regional is partitioned by a column that is hidden");
    assertThat(client.error("optimize_plan", "table", "t.ranked"))
        .startsWith("forbidden: Table t.ranked is sorted or keyed");
    for (String view : List.of("filtered", "starred", "former", "nested")) {
      assertThat(client.error("run_query", "sql", "SELECT id FROM t." + view))
          .startsWith("forbidden: View t.");
    }
    assertThat(client.error("run_query", "sql", "FROM t.broken"))
        .startsWith("not_found: Cannot read (a hidden path) of table t.broken");
  }

  @Test
  void descriptionsStayTrue() {
    assertThat(client.call("load_table", "table", "t.regional").get("partitioning"))
        .hasToString("[\"(a hidden column)\",\"name\"]");
    assertThat(
            client
                .call("load_table", "table", "t.customers")
                .get("properties")
                .has("write.metadata.metrics.column.name"))
        .isTrue();
    assertThat(client.call("profile", "table", "t.customers").toString())
        .doesNotContain("dropped_columns");
  }

  @Test
  void checkReportsEachPatternThatMatchesNothing() throws IOException {
    Files.writeString(folder.resolve("model.yaml"), MarkedLake.MODEL);
    CommandRun sound =
        CommandRun.of(
            Main::run,
            "check",
            "--config",
            marked.lake.config(MarkedLake.ACCESS, "\"semantic_models\": [\"../model.yaml\"]"));
    assertThat(sound.out()).contains("ok    access   7 patterns, each with a match", "ok    model");
    assertThat(sound.status()).isZero();

    CommandRun typos =
        CommandRun.of(
            Main::run,
            "check",
            "--config",
            marked.lake.config(
                """
        "access": {"allow": ["T.*"], "deny": ["t.salarys"],
                   "rules": [{"callers": "owner", "hidden_columns": ["t.customers.vipmail", "t.customers.mail"]}]}"""));
    assertThat(
            typos
                .out()
                .lines()
                .filter(line -> line.startsWith("FAIL"))
                .map(line -> line.replaceFirst(" matches nothing.*", "")))
        .containsExactly(
            "FAIL  access   t.salarys in access.deny",
            "FAIL  access   t.customers.mail in access.rules[0].hidden_columns");
    assertThat(typos.status()).isEqualTo(1);
  }

  @Test
  void checkSaysWhenTheRulesLeaveItNoTableToTry() {
    Path config =
        marked.lake.config(
            "\"access\": {\"rules\": [{\"callers\": \"owner\", \"allow\": \"t.*\"}]}");
    assertThat(CommandRun.of(Main::run, "check", "--config", config).out())
        .contains("skip  table    found none that access allows to this caller");
  }

  @Test
  void aPatternThatCouldNeverMatchIsAConfigError() {
    assertThat(
            CommandRun.of(
                    Main::run,
                    "check",
                    "--config",
                    marked.lake.config(
                        """
        "access": {"deny": ["hr", "a.b, c.d", "a..b"], "hidden_columns": ["customers.email"], "hiden_columns": [],
                   "allow": [], "rules": [{"groups": [], "allow": "*"}]}"""))
                .out())
        .contains(
            "access.deny holds \"hr\"",
            "holds \"a.b, c.d\"",
            "holds \"a..b\"",
            "must be one namespace.table.column",
            "did you mean hidden_columns",
            "access.allow is empty",
            "access.rules[0].groups is empty");
  }

  private static String rows(String sql) {
    return client.call("run_query", "sql", sql).get("rows").toString();
  }
}
