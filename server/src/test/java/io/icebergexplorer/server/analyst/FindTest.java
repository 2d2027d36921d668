package io.icebergexplorer.server.analyst;

import static io.icebergexplorer.server.analyst.AnalystLake.LAKE;
import static io.icebergexplorer.server.analyst.AnalystLake.plain;
import static io.icebergexplorer.server.analyst.AnalystLake.rows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindTest {
  @AutoClose
  private static final McpTestClient CLIENT = McpTestClient.serve(Main::run, LAKE.config());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      departures | t.bts_legs | comment
      the airport | t.airports | name
      delays | t.bts_legs | column depDelay
      where they took off | t.bts_legs | comment of origin: Where it took off
      altitudes | t.airports | column place.altitude
      salery | t.crew | column salary
      air ports | t.airports | name
      """)
  void ranksTablesAndSaysWhatMatched(String search, String best, String matched) {
    JsonNode first = CLIENT.call("list_tables", "search", search).at("/tables/0");
    assertThat(first.path("name").asText()).isEqualTo(best);
    assertThat(first.at("/matched/0").asText()).isEqualTo(matched);
    assertThat(first.get("columns")).isNotEmpty();
  }

  @Test
  void saysWhenASearchFindsNothing() {
    JsonNode none = CLIENT.call("list_tables", "search", "volcano");
    assertThat(none.get("tables")).isEmpty();
    assertThat(none.get("summary").asText()).startsWith("Of 4 tables, none matches 'volcano'.");
    assertThat(CLIENT.call("list_tables", "search", "crew of the Zeppelin").get("summary").asText())
        .contains("t.crew. Not found: Zeppelin.");
    assertThat(CLIENT.error("list_tables", "search", "?!")).startsWith("invalid_argument:");
    assertThat(
            CLIENT
                .call("list_tables", "search", "airports", "column", "city")
                .findValuesAsText("name"))
        .containsExactly("t.airports");
  }

  @Test
  void namesTheOtherTablesWhenNoneHasMostOfTheWords() {
    assertThat(
            CLIENT.call("list_tables", "search", "crew spotting volcanoes").get("summary").asText())
        .endsWith("Besides, t has airports, airports_archive_2019, bts_legs.");
    assertThat(CLIENT.call("list_tables", "search", "crew salary").get("summary").asText())
        .doesNotContain("Besides");
  }

  @Test
  @Tag("slow")
  void aDigitThatEndsAShortNameIsPartOfIt(@TempDir Path folder) {
    try (TestLake lake = new TestLake(folder);
        McpTestClient client = McpTestClient.serve(Main::run, lake.config())) {
      lake.create("air", TestLake.schema("co2_ppm double"));
      lake.create("flights_2k", TestLake.schema("co_pilot string"));
      assertThat(client.call("list_tables", "search", "CO2").findValuesAsText("name"))
          .containsExactly("t.air");
    }
  }

  @Test
  void countsTheTablesOfANamespace() {
    assertThat(plain(CLIENT.call("list_namespaces").get("namespaces")))
        .isEqualTo("[{'name':'t','tables':4}]");
  }

  @Test
  void loadsChosenColumns() {
    assertThat(
            CLIENT
                .call("load_table", "table", "t.airports", "columns", List.of("PLACE", "*name"))
                .get("columns")
                .findValuesAsText("name"))
        .containsExactly("\"Full Name\"", "place", "place.city", "place.altitude");
    assertThat(CLIENT.error("load_table", "table", "t.airports", "columns", List.of("iatta")))
        .contains("Did you mean iata?");
  }

  @Test
  void listsAFewPartitionsFromEitherEnd() {
    JsonNode smallest =
        CLIENT.call(
            "list_partitions",
            "table",
            "t.bts_legs",
            "order_by",
            "rows",
            "direction",
            "asc",
            "limit",
            2);
    assertThat(smallest.findValuesAsText("partition")).containsExactly("carrier=LX", "carrier=LH");
    assertThat(smallest.get("next_cursor").asText()).isEqualTo("2");
    assertThat(
            CLIENT
                .call("list_partitions", "table", "t.bts_legs", "direction", "desc", "limit", 1)
                .findValuesAsText("partition"))
        .containsExactly("carrier=LX");
    assertThat(CLIENT.error("list_partitions", "table", "t.bts_legs", "limit", 0))
        .startsWith("invalid_argument:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT name FROM (SHOW TABLES) | [['airports'],['airports_archive_2019'],['bts_legs'],['crew']]
      SELECT count(*) FROM (SHOW TABLES FROM T) | [[4]]
      SHOW NAMESPACES | [['iceberg_catalog','t']]
      DESCRIBE t.bts_legs | [['carrier','VARCHAR','NO',null,null,null],['origin','VARCHAR','YES',null,null,'Where it took off'],['depDelay','INTEGER','YES',null,null,null]]
      SELECT column_name, column_type FROM (DESCRIBE SELECT avg(depDelay) AS mean FROM t.bts_legs) | [['mean','DOUBLE']]
      SELECT count(*) FROM (DESCRIBE SELECT * EXCLUDE (origin) FROM t.bts_legs) | [[2]]
      SELECT count(*) FROM information_schema.tables | [[4]]
      SELECT table_type, table_comment, row_count FROM information_schema.tables x WHERE x.table_name LIKE 'b%' AND row_count > 0 | [['BASE TABLE','One row for each departure.',100]]
      SELECT table_name FROM information_schema.columns WHERE table_name = 'crew' AND ordinal_position = 2 OR column_name = 'gates' ORDER BY 1 | [['airports'],['crew']]
      SELECT tables.table_name, count(*) FROM information_schema.tables JOIN iceberg_catalog.INFORMATION_SCHEMA.COLUMNS c USING (table_schema, table_name) GROUP BY 1 ORDER BY 2 DESC LIMIT 1 | [['airports',4]]
      FROM information_schema.columns WHERE table_schema = 'none' | []
      """)
  void answersSqlAboutTheCatalogFromMetadata(String sql, String answer) {
    JsonNode result = CLIENT.call("run_query", "sql", sql);
    assertThat(plain(result.get("rows"))).isEqualTo(answer);
    assertThat(result.get("tier").asText()).isEqualTo("metadata");
  }

  @Test
  void correctsAnotherEnginesSqlAndPivots() {
    assertThat(CLIENT.error("run_query", "sql", "SELECT TOP 1 nvl(city, iata) FROM t.airports"))
        .endsWith("Corrected SQL:\nSELECT coalesce(place.city, iata) FROM t.airports LIMIT 1");
    String pivot = "PIVOT t.bts_legs ON carrier GROUP BY origin ORDER BY origin";
    assertThat(CLIENT.call("explain_query", "sql", pivot).get("staged").asBoolean()).isTrue();
    assertThat(rows(CLIENT, pivot)).isEqualTo("[['ORD',45,23,7],['ZRH',15,7,3]]");
  }
}
