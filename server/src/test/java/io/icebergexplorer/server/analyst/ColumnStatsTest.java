package io.icebergexplorer.server.analyst;

import static io.icebergexplorer.server.analyst.AnalystLake.LAKE;
import static io.icebergexplorer.server.analyst.AnalystLake.plain;
import static io.icebergexplorer.server.analyst.AnalystLake.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnStatsTest {
  @AutoClose
  private static final McpTestClient CLIENT = McpTestClient.serve(Main::run, LAKE.config());

  @Test
  void describesEveryColumnInOneCall() {
    JsonNode stats = CLIENT.call("column_stats", "table", "t.bts_legs");
    assertThat(stats.get("rows").asInt()).isEqualTo(100);
    assertThat(plain(stats.at("/columns/1/top_values")))
        .isEqualTo("[{'value':'ORD','count':75},{'value':'ZRH','count':25}]");
    assertThat(plain(stats.at("/columns/2")))
        .isEqualTo(
            "{'name':'depDelay','type':'int','nulls':20,'distinct':80,'min':1,'max':80,'mean':40.5,'quantiles':{'p5':4,'p25':20,'p50':40,'p75':60,'p95':76},'top_values':[]}");
    assertThat(
            rows(
                CLIENT,
                "SELECT quantile_disc(depDelay, [0.05, 0.25, 0.5, 0.75, 0.95]) FROM t.bts_legs"))
        .isEqualTo("[[[4,20,40,60,76]]]");
  }

  @Test
  void takesStructsListsAndNoRows() {
    JsonNode columns =
        CLIENT
            .call("column_stats", "table", "t.airports", "columns", List.of("place", "gates"))
            .get("columns");
    assertThat(columns.findValuesAsText("name"))
        .containsExactly("place.city", "place.altitude", "gates");
    assertThat(columns.findValuesAsText("max")).containsExactly("Zürich", "NaN", "[1, 2]");
    assertThat(CLIENT.call("column_stats", "table", "t.crew").findValuesAsText("distinct"))
        .containsExactly("0", "0");
  }

  @Test
  void readsNothingForAPartitionColumnAndPassesTheGateForOthers() {
    try (McpTestClient client =
        McpTestClient.serve(Main::run, LAKE.config("\"limits\": {\"ask_above_bytes\": 0}"))) {
      LAKE.s3().clearRequests();
      JsonNode free =
          client.call(
              "column_stats",
              "table",
              "t.bts_legs",
              "columns",
              List.of("carrier"),
              "filter",
              "carrier <> 'LX' -- small");
      assertThat(plain(free.at("/columns/0/top_values")))
          .isEqualTo("[{'value':'AA','count':60},{'value':'LH','count':30}]");
      assertThat(client.error("column_stats", "table", "t.bts_legs"))
          .startsWith("declined:")
          .contains("name fewer columns");
      assertThat(client.error("column_stats", "table", "t.bts_legs", "max_bytes", 1))
          .startsWith("refused:");
      assertThat(client.error("run_query", "sql", "SUMMARIZE t.airports")).startsWith("declined:");
      assertThat(client.questions()).hasSize(2);
      assertThat(LAKE.dataReads()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '~',
      value = {
        "ohare, Chicago O'Hare International",
        "ZURICH, Flughafen Zürich",
        "o'hare internashional, Chicago O'Hare International"
      })
  void findsHowAValueIsSpelled(String typed, String spelled) {
    assertThat(
            CLIENT
                .call(
                    "column_stats",
                    "table",
                    "t.airports",
                    "columns",
                    List.of("Full Name"),
                    "matching",
                    typed)
                .findValuesAsText("value"))
        .containsExactly(spelled);
  }

  @Test
  void isPointedAtByATextFilterThatMatchedNothing() {
    assertThat(
            CLIENT
                .call(
                    "run_query",
                    "sql",
                    "SELECT count(*) FROM t.airports WHERE place.city = 'Zurich'")
                .at("/warnings/0/message")
                .asText())
        .startsWith("place.city has 'Zürich'. column_stats")
        .endsWith(
            "{\"table\":\"t.airports\",\"columns\":[\"place.city\"],\"matching\":\"Zurich\"}");
    assertThat(
            CLIENT
                .call(
                    "run_query",
                    "sql",
                    "SELECT count(*) FROM t.airports WHERE place.city = 'Zürich'")
                .has("warnings"))
        .isFalse();
    assertThat(
            CLIENT
                .call(
                    "run_query",
                    "sql",
                    "FROM t.airports WHERE iata = 'ZRH' AND place.altitude = 204")
                .has("warnings"))
        .isFalse();
    assertThat(
            CLIENT
                .call("run_query", "sql", "FROM t.bts_legs WHERE carrier = 'lh'")
                .at("/warnings/0/message")
                .asText())
        .startsWith("If you expected rows");
    assertThat(
            CLIENT
                .call("column_stats", "table", "t.airports", "matching", "Zurich")
                .get("columns")
                .findValuesAsText("name"))
        .containsExactly("\"Full Name\"", "place.city");
  }

  @Test
  @Tag("slow")
  void leavesOutWhatSaysLittle(@TempDir Path folder) {
    try (TestLake lake = new TestLake(folder);
        McpTestClient client = McpTestClient.serve(Main::run, lake.config())) {
      TableWriter t =
          lake.create("strikes", TestLake.schema("airport string, model string, speed int"));
      t.append(
          IntStream.range(0, 200)
              .mapToObj(i -> t.row("CHICAGO O'HARE INTL", "OA-10A", i / 2))
              .toList());
      assertThat(
              client
                  .call("column_stats", "table", "t.strikes", "matching", "ohare")
                  .findValuesAsText("value"))
          .containsExactly("CHICAGO O'HARE INTL");
      assertThat(
              client
                  .call("column_stats", "table", "t.strikes", "columns", List.of("speed"))
                  .at("/columns/0/top_values"))
          .hasSize(10);
    }
  }

  @Test
  void refusesWhatIsNoConditionOrColumn() {
    assertThat(CLIENT.error("column_stats", "table", "t.crew", "filter", "true) OR (true"))
        .startsWith("invalid_sql: A filter is one condition");
    assertThat(CLIENT.error("column_stats", "table", "t.crew", "filter", "nvl(salary, 0) > 1"))
        .endsWith("coalesce(...). Correct the filter.");
    assertThat(CLIENT.error("column_stats", "table", "t.crew", "columns", List.of("salery")))
        .contains("Did you mean salary?");
  }

  @Test
  void estimatesWithinIntervalsWhenTheExactAnswerCostsTooMuch(@TempDir Path folder) {
    try (McpTestClient demo =
        McpTestClient.serve(
            Main::run, DemoCatalog.config(folder, "\"limits\": {\"ask_above_bytes\": \"1MiB\"}"))) {
      JsonNode stats =
          demo.call(
              "column_stats",
              "table",
              "sales.orders",
              "columns",
              List.of("amount", "channel"),
              "approximate",
              true);
      assertThat(stats.at("/approximate/sampled_share").asDouble()).isStrictlyBetween(0.0, 1.0);
      assertThat(stats.at("/read/bytes").asLong()).isBetween(1L, 1L << 20);
      assertThat(stats.at("/columns/0/mean").asDouble())
          .isBetween(
              stats.at("/columns/0/intervals/mean/0").asDouble(),
              stats.at("/columns/0/intervals/mean/1").asDouble());
      assertThat(stats.at("/columns/0").has("distinct")).isFalse();
      assertThat(stats.at("/columns/1/top_values").findValuesAsText("value"))
          .containsExactlyInAnyOrder("web", "mobile", "marketplace", "phone");
      assertThat(
              demo.error(
                  "run_query",
                  "sql",
                  "PIVOT sales.orders ON category USING sum(amount) GROUP BY country",
                  "approximate",
                  true,
                  "max_bytes",
                  900_000))
          .startsWith("unsupported:");
      for (String withoutSelect :
          List.of("SUMMARIZE sales.orders", "FROM sales.orders", "TABLE sales.orders")) {
        assertThat(demo.error("run_query", "sql", withoutSelect, "max_bytes", 900_000))
            .startsWith("refused:")
            .contains("Cheaper queries");
      }
      assertThat(demo.questions()).isEmpty();
    }
  }

  @Test
  void summarizes() {
    assertThat(CLIENT.call("run_query", "sql", "SUMMARIZE t.bts_legs").get("summary").asText())
        .contains("only approximates");
    assertThat(
            rows(
                CLIENT,
                "SELECT column_name, min, max, null_percentage FROM (SUMMARIZE t.bts_legs)"))
        .isEqualTo(
            "[['carrier','AA','LX','0.00'],['origin','ORD','ZRH','0.00'],['depDelay','1','80','20.00']]");
    assertThat(
            CLIENT
                .call(
                    "run_query",
                    "sql",
                    "SUMMARIZE SELECT depDelay FROM t.bts_legs WHERE carrier = 'LH'")
                .at("/rows/0/2")
                .asText())
        .isEqualTo("61");
  }
}
