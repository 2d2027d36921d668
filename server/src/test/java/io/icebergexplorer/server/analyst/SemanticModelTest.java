package io.icebergexplorer.server.analyst;

import static io.icebergexplorer.server.analyst.AnalystLake.LAKE;
import static io.icebergexplorer.server.analyst.AnalystLake.plain;
import static io.icebergexplorer.server.analyst.AnalystLake.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SemanticModelTest {
  private static final String MODEL =
      """
      version: 0.2.0.dev0
      semantic_model:
        - name: flying
          ai_context: Delays are in minutes.
          unknown_key: 1
          datasets:
            - name: flights
              source: warehouse.t.BTS_LEGS
              ai_context: {synonyms: [trips, NO]}
              fields:
                - {name: lateness, description: After the timetable, expression: &delay {dialects: [{dialect: ANSI_SQL, expression: depDelay}]}}
                - {name: tardiness, expression: *delay}
                - {name: on_time, expression: {dialects: [{dialect: MDX, expression: x}, {dialect: ANSI_SQL, expression: "origin <> 'é' AND depDelay < 15"}]}}
            - {name: home, source: t.airports, primary_key: iata}
            - {name: crew, source: t.crew}
          relationships:
            - {name: leaves, from: flights, to: home, from_columns: [origin], to_columns: [iata]}
            - {name: based, from: crew, to: home, from_columns: [base], to_columns: [iata]}
          metrics:
            - name: punctual
              ai_context: {synonyms: [reliability]}
              expression: {dialects: [{dialect: ANSI_SQL, expression: COUNT(*) FILTER (flights.on_time)}]}
            - {name: payroll, expression: {dialects: [{dialect: ANSI_SQL, expression: SUM(salary)}]}}
      """;

  @TempDir Path folder;

  @Test
  void showsMeaningWhoseSqlRuns() throws IOException {
    try (McpTestClient client = McpTestClient.serve(Main::run, config(MODEL, UTF_8))) {
      JsonNode found = client.call("list_tables", "search", "reliability").at("/tables/0");
      assertThat(found.at("/matched/0").asText()).startsWith("metric punctual: COUNT(*)");
      assertThat(found.get("instructions").asText()).isEqualTo("Delays are in minutes.");
      JsonNode table = client.call("load_table", "table", "t.bts_legs");
      assertThat(plain(table.at("/meaning/synonyms"))).isEqualTo("['trips','NO','flights']");
      assertThat(plain(table.at("/columns/2/synonyms"))).isEqualTo("['lateness','tardiness']");
      JsonNode join = table.at("/meaning/relationships/0");
      assertThat(
              rows(
                  client,
                  "SELECT %s FROM %s JOIN %s ON %s"
                      .formatted(
                          table.at("/meaning/metrics/0/sql").asText(),
                          join.get("many").asText(),
                          join.get("one").asText(),
                          join.get("on").asText())))
          .isEqualTo("[[14]]");
      assertThat(
              client
                  .call("load_table", "table", "t.airports")
                  .at("/meaning/primary_key/0")
                  .asText())
          .isEqualTo("iata");

      config("semantic_model: [", UTF_8);
      assertThat(client.call("load_table", "table", "t.crew").get("summary").asText())
          .contains("1 semantic model file cannot be read");
    }
  }

  @Test
  @Tag("slow")
  void itsPrimaryKeyPairsUpdates() throws IOException {
    Path model =
        Files.writeString(
            folder.resolve("keys.yaml"),
            "semantic_model: [{name: m, datasets: [{name: d, source: t.renamed, primary_key: [id]}]}]");
    try (TestLake lake = new TestLake(folder.resolve("lake"));
        McpTestClient client =
            McpTestClient.serve(
                Main::run,
                lake.config("\"semantic_models\": " + Json.write(List.of(model.toString()))))) {
      TableWriter t = lake.create("renamed", TestLake.schema("id int, name string"));
      DataFile old = t.append(t.row(1, "old")).get(0);
      t.table()
          .newOverwrite()
          .deleteFile(old)
          .addFile(t.dataFile(List.of(t.row(1, "new"))))
          .commit();
      assertThat(client.call("table_changes", "table", "t.renamed").get("summary").asText())
          .contains("0 deleted and 1 updated", "paired by id");
    }
  }

  @Test
  void showsNothingOfWhatTheCallerMayNotSee() throws IOException {
    Path config =
        config(
            MODEL,
            UTF_8,
            "\"access\": {\"deny\": [\"t.crew\"], \"hidden_columns\": [\"t.bts_legs.depDelay\"]}");
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      assertThat(client.call("list_tables", "search", "payroll lateness reliability").get("tables"))
          .isEmpty();
      assertThat(
              client.call("load_table", "table", "t.airports").toString()
                  + client.call("load_table", "table", "t.bts_legs")
                  + rows(client, "FROM information_schema.columns")
                  + rows(client, "SHOW TABLES")
                  + rows(client, "DESCRIBE t.bts_legs"))
          .contains("leaves")
          .doesNotContain("crew", "depDelay", "punctual", "on_time");
    }
  }

  @Test
  void checkNamesEachReferenceThatDoesNotResolve() throws IOException {
    assertThat(check("\uFEFF" + MODEL.replace("\n", "\r\n"), UTF_16LE).out())
        .contains("ok    model    flying has 3 datasets, 2 relationships and 2 metrics");
    CommandRun broken =
        check(
            MODEL
                .replace("t.crew", "t.staff")
                .replace("depDelay <", "depDelai <")
                .replace("to: home, from_columns: [origin]", "to: hom, from_columns: [origin]")
                .replace("key: iata", "key: icao"),
            UTF_8);
    assertThat(broken.status()).isEqualTo(1);
    assertThat(broken.out())
        .contains(
            "Dataset crew: There is no table t.staff.",
            "Field flights.on_time: t.bts_legs has no column depDelai. Did you mean depDelay?",
            "Relationship leaves: There is no dataset hom. Did you mean home?",
            "Relationship based: Its dataset crew has no table.",
            "A key of home: t.airports has no column icao.",
            "Metric payroll: No dataset has a field salary.");
    assertThat(check(MODEL.replace("source: t.crew", "table: t.crew"), UTF_8).out())
        .contains("The entry on line 15 has no source.");
    assertThat(check(MODEL.replace("version: ", "version:\u00a0"), UTF_8).out())
        .contains("Line 1 has a no-break space");
    assertThat(check(MODEL.replace("source: t.crew", "source:\u00a0t.crew"), UTF_8).out())
        .contains("Line 15 has a no-break space");
    assertThat(check(MODEL, ISO_8859_1).out()).contains("saved as UTF-8");
  }

  @Test
  void theDemosModelResolves() {
    assertThat(CommandRun.of(Main::run, "check", "--demo").out())
        .contains("ok    model    office_supplies");
  }

  private CommandRun check(String model, Charset charset) throws IOException {
    return CommandRun.of(Main::run, "check", "--config", config(model, charset));
  }

  private Path config(String model, Charset charset, String... more) throws IOException {
    Path file = Files.writeString(folder.resolve("model.yaml"), model, charset);
    return LAKE.config(
        Stream.concat(
                Stream.of("\"semantic_models\": " + Json.write(List.of(file.toString()))),
                Stream.of(more))
            .toArray(String[]::new));
  }
}
