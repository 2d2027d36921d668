package io.icebergexplorer.server.query;

import static io.icebergexplorer.server.query.AnalystLake.CLIENT;
import static io.icebergexplorer.server.query.AnalystLake.LAKE;
import static io.icebergexplorer.server.query.AnalystLake.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class PagingTest {
  @Test
  void aSmallResultComesWholeAndALargeOneAsAFirstLook() {
    JsonNode small =
        CLIENT.call("run_query", "sql", "SELECT range, 'row ' || range FROM range(229)");
    assertThat(small.get("rows")).hasSize(229);
    assertThat(small.get("total_rows").asInt()).isEqualTo(229);
    assertThat(small.has("next_cursor")).isFalse();

    JsonNode large = CLIENT.call("run_query", "sql", "FROM range(2000)");
    assertThat(large.get("rows")).hasSize(100);
    assertThat(large.get("summary").asText())
        .startsWith("The first 100 of 2,000 rows")
        .contains("next_cursor");
    assertThat(CLIENT.call("run_query", "sql", "FROM range(2000)", "max_rows", 2000).get("rows"))
        .hasSize(2000);
  }

  @Test
  void pagesComeFromTheOneRunWhileTheTableCanBeLoaded() {
    TableWriter t = table("paged", "id long");
    t.append(LongStream.range(0, 250).mapToObj(t::row).toList());
    String sql = "SELECT id FROM t.paged ORDER BY random()";
    List<JsonNode> pages =
        new ArrayList<>(List.of(CLIENT.call("run_query", "sql", sql, "max_rows", 90)));
    String cursor = pages.get(0).get("next_cursor").asText();
    t.append(t.row(999L));
    JsonNode usage = CLIENT.call("show_usage").get("queries");

    pages.add(CLIENT.call("run_query", "cursor", cursor));
    pages.add(
        CLIENT.call("run_query", "sql", sql, "cursor", pages.get(1).get("next_cursor").asText()));

    assertThat(
            pages.stream()
                .flatMap(page -> page.get("rows").valueStream())
                .map(row -> row.get(0).asLong()))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 250).boxed().toList());
    assertThat(pages.get(2).get("summary").asText())
        .isEqualTo("Rows 181 to 250 of 250, kept from the query's run.");
    assertThat(pages.get(2).get("truncated").asBoolean()).isFalse();
    assertThat(pages.get(2).at("/read/bytes").asLong()).isZero();
    assertThat(CLIENT.call("show_usage").get("queries")).isEqualTo(usage);
    assertThat(CLIENT.error("run_query", "sql", "SELECT 1", "cursor", cursor))
        .contains("is not of this result");

    LAKE.catalog().dropTable(TableIdentifier.of("t", "paged"), false);
    assertThat(CLIENT.error("run_query", "cursor", cursor))
        .startsWith("not_found: This is no longer available");
  }

  @Test
  void aResultTooLargeToKeepEndsByPointingToExport() {
    JsonNode page = CLIENT.call("run_query", "sql", "FROM range(1000000)", "max_rows", 100_000);
    int rows = page.get("rows").size();
    while (page.has("next_cursor")) {
      assertThat(page.toString()).hasSizeLessThan(17_000);
      page = CLIENT.call("run_query", "cursor", page.get("next_cursor").asText());
      assertThat(page.at("/rows/0/0").asInt()).isEqualTo(rows);
      rows += page.get("rows").size();
    }
    assertThat(rows).isEqualTo(10_000);
    assertThat(page.has("total_rows")).isFalse();
    assertThat(page.get("truncated").asBoolean()).isTrue();
    assertThat(page.get("summary").asText()).endsWith("or use export_query.");
  }

  @Test
  void theConfigsCapHoldsForEachPage() {
    try (McpTestClient capped =
        McpTestClient.serve(Main::run, LAKE.config("\"limits\": {\"max_rows\": 100}"))) {
      assertThat(capped.call("run_query", "sql", "FROM range(229)").get("rows")).hasSize(100);
      JsonNode first = capped.call("run_query", "sql", "FROM range(229)", "max_rows", 229);
      assertThat(first.get("rows")).hasSize(100);
      assertThat(
              capped
                  .call(
                      "run_query",
                      "cursor",
                      first.get("next_cursor").asText().replaceFirst("100$", "900"))
                  .get("rows"))
          .hasSize(100);
    }
  }

  @Test
  void anAnalyzedPlanPagesToo() {
    String plan =
        CLIENT
            .call("explain_query", "sql", "FROM range(229)", "analyze", true)
            .get("plan_id")
            .asText();
    assertThat(CLIENT.call("run_query", "plan_id", plan).get("rows")).hasSize(229);
  }

  @Test
  void badArgumentsSayWhatToDo() {
    assertThat(CLIENT.error("run_query", "sql", "SELECT 1", "max_rows", 0))
        .startsWith("invalid_argument: Give max_rows 1 or more");
    assertThat(CLIENT.error("run_query", "cursor", "100"))
        .startsWith("invalid_argument: The cursor '100'");
    assertThat(CLIENT.error("run_query", "cursor", "0123456789abcdef-100-100"))
        .startsWith("plan_expired: This cursor's rows are gone");
  }

  @Tag("slow")
  @Test
  void aThousandColumnsKeepToTheSizeLimit() {
    TableWriter t =
        table(
            "wide",
            IntStream.range(0, 1000)
                .mapToObj(i -> "measurement_" + i + " string")
                .collect(joining(", ")));
    t.append(t.row(IntStream.range(0, 1000).mapToObj(i -> "value " + i).toArray()));

    for (String sql :
        List.of("FROM t.wide", "FROM t.wide WHERE false", "SELECT 1 AS " + "a".repeat(40_000))) {
      assertThat(CLIENT.call("run_query", "sql", sql).toString()).hasSizeLessThan(17_000);
    }
    assertThat(CLIENT.call("explain_query", "sql", "FROM t.wide").toString())
        .hasSizeLessThan(17_000);
    JsonNode result = CLIENT.call("run_query", "sql", "FROM t.wide");
    int shown = result.get("columns").size();
    assertThat(result.at("/rows/0"))
        .hasSize(shown)
        .last()
        .hasToString("\"value " + (shown - 1) + "\"");
    assertThat(result.get("summary").asText())
        .contains("Only the first " + shown + " of 1,000 columns fit");
  }
}
