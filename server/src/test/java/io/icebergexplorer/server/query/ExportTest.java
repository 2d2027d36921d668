package io.icebergexplorer.server.query;

import static io.icebergexplorer.server.query.AnalystLake.CLIENT;
import static io.icebergexplorer.server.query.AnalystLake.CONFIG;
import static io.icebergexplorer.server.query.AnalystLake.LAKE;
import static io.icebergexplorer.server.query.AnalystLake.read;
import static io.icebergexplorer.server.query.AnalystLake.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import io.modelcontextprotocol.spec.McpSchema.BlobResourceContents;
import io.modelcontextprotocol.spec.McpSchema.TextResourceContents;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
  private static final String AWKWARD =
      """
      SELECT 9007199254740993 AS id, 'a,"b"' || chr(10) || 'é' AS "=text", '' AS empty, NULL AS nothing, '=1+1' AS formula,
        '-5' AS minus, 0.25::DECIMAL(2, 2) AS share, 12345678901234567890.123 AS amount, 'nan'::DOUBLE AS nan, 0.1::FLOAT AS tenth,
        TIMESTAMPTZ '2025-01-31 09:00:00.5Z' AS seen, DATE '2025-01-31' AS day, from_hex('00ff') AS bytes,
        {'at': [TIMESTAMP '2025-01-31 09:00:00'], 'm': MAP {'k': 'inf'::DOUBLE}} AS nested, sum(9223372036854775807) AS id
      FROM range(3)""";

  @Test
  void csvKeepsValuesAndDefusesFormulas() throws IOException {
    JsonNode export = CLIENT.call("export_query", "sql", AWKWARD);

    assertThat(path(export))
        .hasParent(CONFIG.resolveSibling("state/exports/local"))
        .content(UTF_8)
        .isEqualTo(
            """
        id,'=text,empty,nothing,formula,minus,share,amount,nan,tenth,seen,day,bytes,nested,id_1
        9007199254740993,"a,""b""
        é","",,'=1+1,-5,0.25,12345678901234567890.123,nan,0.1,2025-01-31T09:00:00.5Z,2025-01-31,00ff,"{""at"":[""2025-01-31T09:00:00""],""m"":{""k"":""Infinity""}}",27670116110564327421
        """);
    assertThat(export.get("row_count").asLong()).isEqualTo(1);
    assertThat(export.get("bytes").asLong()).isEqualTo(Files.size(path(export)));
    assertThat(((TextResourceContents) read(CLIENT, export.get("uri").asText())).text())
        .isEqualTo(Files.readString(path(export)));
  }

  @Test
  void jsonLinesAreValidJsonWithEveryDigit() {
    assertThat(path(CLIENT.call("export_query", "sql", AWKWARD, "format", "jsonl")))
        .content(UTF_8)
        .isEqualTo(
            """
        {"id":9007199254740993,"=text":"a,\\"b\\"\\né","empty":"","nothing":null,"formula":"=1+1","minus":"-5","share":0.25,\
        "amount":12345678901234567890.123,"nan":"NaN","tenth":0.1,"seen":"2025-01-31T09:00:00.5Z","day":"2025-01-31","bytes":"00ff",\
        "nested":{"at":["2025-01-31T09:00:00"],"m":{"k":"Infinity"}},"id_1":27670116110564327421}
        """);
  }

  @Test
  void aDecimalBelowOneStartsWithZero() {
    String widest = "0.12345678901234567890123456789012345678";
    String sql =
        "SELECT -0.25::DECIMAL(2, 2) AS a, ['0.12345678901234567891'::DECIMAL(20, 20)] AS b, '%s'::DECIMAL(38, 38) AS c"
            .formatted(widest);
    assertThat(path(CLIENT.call("export_query", "sql", sql)))
        .hasContent("a,b,c\n-0.25,[0.12345678901234567891]," + widest);
    assertThat(path(CLIENT.call("export_query", "sql", sql, "format", "jsonl")))
        .hasContent("{\"a\":-0.25,\"b\":[0.12345678901234567891],\"c\":\"" + widest + "\"}");
    assertThat(AnalystLake.text(CLIENT.call("run_query", "sql", sql).get("rows")))
        .isEqualTo("[['-0.25',['0.12345678901234567891'],'" + widest + "']]");
  }

  @Test
  void parquetKeepsTypesAndAPlanKeepsItsSnapshot() throws SQLException {
    assertThat(
            parquet(
                path(CLIENT.call("export_query", "sql", AWKWARD, "format", "parquet")),
                "concat_ws(' ', id, id_1, formula, typeof(seen), nested.m.k)"))
        .isEqualTo("9007199254740993 27670116110564327421 =1+1 TIMESTAMP WITH TIME ZONE inf");

    TableWriter t = table("exported", "id long");
    t.append(LongStream.range(0, 20_000).mapToObj(t::row).toList());
    String plan =
        CLIENT
            .call("explain_query", "sql", "FROM t.exported ORDER BY id DESC")
            .get("plan_id")
            .asText();
    t.append(t.row(-1L));
    JsonNode export = CLIENT.call("export_query", "plan_id", plan, "format", "parquet");

    assertThat(path(export).getFileName().toString()).matches("t\\.exported-\\w{10}\\.parquet");
    assertThat(parquet(path(export), "concat_ws(' ', count(*), first(id), last(id))"))
        .isEqualTo("20000 19999 0");
    LAKE.catalog().dropTable(TableIdentifier.of("t", "exported"), false);
    assertThatThrownBy(() -> read(CLIENT, export.get("uri").asText()))
        .hasMessageContaining("no longer available");
  }

  @Tag("slow")
  @Test
  void rowsKeepTheirOrderAcrossDuckDbsBatches() throws IOException {
    Path file =
        path(
            CLIENT.call(
                "export_query", "sql", "SELECT range FROM range(400000) ORDER BY range DESC"));
    assertThat(Files.readAllLines(file).stream().skip(1).mapToInt(Integer::parseInt).toArray())
        .isEqualTo(IntStream.range(0, 400_000).map(i -> 399_999 - i).toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "parquet"})
  void theServersOwnSecretsAreMasked(String format) throws IOException, SQLException {
    Secrets.remember("export\"secret\\1");
    JsonNode export =
        CLIENT.call(
            "export_query",
            "format",
            format,
            "sql",
            "SELECT 'is ' || s AS plain, [{'s': s}] AS nested, to_json(s) AS json, -1 AS file_row_number FROM (SELECT 'export\"' || 'secret\\1' AS s)");

    String content =
        format.equals("parquet")
            ? parquet(path(export), "concat(plain, nested::VARCHAR, json)")
            : Files.readString(path(export));
    assertThat(content).doesNotContain("secret").contains("is [redacted]");
    assertThat(export.get("summary").asText()).contains("own secrets");
  }

  @Tag("slow")
  @Test
  void aFailureLeavesNoFileAndTheUsersOwnFilesStay(@TempDir Path folder) throws IOException {
    Path own =
        Files.writeString(
            Files.createDirectories(folder.resolve("local")).resolve("mine.csv"), "mine");
    TableWriter t = table("unexported", "id long");
    t.append(t.row(1L));
    try (McpTestClient client =
        McpTestClient.serve(
            Main::run,
            LAKE.config(
                "\"export_dir\": " + Json.write(folder.toString()),
                "\"limits\": {\"export_bytes\": \"100KiB\", \"ask_above_bytes\": 0}"))) {
      assertThat(client.error("export_query", "sql", "FROM range(1000000000000)"))
          .startsWith("limit_exceeded: The file would be over 100 KiB (limits.export_bytes)");
      assertThat(client.error("export_query", "sql", "FROM range(25000)"))
          .startsWith("limit_exceeded:");
      assertThat(
              client.error(
                  "export_query",
                  "sql",
                  "SELECT CAST(if(range < 9000, '1', 'x') AS INT) FROM range(10000)"))
          .startsWith("invalid_sql:");
      assertThat(client.error("export_query", "sql", "FROM t.unexported")).startsWith("declined:");
      assertThat(client.error("run_query", "sql", "COPY t.unexported TO 'x.csv'"))
          .startsWith("not_read_only:")
          .contains("export_query");
      assertThat(folder.resolve("local").toFile().list()).containsExactly("mine.csv");

      for (int i = 0; i < 12; i++) {
        assertThat(path(client.call("export_query", "sql", "FROM range(18000)"))).exists();
      }
      assertThat(folder.resolve("local").toFile().list())
          .hasSize(11)
          .contains(own.getFileName().toString());
    }
  }

  @Tag("slow")
  @Test
  void aRemoteCallerGetsAResourceThatNobodyElseCanRead() throws IOException {
    String ana = "ana-" + "0".repeat(30);
    String bo = "bo-" + "1".repeat(30);
    Path config =
        LAKE.config("\"http\": {\"tokens\": {\"ana\": \"%s\", \"bo\": \"%s\"}}".formatted(ana, bo));
    try (RunningServer server = RunningServer.start(Main::run, "--config", config);
        McpTestClient owner = server.connect(RunningServer.Transport.STREAMABLE, ana);
        McpTestClient other = server.connect(RunningServer.Transport.STREAMABLE, bo)) {
      JsonNode export =
          owner.call("export_query", "sql", "SELECT repeat('é', 500) AS text FROM range(8500)");
      String uri = export.get("uri").asText();
      assertThat(export.has("path")).isFalse();
      assertThat(export.get("summary").asText()).contains(uri, "?part=2");
      assertThatThrownBy(() -> read(owner, uri)).hasMessageContaining("read it in parts");
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      for (String part : List.of("?part=1", "?part=2")) {
        joined.write(
            Base64.getDecoder().decode(((BlobResourceContents) read(owner, uri + part)).blob()));
      }
      assertThat(joined.toString(UTF_8).equals("text\n" + ("é".repeat(500) + "\n").repeat(8500)))
          .isTrue();
      assertThatThrownBy(() -> read(other, uri + "?part=1"))
          .hasMessageContaining("You have no export");

      String cursor =
          owner.call("run_query", "sql", "FROM range(1000)").get("next_cursor").asText();
      assertThat(other.error("run_query", "cursor", cursor)).startsWith("plan_expired:");
      assertThat(owner.call("run_query", "cursor", cursor).at("/rows/0/0").asInt()).isEqualTo(100);
    }
  }

  @Test
  void theCommandWritesAllRowsOrKeepsWhatWasThere(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("Rows.CSV");
    CommandRun run =
        CommandRun.of(
            Main::run,
            "query",
            "--config",
            CONFIG,
            "--output",
            file,
            "SELECT range AS n FROM range(1000)");
    assertThat(run.err()).startsWith("Wrote 1,000 rows");
    assertThat(Files.readAllLines(file)).hasSize(1001).startsWith("n", "0");

    assertThat(
            CommandRun.of(Main::run, "query", "--config", CONFIG, "-o", file, "SELECT error('no')")
                .status())
        .isNotZero();
    assertThat(
            CommandRun.of(
                    Main::run,
                    "query",
                    "--config",
                    CONFIG,
                    "-o",
                    folder.resolve("rows.xlsx"),
                    "SELECT 1")
                .err())
        .contains(".csv, .parquet or .jsonl");
    assertThat(Files.readAllLines(file)).hasSize(1001);
    assertThat(folder.toFile().list()).containsExactly("Rows.CSV");
  }

  @Tag("slow")
  @Test
  void tenMillionRowsPassThroughLessMemoryThanTheyFill() throws IOException {
    TableWriter t = table("large", "id long, note string");
    DataFile first =
        t.dataFile(
            LongStream.range(0, 200_000)
                .mapToObj(id -> t.row(id, "A note of some length on row " + id))
                .toList());
    byte[] bytes = t.table().io().newInputFile(first.location()).newStream().readAllBytes();
    List<DataFile> copies = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      String location = first.location() + i + ".parquet";
      try (OutputStream copy = t.table().io().newOutputFile(location).create()) {
        copy.write(bytes);
      }
      copies.add(DataFiles.builder(t.table().spec()).copy(first).withPath(location).build());
    }
    t.commit(copies, List.of());
    Path config =
        LAKE.config(
            "\"limits\": {\"memory\": \"128MiB\", \"spill_bytes\": 0, \"ask_above_bytes\": \"1GiB\"}");
    try (McpTestClient client = McpTestClient.builder().inNewJvm("serve", "--config", config)) {
      for (String format : List.of("csv", "jsonl", "parquet")) {
        JsonNode export = client.call("export_query", "format", format, "sql", "FROM t.large");
        assertThat(export.get("row_count").asLong()).isEqualTo(10_000_000);
        Files.delete(path(export));
      }
      JsonNode union =
          client.call(
              "export_query",
              "format",
              "parquet",
              "sql",
              "FROM t.large WHERE id < 50000 UNION ALL FROM t.large WHERE id >= 150000");
      assertThat(union.get("row_count").asLong()).isEqualTo(5_000_000);
      Files.delete(path(union));
    }
  }

  private static Path path(JsonNode export) {
    return Path.of(export.get("path").asText());
  }

  private static String parquet(Path file, String expression) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT "
                    + expression
                    + " FROM read_parquet("
                    + Sql.string(file.toString())
                    + ")")) {
      result.next();
      return result.getString(1);
    }
  }
}
