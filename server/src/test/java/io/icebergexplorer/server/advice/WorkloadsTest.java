package io.icebergexplorer.server.advice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.text.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Reading workloads as people save them. The engines' own logs are read in {@code WorkloadLogsIT}.
 */
class WorkloadsTest {
  static final String LOOKUP = "SELECT payload FROM db.t0 WHERE tenant_id = 7 AND region <> 'é;,'";
  static final String RANGE = "SELECT \"user_id\"\nFROM db.t0 WHERE user_id > 10";
  static final String FILTERS =
      "[{\"column\":\"tenant_id\",\"equality\":1,\"range\":0},{\"column\":\"user_id\",\"equality\":0,\"range\":1}]";

  @TempDir static Path folder;
  static ShapedTables tables;

  @BeforeAll
  static void start() throws IOException {
    tables = new ShapedTables(folder);
    tables.add(Shape.of(10, 1, 10, Duration.ofDays(1)).daily().manifests(1));
  }

  @AfterAll
  static void stop() {
    tables.close();
  }

  static JsonNode text(String... texts) {
    return tables.client.call(
        "optimize_plan", "table", "db.t0", "workload", Map.of("text", List.of(texts)));
  }

  @Tag("slow")
  @Test
  void skipsStatementsThatEndTheirWorkerAndReadsTheRest() {
    String crash =
        "SELECT (repeat('[', 500000) || repeat(']', 500000))::JSON::VARIANT IS NULL FROM db.t0";
    String endless =
        "SELECT " + "nullif(".repeat(30) + "user_id" + ", 1)".repeat(30) + " FROM db.t0";
    JsonNode workload = text(crash, LOOKUP, endless, RANGE).get("workload");
    assertThat(workload.get("filters").toString()).isEqualTo(FILTERS);
    assertThat(workload.at("/skipped/0/count").asInt()).isEqualTo(2);
  }

  static JsonNode file(byte[] content) throws IOException {
    Files.write(folder.resolve("export"), content);
    return tables.client.call(
        "optimize_plan", "table", "db.t0", "workload", Map.of("files", "export"));
  }

  static String refusal(String file) {
    return tables.client.error(
        "optimize_plan", "table", "db.t0", "workload", Map.of("files", file));
  }

  static String csv(String header, String delimiter, String newline) {
    return header
        + newline
        + Stream.of(LOOKUP, RANGE)
            .map(
                sql ->
                    "1"
                        + delimiter
                        + '"'
                        + sql.replace("\"", "\"\"")
                        + '"'
                        + delimiter
                        + "2048"
                        + newline)
            .collect(joining(newline));
  }

