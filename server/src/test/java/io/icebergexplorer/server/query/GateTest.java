package io.icebergexplorer.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.testkit.s3.Fault;
import io.icebergexplorer.testkit.s3.S3Exchange;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The design's promises, through an MCP client and against an S3 endpoint that counts for itself.
 */
class GateTest {
  private static final int FILES = 8;
  private static final int TAIL = 64 * 1024;
  private static final String NARROW = "SELECT sum(id) FROM t.sales";
  private static final String WIDE = "SELECT max(note) FROM t.sales";

  static TestLake lake;

  /** Eight days of 4,000 rows, whose notes take about 400 KiB a day. */
  @BeforeAll
  static void write(@TempDir Path folder) {
    lake = new TestLake(folder);
    Schema schema =
        new Schema(
            NestedField.required(1, "id", Types.LongType.get()),
            NestedField.optional(2, "day", Types.DateType.get()),
            NestedField.optional(3, "note", Types.StringType.get()),
            NestedField.optional(4, "amount", Types.IntegerType.get()));
    TableWriter sales =
        lake.create(
            "sales",
            PartitionSpec.builderFor(schema).identity("day").build(),
            "write.parquet.row-group-size-bytes",
            "150000");
    Random random = new Random(1);
    sales.append(
        LongStream.range(0, FILES * 4000)
            .mapToObj(
                id -> {
                  byte[] note = new byte[100];
                  random.nextBytes(note);
                  return sales.row(
                      id,
                      LocalDate.of(2025, 1, 1).plusDays(id / 4000),
                      Base64.getEncoder().encodeToString(note),
                      random.nextInt(1000));
                })
            .toList());
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @BeforeEach
  void forgetRequests() {
    lake.s3().clearFaults();
    lake.s3().clearRequests();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        NARROW,
        WIDE,
        "SELECT sum(id + amount) FROM t.sales WHERE id BETWEEN 5000 AND 13000",
        "SELECT count(*) FROM t.sales a JOIN t.sales b ON a.id = b.amount"
      })
  void anExactPriceIsWhatTheEndpointCounts(String sql) {
    try (McpTestClient client = serve("")) {
      JsonNode plan = client.call("explain_query", "sql", sql);
      assertThat(plan.get("verdict").asText()).isEqualTo("allowed");
      assertThat(plan.at("/price/exact").asBoolean()).isTrue();
      assertOnlyFootersWereRead();
      lake.s3().clearRequests();

      JsonNode result = client.call("run_query", "plan_id", plan.get("plan_id").asText());
      long price = plan.at("/price/bytes").asLong();
      assertThat(lake.dataBytes())
          .isPositive()
          .isBetween((long) (price * 0.95), price)
          .isEqualTo(result.at("/read/bytes").asLong());
      assertThat(lake.dataReads().size())
          .isLessThanOrEqualTo(plan.at("/price/requests").asInt())
          .isEqualTo(result.at("/read/requests").asInt());
      assertThat(client.questions()).isEmpty();
    }
  }

