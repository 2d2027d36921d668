package io.icebergexplorer.server.query;

import static io.icebergexplorer.server.query.AnalystLake.CLIENT;
import static io.icebergexplorer.server.query.AnalystLake.CONFIG;
import static io.icebergexplorer.server.query.AnalystLake.LAKE;
import static io.icebergexplorer.server.query.AnalystLake.read;
import static io.icebergexplorer.server.query.AnalystLake.table;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.text.Json;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ImageContent;
import io.modelcontextprotocol.spec.McpSchema.TextResourceContents;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChartTest {
  private static final int FIRST_COLOR = 0xff2b7de1;

  @Test
  void givesAPictureAPageAndASummaryOfMoreRowsThanAReplyHolds() throws IOException {
    TableWriter t = table("readings", "day date, load_pct double");
    t.append(
        IntStream.range(0, 3000)
            .mapToObj(
                i ->
                    t.row(
                        LocalDate.of(2018, 1, 1).plusDays(i), i == 5 ? null : (Object) (i / 30.0)))
            .toList());

    CallToolResult result =
        CLIENT.result("chart_query", "sql", "SELECT * FROM t.readings ORDER BY day DESC");
    JsonNode output = Json.MAPPER.valueToTree(result.structuredContent());

    assertThat(output.toString()).hasSizeLessThan(1200);
    assertThat(output.get("summary").asText())
        .startsWith("Drew the line chart \"Load (%) by day\" with 2,999 points; fetched")
        .contains("Not drawn: 1 value", "Highest: 99.9667 at 2026-03-19", "First: 0 at 2018-01-01");
    byte[] png = Base64.getDecoder().decode(((ImageContent) result.content().get(1)).data());
    assertThat(Path.of(output.get("image_path").asText())).hasBinaryContent(png);
    assertThat(ImageIO.read(new ByteArrayInputStream(png)).getWidth()).isEqualTo(1200);
    assertThat(((TextResourceContents) read(CLIENT, output.get("uri").asText())).text())
        .isEqualTo(Files.readString(Path.of(output.get("path").asText())));
    assertThat(labels(drawn(output).get("x")))
        .containsExactly("2018", "2019", "2020", "2021", "2022", "2023", "2024", "2025", "2026");

    LAKE.catalog().dropTable(TableIdentifier.of("t", "readings"), false);
    assertThatThrownBy(() -> read(CLIENT, output.get("uri").asText()))
        .hasMessageContaining("no longer available");
  }

  @Test
  void barsAreAsTallAsTheirValues() throws IOException {
    JsonNode output =
        CLIENT.call("chart_query", "sql", "FROM (VALUES ('a', 3e6), ('b', 1e6)) v(name, n)");
    BufferedImage image = ImageIO.read(Path.of(output.get("image_path").asText()).toFile());
    IntToLongFunction height =
        x ->
            IntStream.range(0, image.getHeight())
                .filter(y -> image.getRGB(x, y) == FIRST_COLOR)
                .count();

    assertThat((double) height.applyAsLong(350) / height.applyAsLong(900))
        .isCloseTo(3, within(0.05));
    assertThat(labels(drawn(output).get("y")))
        .containsExactly("0", "0.5M", "1M", "1.5M", "2M", "2.5M", "3M", "3.5M");
  }

  @Test
  void findsTheSeriesAndStacksAreas() throws IOException {
    JsonNode chart =
        drawn(
            CLIENT.call(
                "chart_query",
                "kind",
                "area",
                "sql",
                "FROM (VALUES ('2025-01', 'web', 1), ('2025-01', 'shop', 2), ('2025-02', 'web', 9), ('2025-03', 'shop', 4), ('2025-03', 'web', 8)) v(month, channel, orders)"));

    assertThat(chart.get("title").asText()).isEqualTo("Orders by month and channel");
    assertThat(labels(chart.get("x"))).containsExactly("Jan\n2025", "Feb", "Mar");
    assertThat(chart.at("/series/0/points").findValuesAsText("y"))
        .containsExactly("2.0", "0.0", "4.0");
    assertThat(chart.at("/y/max").asDouble()).isEqualTo(14);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
"""
'Apr 1 2000', 'Feb 9 2000', 'Mar 1 2000'
'April 1, 2000', 'February 9, 2000', 'March 1, 2000'
'01-APR-2000', '09-FEB-2000', '01-MAR-2000'
'1 Apr 2000', '9 Feb 2000', '1 Mar 2000'
'2000/04/01 00:00', '2000/02/09 00:00', '2000/03/01 00:00'
""")
  void datesInWordsAreTimes(String dates) {
    assertThat(
            CLIENT
                .call(
                    "chart_query",
                    "sql",
                    "SELECT unnest([" + dates + "]) AS day, unnest([1, 3, 2]) AS n")
                .get("summary")
                .asText())
        .contains("First: 3 at 2000-02-09. Last: 1 at 2000-04-01.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
"""
line | 'May', 'March', 'January' | 1, 2, 3 | January March May
bar | 'Fri', 'Tue', 'Mon' | 1, 3, 2 | Mon Tue Fri
bar | 'Sun', 'Mon', 'Sat' | 1, 3, 2 | Sun Mon Sat
bar | 'Fri', 'Tue', 'Mon' | 3, 2, 1 | Fri Tue Mon
bar | 'May', 'Mary', 'Jan' | 1, 3, 2 | May Mary Jan
""")
  void monthsAndWeekdaysStandInOrderUnlessTheQueryChoseOne(
      String kind, String names, String values, String order) throws IOException {
    JsonNode output =
        CLIENT.call(
            "chart_query",
            "kind",
            kind,
            "sql",
            "SELECT unnest([" + names + "]) AS x, unnest([" + values + "]) AS y");
    assertThat(labels(drawn(output).get("x"))).containsExactly(order.split(" "));
  }

  @Test
  void saysWhatThePictureDoesNot() {
    assertThat(
            CLIENT
                .call(
                    "chart_query",
                    "kind",
                    "line",
                    "sql",
                    "FROM (VALUES ('01/02/2024', 1), ('02/01/2024', 2)) v(day, n)")
                .get("summary")
                .asText())
        .contains("day is text", "strptime");
    assertThat(
            CLIENT
                .call(
                    "chart_query", "kind", "scatter", "sql", "FROM (VALUES (1, 1), (2, 3), (3, 2))")
                .get("summary")
                .asText())
        .contains("of all points drawn is 0.50.");
  }

  @Test
  void aHistogramCountsEveryValueAndSaysWhatLiesBeyondItsAxis() throws IOException {
    JsonNode output =
        CLIENT.call(
            "chart_query",
            "kind",
            "histogram",
            "sql",
            "SELECT CASE range WHEN 0 THEN 1e9 WHEN 1 THEN NULL ELSE (range % 1000) / 10 END AS x FROM range(200000)");

    assertThat(output.get("summary").asText())
        .contains(
            "199,999 values in bins of 2.",
            "1 of them lie",
            "out to 1,000,000,000",
            "Not drawn: 1 value");
    assertThat(drawn(output).at("/series/0/points").findValuesAsText("y"))
        .hasSize(50)
        .startsWith("3998.0")
        .filteredOn("4000.0"::equals)
        .hasSize(49);
  }

  @Test
  void textFromRowsStaysText() throws IOException {
    Secrets.remember("chart-secret");
    JsonNode output =
        CLIENT.call(
            "chart_query",
            "title",
            "../<b>",
            "sql",
            "SELECT '</script><script>alert(1)</script>' || 'chart-' || 'secret' AS name, 1 AS n");

    assertThat(Path.of(output.get("path").asText()))
        .hasParent(CONFIG.resolveSibling("state/charts/local"))
        .content()
        .doesNotContain("<script>alert", "chart-secret");
    assertThat(drawn(output).at("/x/scale/names/0").asText())
        .isEqualTo("</script><script>alert(1)</script>[redacted]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"line", "bar", "area", "scatter", "histogram"})
  void oneValueOrExtremeOnesAreDrawn(String kind) {
    for (String rows : List.of("(0, 0)", "(1e-300, -1e300), (3e-300, 1e300)")) {
      assertThat(
              CLIENT
                  .result("chart_query", "kind", kind, "sql", "FROM (VALUES " + rows + ") v(x, y)")
                  .content())
          .as(rows)
          .last()
          .isInstanceOf(ImageContent.class);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      line | SELECT range, 1 FROM range(50001) | limit_exceeded: A chart takes up to 50,000 rows
      bar | SELECT concat('n', range), 1 FROM range(61) | limit_exceeded: A bar chart takes up to 60 names
      bar | SELECT 'n' AS name, range FROM range(2) | invalid_argument: Several rows have the same name
      line | SELECT 1, 2 WHERE false | invalid_argument: There is nothing to draw
      line | SELECT 1 AS n | invalid_argument: A chart needs a column for x and a number for y, but the query gives n INTEGER
      histogram | SELECT 'a' | invalid_argument: A histogram needs a number
      """)
  void whatCannotBeDrawnSaysWhy(String kind, String sql, String error) {
    assertThat(CLIENT.error("chart_query", "kind", kind, "sql", sql)).startsWith(error);
  }

  @Test
  void theToolsThatAHostCanShowNameTheirApps() {
    Map<String, String> apps =
        CLIENT.sdk().listTools().tools().stream()
            .filter(tool -> tool.meta() != null)
            .collect(
                toMap(
                    tool -> tool.name(),
                    tool -> Json.MAPPER.valueToTree(tool.meta()).at("/ui/resourceUri").asText()));

    assertThat(apps).containsOnlyKeys("chart_query", "table_report");
    assertThat(apps.values())
        .allSatisfy(
            uri -> assertThat(read(CLIENT, uri).mimeType()).isEqualTo("text/html;profile=mcp-app"));
  }

  @Tag("slow")
  @Test
  void anEstimateIsDrawnWithItsIntervals(@TempDir Path folder) throws IOException {
    try (McpTestClient demo = McpTestClient.serve(Main::run, DemoCatalog.config(folder))) {
      String sql =
          "SELECT channel, count(*) AS n FROM sales.orders WHERE delivery_note ILIKE '%loading dock%' GROUP BY 1 ORDER BY 1";
      String plan =
          demo.call("explain_query", "sql", sql, "approximate", true, "max_bytes", "6MiB")
              .get("plan_id")
              .asText();
      JsonNode output = demo.call("chart_query", "plan_id", plan);
      JsonNode interval = demo.call("run_query", "plan_id", plan).at("/approximate/intervals/0/1");
      JsonNode chart = drawn(output);

      assertThat(chart.at("/series/0/points/0/interval").valueStream().map(JsonNode::asDouble))
          .containsExactly(interval.get(0).asDouble(), interval.get(1).asDouble());
      assertThat(chart.at("/notes/0").asText())
          .startsWith("This is an estimate")
          .contains("95% intervals");
      assertThat(demo.error("export_query", "plan_id", plan)).startsWith("unsupported:");
    }
  }

  /** What the page is given to draw. */
  static JsonNode drawn(JsonNode output) throws IOException {
    String page = Files.readString(Path.of(output.get("path").asText()));
    return Json.MAPPER.readTree(page.substring(page.indexOf("{\"kind\"")));
  }

  private static List<String> labels(JsonNode axis) {
    return axis.get("ticks").findValuesAsText("label");
  }
}
