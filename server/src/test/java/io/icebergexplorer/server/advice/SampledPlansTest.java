package io.icebergexplorer.server.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans that read a sample, on events that arrive in time order for 200 shops. */
@Tag("slow")
class SampledPlansTest {
  private static final Schema EVENTS =
      new Schema(
          Types.NestedField.optional(1, "at", Types.TimestampType.withZone()),
          Types.NestedField.optional(2, "shop", Types.StringType.get()),
          Types.NestedField.optional(3, "cents", Types.IntegerType.get()));
  private static final String[] SMALL_SIZES = {
    "write.target-file-size-bytes", "8388608", "write.parquet.row-group-size-bytes", "131072",
    "write.parquet.page-size-bytes", "2048", "write.parquet.dict-size-bytes", "4096"
  };
  private static final String CONFIG =
      "\"health\": {\"small_file_bytes\": \"256KiB\"}, \"rates\": {\"dollars_per_1000_requests\": 0}";
  private static final List<String> LOOKUPS =
      IntStream.range(0, 40)
          .mapToObj(n -> "SELECT * FROM t.%s WHERE shop = 's" + (100 + 5 * n) + "'")
          .toList();

  @TempDir static Path folder;
  static TestLake lake;
  static McpTestClient client;
  static long tableBytes;

  @BeforeAll
  static void start() {
    lake = new TestLake(folder);
    TableWriter events = lake.create("events", EVENTS, SMALL_SIZES);
    Random random = new Random(1);
    OffsetDateTime start = OffsetDateTime.parse("2025-01-01T00:00:00Z");
    List<Record> rows =
        IntStream.range(0, 300_000)
            .mapToObj(
                n ->
                    events.row(
                        start.plusMinutes(n / 8),
                        "s" + (100 + random.nextInt(200)),
                        random.nextInt(100)))
            .toList();
    tableBytes = events.append(rows).stream().mapToLong(DataFile::fileSizeInBytes).sum();
    lake.create("sorted", EVENTS, SMALL_SIZES)
        .append(
            rows.stream()
                .sorted(Comparator.comparing(row -> (String) row.getField("shop")))
                .toList());
    client = McpTestClient.serve(Main::run, lake.config(CONFIG));
  }

  @AfterAll
  static void stop() {
    client.close();
    lake.close();
  }

  @Test
  void withoutASampleNoDataIsReadAndTheOfferedPriceHolds() {
    lake.s3().clearRequests();
    JsonNode guess = plan("events", LOOKUPS, false).json();
    assertThat(lake.dataReads()).isEmpty();
    assertThat(guess.get("summary").asText()).contains("a guess from metadata; sample: true");

    JsonNode sample = plan("events", LOOKUPS, true).json().get("sample");
    assertThat(sample.get("price")).isEqualTo(guess.at("/sample/price"));
    assertThat(sample.get("rows").asLong()).isPositive();
    assertThat(lake.dataBytes())
        .isEqualTo(sample.at("/read/bytes").asLong())
        .isLessThanOrEqualTo(sample.at("/price/bytes").asLong())
        .isLessThan(tableBytes / 20);
    assertThat(lake.dataReads()).hasSizeLessThanOrEqualTo(sample.at("/price/requests").asInt());
    // The ledger has the sample's line, which is no query.
    assertThat(client.call("optimize_plan", "table", "t.events").at("/workload/skipped")).isEmpty();
  }

  @Test
  void aSampleThatThePersonDeclinesIsNotRead() {
    try (McpTestClient wary =
        McpTestClient.serve(
            Main::run, lake.config(CONFIG, "\"limits\": {\"ask_above_bytes\": 100}"))) {
      lake.s3().clearRequests();
      assertThat(wary.error("optimize_plan", "table", "t.events", "sample", true))
          .startsWith("declined:")
          .contains("Without sample");
      assertThat(lake.dataReads()).isEmpty();
    }
    assertThat(client.error("optimize_plan", "namespace", "t", "sample", true))
        .contains("sample is for one table");
  }