  static Stream<byte[]> exports() throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(csv("id,query,physical_input_bytes", ",", "\n").getBytes(UTF_8));
    }
    Stream<String> texts =
        Stream.of(
            "-- a note; with a semicolon\n" + LOOKUP + ";\n/* ; */" + RANGE,
            LOOKUP + "\n\n" + RANGE + "\n",
            "\ufeff" + csv("QUERY_ID,QUERY_TEXT,BYTES_SCANNED", ",", "\r\n"),
            "Query history\n\n" + csv("Id|Query|Data scanned", "|", "\n") + "||\n",
            Json.write(List.of(Map.of("QUERY_TEXT", LOOKUP), Map.of("QUERY_TEXT", RANGE))),
            "[{\"bytes_scanned\": NaN, \"query\": %s}, {\"bytes_scanned\": 1e999, \"query\": %s},]"
                .formatted(Json.write(LOOKUP), Json.write(RANGE)),
            Json.write(Map.of("query", LOOKUP))
                + "\n{\"query\": \"cut\n"
                + Json.write(Map.of("query", RANGE)),
            Json.write(
                Map.of(
                    "QueryExecutions",
                    Stream.of(LOOKUP, RANGE)
                        .map(
                            sql ->
                                Map.of(
                                    "Query",
                                    sql,
                                    "Status",
                                    Map.of("State", "SUCCEEDED"),
                                    "Statistics",
                                    Map.of("DataScannedInBytes", 5)))
                        .toList())));
    return Stream.concat(
        texts.map(text -> text.getBytes(UTF_8)),
        Stream.of(
            zipped.toByteArray(),
            csv("id;Query Text;bytes", ";", "\r\n").getBytes(Charset.forName("windows-1252")),
            ("\ufeff" + csv("id\tquery\tbytes", "\t", "\r\n"))
                .getBytes(StandardCharsets.UTF_16LE)));
  }

  @ParameterizedTest
  @MethodSource("exports")
  void readsEachWayOfSaving(byte[] export) throws IOException {
    JsonNode workload = file(export).path("workload");
    assertThat(workload.path("used").asInt()).as(workload.toString()).isEqualTo(2);
    assertThat(workload.path("filters").toString()).isEqualTo(FILTERS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
    SELECT payload FROM db.t0 WHERE tenant_id = ?                                       | tenant_id 1 0
    SELECT payload FROM db.t0 WHERE tenant_id IN (:1, :2) AND payload LIKE '%:1 $2%'    | tenant_id 1 0
    SELECT payload FROM db.t0 WHERE :least <= user_id                                   | user_id 0 1
    SELECT payload FROM db.t0 WHERE event_date BETWEEN $1 AND $2                        | event_date 0 1
    SELECT payload FROM db.t0 WHERE event_time >= '2025-01-01'::TIMESTAMP_NTZ           | event_time 0 1
    SELECT payload FROM db.t0 WHERE event_date = TO_DATE('2025-01-01', 'YYYY-MM-DD')    | event_date 1 0
    SELECT payload FROM db.t0 WHERE TO_DATE(event_time) = '2025-01-01'                  | event_time 0 1
    SELECT payload FROM db.t0 WHERE event_time::DATE >= DATE '2025-01-01'               | event_time 0 1
    SELECT payload FROM db.t0 WHERE date(event_time) = DATE '2025-01-01'                | event_time 0 1
    SELECT 1 FROM db.t0 WHERE event_time < from_iso8601_timestamp('2025-01-01T00:00Z')  | event_time 0 1
    DELETE FROM db.t0 WHERE user_id = 7                                                 | user_id 1 0
    UPDATE db.t0 t SET payload = (SELECT 'x' WHERE true) WHERE t.user_id > 7            | user_id 0 1
    MERGE INTO db.t0 t USING (SELECT * FROM s) s ON t.user_id = s.user_id WHEN MATCHED THEN DELETE | user_id 1 0
    """)
  void losesNoFilterToAnotherEnginesSpelling(String sql, String use) {
    JsonNode workload = text(sql).path("workload");
    assertThat(
            workload
                .path("filters")
                .valueStream()
                .map(filter -> filter.valueStream().map(JsonNode::asText).collect(joining(" "))))
        .as(workload.toString())
        .containsExactly(use);
    assertThat(workload.has("lost_filters")).isFalse();
  }

  @Test
  void namesAFilterThatIsStillLostAndReadsKafkasEnvelope() {
    JsonNode plan =
        text(
            Json.write(
                Map.of(
                    "eventPayload",
                    Map.of(
                        "metadata",
                        Map.of(
                            "query",
                            "SELECT 1 FROM db.t0 WHERE user_id = own_udf(3)",
                            "queryState",
                            "FINISHED")),
                    "eventMetadata",
                    Map.of())));
    assertThat(plan.at("/workload/lost_filters/0/condition").asText()).contains("own_udf(3)");
    assertThat(plan.get("summary").asText()).contains("1 filter could not be read");
  }

  @Test
  void tiesColumnsToTheirTable() {
    JsonNode workload =
        text(
                "SELECT o.total, approx_set(e.payload) FROM prod.db.t0 e JOIN shop.orders o ON o.user_id = e.user_id AND e.tenant_id IN (1, 5) WHERE o.region = 'eu' AND o.user_id = 5",
                "WITH t0 AS (SELECT * FROM other.t0) SELECT * FROM t0 WHERE product_id = 1",
                "INSERT INTO report SELECT * FROM (SELECT user_id AS u FROM `db`.`t0`) WHERE u >= 10")
            .path("workload");
    assertThat(workload.path("used").asInt()).isEqualTo(2);
    assertThat(workload.path("filters").toString()).isEqualTo(FILTERS);
  }

  @Test
  void readsOtherEnginesDateArithmetic() {
    for (String since :
        List.of(
            "date_add('day', -2, current_date)",
            "DATEADD(day, -2, CURRENT_DATE())",
            "date_sub(current_date(), 2)",
            "current_date - INTERVAL '2' DAY")) {
      assertThat(
              text("SELECT * FROM db.t0 WHERE event_date >= " + since)
                  .at("/workload/prune_rate")
                  .asDouble())
          .as(since)
          .isEqualTo(1);
    }
  }

  @Test
  void saysWhyQueriesWereSkipped() {
    JsonNode workload =
        text("query,state\n\""
                + LOOKUP
                + "\",FINISHED\nSELECT 1 FROM db.t0,FAILED\nSELECT 1 FROM db.t00,FINISHED\nDROP TABLE db.t0,FINISHED\n"
                + "SELECT 1 FROM db.t0 WHERE gone = 1,FINISHED\nSELECT FROM db.t0 WHERE (,FINISHED\n,FINISHED\n")
            .path("workload");
    assertThat(workload.path("used").asInt()).isEqualTo(1);
    assertThat(
            workload
                .path("skipped")
                .valueStream()
                .map(skipped -> skipped.path("count") + " " + skipped.path("reason").asText()))
        .containsExactly(
            "1 does not read this table",
            "1 is not a SELECT",
            "1 failed or was cancelled",
            "1 has no query text",
            "2 could not be parsed, or names columns that the table lacks");
  }

  @Test
  void takesTheFrequencyFromALogsTimes() {
    JsonNode plan =
        text(
            "query,start_time,bytes_scanned\n"
                + IntStream.rangeClosed(1, 11)
                    .mapToObj(
                        day ->
                            "SELECT * FROM db.t0,2025-03-%02d 10:00:00.000 -0800,\"1,500\""
                                .formatted(day))
                    .collect(joining("\n")));
    assertThat(plan.at("/assumptions/0").asText()).startsWith("33 queries a month");
    assertThat(plan.at("/workload/median_logged_bytes").asLong()).isEqualTo(1500);
    assertThat(plan.path("questions").toString()).doesNotContain("queries_per_month");
  }

  @Test
  void samplesALargeLog() {
    JsonNode workload =
        text("SELECT * FROM db.t0 WHERE tenant_id = 1;\n".repeat(6000)).path("workload");
    assertThat(workload.path("used").asInt()).isEqualTo(5000);
    assertThat(workload.at("/skipped/0/count").asInt()).isEqualTo(1000);
  }

  @Test
  void readsOnlyFromTheAllowedFolders(@TempDir Path outside) throws IOException {
    Path file = Files.writeString(outside.resolve("q.sql"), LOOKUP);
    Files.createSymbolicLink(folder.resolve("link.sql"), file);
    for (String name :
        List.of(
            file.toString(),
            folder.relativize(file).toString(),
            "link.sql",
            outside.resolve("missing.sql").toString())) {
      assertThat(refusal(name)).startsWith("forbidden:").contains("advice.workload_folders");
    }
    assertThat(tables.client.error("optimize_plan", "artifact", file)).startsWith("forbidden:");
    assertThat(refusal("missing.sql")).startsWith("not_found:");
  }

  @Test
  void refusesWhatIsTooLargeOrNoWorkload() throws IOException {
    try (RandomAccessFile sparse =
        new RandomAccessFile(folder.resolve("huge.csv").toFile(), "rw")) {
      sparse.setLength(1_000_000_001);
    }
    assertThat(refusal("huge.csv")).startsWith("limit_exceeded:").contains("1 GB");
    Files.writeString(folder.resolve("notes.txt"), "password=hunter22");
    assertThat(refusal("notes.txt")).startsWith("invalid_argument:").doesNotContain("hunter22");
    Files.write(folder.resolve("book.xlsx"), new byte[] {'P', 'K', 3, 4, 0});
    assertThat(refusal("book.xlsx")).contains("Save it as CSV");
  }
}
