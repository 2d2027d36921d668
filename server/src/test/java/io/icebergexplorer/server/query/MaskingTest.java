package io.icebergexplorer.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Masking keeps the server's secrets in, and changes no other value. */
class MaskingTest {
  private static final String SECRET = "masking-test\"s-key";
  private static final List<String> LOOK_ALIKES =
      List.of("Bearer 2024-bond", "https://h/f?sig=0123456789", "ftp://u:pw@h");

  static TestLake lake;
  static Path config;

  @BeforeAll
  static void write(@TempDir Path folder) {
    lake = new TestLake(folder);
    Schema schema = new Schema(NestedField.optional(1, "v", Types.StringType.get()));
    TableWriter bonds =
        lake.create(
            "bonds",
            PartitionSpec.builderFor(schema).identity("v").build(),
            "write.metadata.metrics.default",
            "full",
            "owner",
            LOOK_ALIKES.get(1));
    bonds.append(LOOK_ALIKES.stream().map(bonds::row).toList());
    config = lake.config("\"properties\": {\"my.password\": " + Json.write(SECRET) + "}");
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @Test
  void valuesThatOnlyLookLikeSecretsStayAsTheyAre() {
    String sql = "SELECT v, 'Bearer 2024-bond-series' FROM t.bonds ORDER BY v";
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      JsonNode result = client.call("run_query", "sql", sql);
      assertThat(result.get("rows").valueStream().map(row -> row.get(0).asText()))
          .containsExactlyInAnyOrderElementsOf(LOOK_ALIKES);
      assertThat(
              List.of(
                  result,
                  client.call("column_bounds", "table", "t.bonds"),
                  client.call("list_partitions", "table", "t.bonds")))
          .allSatisfy(
              shown ->
                  assertThat(shown.toString()).contains("2024-bond").doesNotContain(Secrets.MASK));
      assertThat(client.call("load_table", "table", "t.bonds").toString())
          .contains("sig=" + Secrets.MASK);
    }
    for (String format : List.of("csv", "json", "markdown")) {
      assertThat(
              CommandRun.of(Main::run, "query", "--config", config, "--format", format, sql).out())
          .contains(LOOK_ALIKES)
          .doesNotContain("redacted");
    }
  }

  @Test
  void aCellWithOneOfTheServersOwnSecretsIsMaskedWithAWarning() {
    String sql =
        "SELECT s, [s] AS nested, 'plain' AS other FROM (SELECT 'a ' || "
            + Sql.string(SECRET)
            + " AS s)";
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      JsonNode result = client.call("run_query", "sql", sql);
      assertThat(result.get("rows"))
          .hasToString("[[\"a [redacted]\",[\"a [redacted]\"],\"plain\"]]");
      assertThat(result.at("/warnings/0/code").asText()).isEqualTo("secret_masked");
      assertThat(result.get("summary").asText()).endsWith("A secret is masked in 2 values.");
    }
    CommandRun export =
        CommandRun.of(Main::run, "query", "--config", config, "--format", "csv", sql);
    assertThat(export.out()).doesNotContain("s-key");
    assertThat(export.err()).contains("Warning: One of this server's own secrets is masked");
  }

  /** In a process of its own, since a secret is remembered for the life of one. */
  @Tag("slow")
  @Test
  void aSecretThatIsOneOfOurWordsBreaksNoReportAndNoAdvice() {
    Path weak =
        lake.config(
            "\"properties\": {\"my.password\": \"iceberg\", \"other.password\": \"reports\"}",
            "\"limits\": {\"ask_above_bytes\": 0}");
    try (McpTestClient client =
        McpTestClient.builder().withoutElicitation().inNewJvm("serve", "--config", weak)) {
      JsonNode report = client.call("table_report", "table", "t.bonds");
      assertThat(Path.of(report.get("path").asText())).exists();
      assertThat(
              client
                  .sdk()
                  .readResource(new ReadResourceRequest(report.get("uri").asText(), null))
                  .contents())
          .hasSize(1);
      assertThat(client.error("run_query", "sql", "SELECT max(v || '') FROM t.bonds"))
          .contains("`iceberg-explorer query`");
    }
  }
}