  @Test
  void aSortIsPredictedAsTheSameRowsAreWhenReallySorted() {
    List<String> withAScan =
        Stream.concat(LOOKUPS.stream(), Stream.of("SELECT * FROM t.%s")).toList();
    Advised plan = plan("events", withAScan, true);
    assertThat(plan.scenario("this_plan").get("layout").asText()).endsWith("sorted by shop");
    JsonNode predicted = plan.json().get("queries");
    JsonNode real = plan("sorted", withAScan, true).json().get("queries");
    assertThat(predicted.findValuesAsText("filter")).containsExactly("shop by value", "none");
    for (int kind = 0; kind < 2; kind++) {
      assertThat(predicted.get(kind).get("bytes_after").asDouble())
          .as(predicted + " " + real)
          .isCloseTo(real.get(kind).get("bytes_before").asDouble(), withinPercentage(15));
    }
    // The times lose their order, which no bound shows.
    assertThat(real.at("/1/bytes_before").asDouble())
        .isGreaterThan(1.4 * predicted.at("/1/bytes_before").asDouble());
  }

  @Test
  void aKindOfQueryThatThePlanMakesDearerIsNamed() {
    String oneDay = "SELECT cents FROM t.%s WHERE \"at\" >= '2025-01-10' AND \"at\" < '2025-01-11'";
    JsonNode plan =
        plan("events", Stream.concat(LOOKUPS.stream(), Stream.of(oneDay)).toList(), true).json();
    assertThat(plan.get("summary").asText()).contains("filter \"at by range\" get dearer");
    assertThat(
            client
                .call(
                    "optimize_plan",
                    "table",
                    "t.events",
                    "format",
                    "markdown",
                    "workload",
                    Map.of("text", List.of(oneDay.formatted("events"))))
                .get("markdown")
                .asText())
        .contains("| Filter | Queries | Today | After the plan |", "| at by range | 1 |");
    assertThat(plan.at("/queries/1/bytes_after").asDouble())
        .isGreaterThan(5 * plan.at("/queries/1/bytes_before").asDouble());
  }

  @Test
  void onlyACountThatWasMeasuredRulesOutABloomFilter() {
    assertThat(plan("events", LOOKUPS, false).rejection("bloom_filter")).doesNotContain("values");
    assertThat(plan("events", LOOKUPS, true).rejection("bloom_filter"))
        .contains("shop has about 200 values");
  }

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "gzip", "uncompressed"})
  void samplesEveryKindOfColumnBesideOnesThatItCannot(String codec) {
    Schema schema =
        new Schema(
            Types.NestedField.optional(
                1, "tags", Types.ListType.ofOptional(9, Types.StringType.get())),
            Types.NestedField.optional(2, "ratio", Types.DoubleType.get()),
            Types.NestedField.optional(3, "price", Types.DecimalType.of(30, 2)),
            Types.NestedField.optional(4, "key", Types.UUIDType.get()),
            Types.NestedField.optional(5, "paid", Types.BooleanType.get()),
            Types.NestedField.optional(6, "day", Types.DateType.get()),
            Types.NestedField.optional(7, "nothing", Types.LongType.get()));
    TableWriter t =
        lake.create(
            codec,
            schema,
            "write.parquet.compression-codec",
            codec,
            "write.parquet.page-row-limit",
            "200",
            "write.parquet.row-group-size-bytes",
            "262144");
    Random random = new Random(2);
    t.append(
        IntStream.range(0, 40_000)
            .mapToObj(
                n ->
                    t.row(
                        List.of("a", "b"),
                        n % 50 == 0 ? Double.NaN : random.nextGaussian(),
                        n % 3 == 0 ? null : BigDecimal.valueOf(random.nextInt(90), 2),
                        new UUID(random.nextLong(), random.nextLong()),
                        n % 2 == 0,
                        LocalDate.ofEpochDay(n / 100),
                        null))
            .toList());
    t.table()
        .updateSchema()
        .addColumn("later", Types.StringType.get())
        .renameColumn("ratio", "share")
        .commit();
    Advised plan =
        plan(
            codec,
            Stream.concat(
                    Collections.nCopies(20, "SELECT * FROM t.%s WHERE share BETWEEN 1 AND 1.1")
                        .stream(),
                    Stream.of(
                        "SELECT * FROM t.%s WHERE later = 'x' AND price = 0.5 AND paid AND nothing IS NULL"))
                .toList(),
            true);
    assertThat(plan.json().at("/sample/rows").asLong()).isGreaterThan(500);
    assertThat(plan.bytesPerQuery("targeted_sort"))
        .isBetween(1.0, plan.bytesPerQuery("do_nothing") / 2);
  }

  private static Advised plan(String table, List<String> queries, boolean sample) {
    return new Advised(
        client.call(
            "optimize_plan",
            "table",
            "t." + table,
            "engine",
            "duckdb",
            "sample",
            sample,
            "workload",
            Map.of("text", queries.stream().map(sql -> sql.replace("%s", table)).toList())));
  }
}