  @Test
  void aSelfJoinReadsEachManifestOnce() {
    lake.s3().inject(request -> new Fault.Delay(Duration.ofMillis(50)));
    try (McpTestClient client = serve("")) {
      client.call(
          "explain_query", "sql", "SELECT count(*) FROM t.sales a JOIN t.sales b USING (id)");
      assertThat(
              lake.s3().requests().stream()
                  .map(S3Exchange::key)
                  .filter(key -> key.endsWith(".avro")))
          .isNotEmpty()
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void aNarrowQueryFetchesOnlyItsColumns() {
    try (McpTestClient client = serve("")) {
      assertThat(client.call("run_query", "sql", NARROW).at("/rows/0/0").asLong())
          .isEqualTo(31_999L * 32_000 / 2);
      long narrow = lake.dataBytes();
      client.call("run_query", "sql", WIDE);
      assertThat(narrow).isLessThan(lake.dataBytes() / 10);
    }
  }

  @Test
  void onlyAnExplicitYesFetchesMoreThanFooters() {
    try (McpTestClient client = serve("\"ask_above_bytes\": \"1MiB\"")) {
      assertThat(client.call("explain_query", "sql", WIDE).get("verdict").asText())
          .isEqualTo("needs_confirmation");
      assertThat(client.questions()).isEmpty();
      for (Person person :
          List.<Person>of(
              Person.DECLINES,
              Person.DISMISSES,
              question -> Person.accepting(Map.of("approve", false)),
              question -> Person.accepting(Map.of("approve", "true")),
              question -> Person.accepting(Map.of()))) {
        assertThat(client.answering(person).error("run_query", "sql", WIDE))
            .matches("(?s)(declined|confirmation_unavailable):.*");
      }
      assertThat(
              client
                  .answering(Person.DECLINES)
                  .error("explain_query", "sql", WIDE, "analyze", true))
          .startsWith("declined:");
      assertOnlyFootersWereRead();
      assertThat(client.questions().get(0))
          .contains(WIDE, "t.sales: 8 of 8 files", "MiB", "limits.ask_above_bytes");

      assertThat(client.answering(Person.APPROVES).call("run_query", "sql", WIDE).get("rows"))
          .hasSize(1);
      assertThat(client.call("show_usage").at("/queries/0/approved").asBoolean()).isTrue();
    }
  }

  @Test
  void aRefusalAsksNobodyAndOffersAlternativesThatKeepTheirPrices() {
    try (McpTestClient client =
        serve("\"ask_above_bytes\": \"600KiB\", \"refuse_above_bytes\": \"2MiB\"")
            .answering(Person.APPROVES)) {
      assertThat(client.error("run_query", "sql", "SELECT * FROM t.sales", "max_bytes", 1L << 40))
          .startsWith("refused:")
          .contains("limits.refuse_above_bytes", "Cheaper queries");
      assertOnlyFootersWereRead();

      JsonNode plan = client.call("explain_query", "sql", "SELECT * FROM t.sales");
      assertThat(plan.get("warnings").findValuesAsText("code"))
          .containsExactly("full_scan", "select_star");
      assertThat(plan.get("alternatives").findValuesAsText("sql"))
          .satisfiesExactly(
              sql -> assertThat(sql).endsWith("LIMIT 100"),
              sql -> assertThat(sql).contains(">= '2025-01-08'"),
              sql -> assertThat(sql).contains("EXCLUDE (note)"),
              sql -> assertThat(sql).contains("count(*)"));
      for (JsonNode alternative : plan.get("alternatives")) {
        lake.s3().clearRequests();
        assertThat(client.call("run_query", "sql", alternative.get("sql").asText()).get("rows"))
            .isNotEmpty();
        assertThat(lake.dataBytes()).isLessThanOrEqualTo(alternative.at("/price/bytes").asLong());
      }
      assertThat(client.questions()).isEmpty();
    }
  }

  @Test
  void maxBytesAndTheRequestLimitsApply() {
    // One fewer than the table has files, so that no choice of ranges keeps within it.
    try (McpTestClient client = serve("\"ask_above_requests\": 7")) {
      assertThat(client.error("run_query", "sql", WIDE, "max_bytes", 1000))
          .startsWith("refused:")
          .contains("max_bytes");
      assertThat(client.error("run_query", "sql", NARROW)).startsWith("declined:");
      assertThat(client.questions()).singleElement().asString().contains("ask_above_requests");
      assertOnlyFootersWereRead();
    }
  }

  @Test
  void withAnAskLimitOfZeroEveryDataReadIsPutToThePerson() {
    try (McpTestClient client = serve("\"ask_above_bytes\": 0")) {
      assertThat(
              client.call("run_query", "sql", "SELECT count(*) FROM t.sales").get("tier").asText())
          .isEqualTo("metadata");
      JsonNode plan = client.call("explain_query", "sql", NARROW);
      assertThat(plan.at("/price/exact").asBoolean()).isFalse();
      assertThat(plan.at("/price/estimate/bytes").asLong())
          .isBetween(1L, plan.at("/price/bytes").asLong());
      assertThat(client.error("run_query", "sql", "SELECT id FROM t.sales LIMIT 1"))
          .startsWith("declined:");
      assertThat(lake.dataReads()).isEmpty();

      client.answering(Person.APPROVES).call("run_query", "plan_id", plan.get("plan_id").asText());
      assertThat(lake.dataBytes()).isLessThanOrEqualTo(plan.at("/price/bytes").asLong());
      assertThat(lake.dataReads().size()).isLessThanOrEqualTo(plan.at("/price/requests").asInt());
      client.call("run_query", "sql", NARROW);
      assertThat(client.questions()).hasSize(2);
      client.call("run_query", "sql", "SELECT sum(amount) FROM t.sales");
      assertThat(client.questions()).hasSize(3);
    }
  }

  @Test
  void whatAnalyzeFetchedIsPaidOnce() {
    try (McpTestClient client = serve("")) {
      JsonNode analyzed = client.call("explain_query", "sql", WIDE, "analyze", true);
      assertThat(analyzed.at("/read/bytes").asLong()).isPositive();
      assertThat(analyzed.get("rows_scanned").asLong()).isEqualTo(32_000);
      assertThat(analyzed.get("operators").toString())
          .contains("AGGREGATE", "TABLE_SCAN t.sales: 32,000 rows");
      assertThat(client.progress()).isNotEmpty();
      lake.s3().clearRequests();

      JsonNode kept = client.call("run_query", "plan_id", analyzed.get("plan_id").asText());
      assertThat(client.call("run_query", "sql", WIDE).get("rows")).isEqualTo(kept.get("rows"));
      assertThat(
              client
                  .call("explain_query", "sql", "SELECT min(note) FROM t.sales")
                  .get("verdict")
                  .asText())
          .isEqualTo("free");
      assertThat(lake.dataReads()).isEmpty();
    }
  }

  @Test
  void manySmallQueriesUseUpTheAllowanceAndThenTheBudget() {
    try (McpTestClient client =
        serve("\"unasked_bytes_per_day\": \"1MiB\", \"bytes_per_day\": \"2MiB\"")
            .answering(Person.APPROVES)) {
      client.call("run_query", "sql", oneDay(1));
      client.call("run_query", "sql", oneDay(2));
      assertThat(client.questions()).isEmpty();
      client.call("run_query", "sql", oneDay(3));
      assertThat(client.questions()).singleElement().asString().contains("unasked_bytes_per_day");
      client.call("run_query", "sql", oneDay(4));
      client.result("run_query", "sql", oneDay(5));
      assertThat(client.error("run_query", "sql", oneDay(6)))
          .startsWith("refused:")
          .contains("limits.bytes_per_day");
      long counted =
          lake.s3().requests().stream()
              .filter(request -> !request.key().endsWith(".json"))
              .mapToLong(S3Exchange::bytesSent)
              .sum();
      assertThat(client.call("show_usage").at("/budget/used_bytes").asLong())
          .isEqualTo(counted)
          .isLessThanOrEqualTo(2 << 20);
    }
  }

  @Tag("slow")
  @Test
  void twoProcessesCannotOverspendOneBudget() {
    Path config = lake.config("\"limits\": {\"bytes_per_day\": \"2MiB\"}");
    // Slow reads keep every reservation open while the others are judged.
    lake.s3()
        .inject(
            request ->
                request.key().endsWith(".parquet")
                    ? new Fault.Delay(Duration.ofSeconds(1))
                    : Fault.NONE);
    try (McpTestClient here = McpTestClient.serve(Main::run, config);
        McpTestClient there = McpTestClient.builder().inNewJvm("serve", "--config", config)) {
      there.call("run_query", "sql", "SELECT count(*) FROM t.sales");
      List<String> outcomes =
          IntStream.rangeClosed(1, FILES)
              .mapToObj(
                  day ->
                      Parallel.start(
                          () ->
                              (day % 2 == 0 ? here : there)
                                  .result("run_query", "sql", oneDay(day))))
              .toList()
              .stream()
              .map(CompletableFuture::join)
              .map(
                  result ->
                      Boolean.TRUE.equals(result.isError())
                          ? McpTestClient.text(result).split(":")[0]
                          : "ran")
              .toList();
      assertThat(outcomes).containsOnly("ran", "refused");
      assertThat(lake.dataBytes()).isBetween(1L << 20, 2L << 20);
    }
  }

  @Test
  void aClientThatCannotAskIsToldTheWaysForward() {
    try (McpTestClient client =
        McpTestClient.builder()
            .withoutElicitation()
            .inProcess(
                Main::run,
                "serve",
                "--config",
                lake.config("\"limits\": {\"ask_above_bytes\": \"1MiB\"}"))) {
      assertThat(client.error("run_query", "sql", WIDE))
          .startsWith("confirmation_unavailable:")
          .contains("iceberg-explorer query", "client_prompt");
      assertOnlyFootersWereRead();
    }
  }

  @Test
  void confirmQueryRunsOnlyWhatThePersonWasShownAndOnlyOnce() {
    Path config =
        lake.config(
            "\"confirmation\": \"client_prompt\"", "\"limits\": {\"ask_above_bytes\": \"1MiB\"}");
    try (McpTestClient client =
        McpTestClient.builder()
            .withoutElicitation()
            .inProcess(Main::run, "serve", "--config", config)) {
      JsonNode plan = client.call("explain_query", "sql", WIDE);
      String id = plan.get("plan_id").asText();
      Map<?, ?> price = Json.MAPPER.convertValue(plan.get("price"), Map.class);
      assertThat(client.error("run_query", "plan_id", id))
          .startsWith("confirmation_unavailable:")
          .contains("confirm_query");
      assertThat(client.error("confirm_query", "plan_id", id, "sql", NARROW, "price", price))
          .startsWith("invalid_argument:");
      assertThat(
              client.error(
                  "confirm_query",
                  "plan_id",
                  id,
                  "sql",
                  WIDE,
                  "price",
                  Map.of("bytes", 10, "requests", 1)))
          .startsWith("invalid_argument:");
      assertOnlyFootersWereRead();
      assertThat(
              client.call("confirm_query", "plan_id", id, "sql", WIDE, "price", price).get("rows"))
          .hasSize(1);
      assertThat(client.error("confirm_query", "plan_id", id, "sql", WIDE, "price", price))
          .startsWith("plan_expired:");
    }
  }

  @Test
  void withoutALedgerNoDataIsRead() throws IOException {
    Path config = lake.config();
    Files.createDirectories(config.resolveSibling("state/ledger.sqlite"));
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      assertThat(client.error("run_query", "sql", NARROW))
          .startsWith("unavailable:")
          .contains("ledger");
      assertThat(
              client
                  .call("run_query", "sql", "SELECT count(*) FROM t.sales")
                  .at("/rows/0/0")
                  .asLong())
          .isEqualTo(32_000);
      assertThat(lake.dataReads()).isEmpty();
    }
  }

  @Tag("slow")
  @Test
  void theTimeoutStopsReadingButNotAPersonWhoThinks() {
    try (McpTestClient client = serve("\"ask_above_bytes\": 0, \"timeout_seconds\": 4")) {
      client.answering(
          question -> {
            new Cancellation().sleep(Duration.ofMillis(4200));
            return Person.APPROVES.answer(question);
          });
      assertThat(client.call("run_query", "sql", oneDay(1)).get("rows")).hasSize(1);
      lake.s3().clearRequests();
      lake.s3()
          .inject(
              request ->
                  request.key().endsWith(".parquet")
                      ? new Fault.Delay(Duration.ofMinutes(1))
                      : Fault.NONE);
      assertThat(client.answering(Person.APPROVES).error("run_query", "sql", WIDE))
          .startsWith("timeout:");
      assertThat(client.call("show_usage").at("/queries/0/outcome").asText()).isEqualTo("timeout");
      assertThat(lake.dataBytes()).isZero();
    }
  }

  @Test
  void aWorkingSetBeyondTheCacheIsRefusedBeforeItIsFetched() {
    try (McpTestClient client = serve("\"cache_bytes\": \"1MiB\"")) {
      assertThat(client.error("run_query", "sql", WIDE))
          .startsWith("limit_exceeded:")
          .contains("limits.cache_bytes");
      assertOnlyFootersWereRead();
      IntStream.rangeClosed(1, FILES).forEach(day -> client.call("run_query", "sql", oneDay(day)));
      assertThat(client.call("explain_query", "sql", oneDay(FILES)).get("verdict").asText())
          .isEqualTo("free");
      assertThat(client.call("explain_query", "sql", oneDay(1)).get("verdict").asText())
          .isEqualTo("allowed");
    }
  }

  @Test
  void warnsWithoutChangingTheSql(@TempDir Path folder) {
    try (McpTestClient client = McpTestClient.serve(Main::run, DemoCatalog.config(folder))) {
      Function<String, List<String>> warnings =
          sql -> client.call("explain_query", "sql", sql).get("warnings").findValuesAsText("code");
      assertThat(
              warnings.apply(
                  "SELECT sum(amount) FROM sales.orders WHERE ordered_at >= '2025-12-01'"))
          .isEmpty();
      assertThat(
              warnings.apply(
                  "SELECT sum(amount) FROM sales.orders WHERE ordered_at::VARCHAR LIKE '%-12-%'"))
          .containsExactly("full_scan", "filter_cannot_prune");
      assertThat(
              warnings.apply(
                  "SELECT sum(amount) FROM sales.orders JOIN sales.customers USING (customer_id)"))
          .containsExactly("soft_deletes", "full_scan", "unselective_join");
      assertThat(warnings.apply("SELECT count(*) FROM sales.customers WHERE NOT _fivetran_deleted"))
          .isEmpty();
      assertThat(warnings.apply("SELECT count(DISTINCT event_time) FROM web.events"))
          .contains("small_files");
      JsonNode all = client.call("run_query", "sql", "SELECT count(*) FROM sales.customers");
      assertThat(all.at("/rows/0/0").asLong()).isEqualTo(50_000);
      assertThat(all.at("/warnings/0/code").asText()).isEqualTo("soft_deletes");
    }
    lake.create(
        "history",
        new Schema(NestedField.optional(1, "_fivetran_active", Types.BooleanType.get())));
    try (McpTestClient client = serve("")) {
      assertThat(
              client.call("explain_query", "sql", "FROM t.history").at("/warnings/0/code").asText())
          .isEqualTo("history_rows");
    }
  }

  private static String oneDay(int day) {
    return WIDE + " WHERE day = '2025-01-0" + day + "'";
  }

  private static McpTestClient serve(String limits) {
    return McpTestClient.serve(Main::run, lake.config("\"limits\": {" + limits + "}"));
  }

  private static void assertOnlyFootersWereRead() {
    assertThat(lake.dataReads())
        .hasSizeLessThanOrEqualTo(FILES)
        .allSatisfy(
            read -> {
              assertThat(read.range().orElseThrow()).startsWith("bytes=-");
              assertThat(read.bytesSent()).isLessThanOrEqualTo(TAIL);
            });
  }
}
