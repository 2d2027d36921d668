package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.icebergexplorer.query.engine.Outcome;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.testkit.lake.TableWriter;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Estimates, samples and offers on a table whose row groups are each above the limit. */
class LargeRowGroupsTest {
  private static final int FILES = 3;
  private static final int ROWS = 70_030;
  private static final long LIMIT = 900_000;
  private static final TestUser USER = SalesLake.user("\"ask_above_bytes\": " + LIMIT);

  /** A file for each month, with pages of 100 rows, but for the notes, whose pages end anywhere. */
  private static final TableWriter TABLE = table();

  private static final List<DataFile> DATA = files();

  @AfterAll
  static void close() {
    USER.close();
  }

  @BeforeEach
  void emptyCache() {
    USER.emptyCache();
    USER.questions.clear();
  }

  /** Any row that was missed, or read beside a strip and then counted, would spoil the total. */
  @ParameterizedTest
  @ValueSource(strings = {"amount", "length(note)"})
  void eachStripStandsForItsOwnRowsAlone(String value) {
    for (long seed = 0; seed < 3; seed++) {
      Answer answer = estimate("SELECT sum(least(1, " + value + ")) FROM {t}", seed);
      assertThat(answer.outcome().table().rows().get(0).get(0).asDouble())
          .isCloseTo(FILES * ROWS, within(0.5));
      assertThat(answer.outcome().approximation().orElseThrow().sampledShare()).isLessThan(0.25);
    }
    assertThat(USER.questions).isEmpty();
  }

  @Test
  void groupsThatLieApartAreEachSampled() {
    Outcome outcome =
        estimate("SELECT month(ts), count(*), avg(amount) FROM {t} GROUP BY 1 ORDER BY 1", 1)
            .outcome();

    for (int month = 0; month < FILES; month++) {
      List<JsonNode> intervals = outcome.approximation().orElseThrow().intervals().get(month);
      assertThat(intervals.get(1)).hasToString("[%1$s,%1$s]".formatted(ROWS));
      assertHolds(intervals.get(2), 100.5 + 10 * month);
    }
  }

  @Test
  void deletesMeetTheRowsOfStrips() {
    TableWriter t = table();
    t.commit(DATA, List.of());
    t.delete(
        t.positionDeletes(
            DATA.stream()
                .collect(
                    toMap(
                        file -> file,
                        file ->
                            LongStream.range(0, ROWS / 10)
                                .map(row -> row * 10)
                                .boxed()
                                .toList()))));

    Outcome outcome =
        estimate("SELECT count(*) FILTER (id % 10 = 0), avg(amount) FROM " + SharedLake.name(t), 1)
            .outcome();

    assertThat(outcome.table().rows().get(0).get(0).asInt()).isZero();
    assertHolds(outcome.approximation().orElseThrow().intervals().get(0).get(1), 110.5);
  }

  @Test
  void theOfferNeedsNoQuestionAndAPlanPinsItsStrips() {
    String sql = sql("SELECT round(avg(amount), 6) FROM {t}");
    Alternative offer = Iterables.getLast(USER.explain(sql).alternatives());
    assertThat(offer.approximate()).contains(true);
    assertThat(offer.verdict()).isEqualTo(Verdict.ALLOWED);

    Explanation plan = USER.with(queries -> queries.explain(request(sql, 5)));
    LAKE.s3().clearRequests();
    Answer first = USER.runPlan(plan);

    assertThat(LAKE.dataBytes()).isPositive().isLessThanOrEqualTo(plan.price().bytes());
    assertThat(plan.price().bytes()).isLessThanOrEqualTo(LIMIT);
    assertThat(USER.runPlan(plan).outcome().table()).isEqualTo(first.outcome().table());
  }

  @Test
  void aSampleOfRowsIsOfferedAFewStripsWhichItsSeedRepeatsWithoutIndexes() {
    Alternative offer =
        USER.explain(sql("SELECT * FROM {t} USING SAMPLE reservoir(30 ROWS) REPEATABLE (4)"))
            .alternatives()
            .get(0);
    assertThat(offer.sql()).contains("30 ROWS (system, 4)");
    assertThat(offer.price().bytes()).isLessThan(DATA.get(0).fileSizeInBytes());

    Answer answer = USER.run(offer.sql());

    assertThat(answer.read().within(offer.price().cost())).isTrue();
    assertThat(answer.outcome().table().rows())
        .hasSize(30)
        .extracting(row -> row.get(1).asText().substring(0, 7))
        .contains("2025-01", "2025-02", "2025-03");
    try (TestUser strict = SalesLake.user("\"ask_above_bytes\": 0")) {
      assertThat(strict.run(offer.sql()).outcome().table()).isEqualTo(answer.outcome().table());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " WHERE note LIKE '%a%'"})
  void aLimitIsOfferedAtThePriceOfItsFirstPages(String filter) {
    Alternative offer = USER.explain(sql("SELECT * FROM {t}" + filter)).alternatives().get(0);

    assertThat(offer.sql()).endsWith("LIMIT 100");
    assertThat(offer.verdict()).isEqualTo(Verdict.ALLOWED);
    assertThat(USER.run(offer.sql()).read().within(offer.price().cost())).isTrue();
    assertThat(USER.questions).isEmpty();
  }

  @Test
  void tooSmallALimitIsToldOneThatHoldsStrips() {
    String sql = sql("SELECT avg(amount) FROM {t}");
    String error = catchThrowable(() -> run(sql, 20_000)).getMessage();

    assertThat(error).contains("at least 6 blocks");
    assertThat(
            run(sql, Long.parseLong(error.replaceAll(".*max_bytes of about (\\d+).*", "$1")))
                .outcome()
                .approximation())
        .isPresent();
  }

  /** One interval in twenty misses, but not by as much as its own half-width. */
  private static void assertHolds(JsonNode interval, double truth) {
    double low = interval.get(0).asDouble();
    double high = interval.get(1).asDouble();
    assertThat(truth).isCloseTo((low + high) / 2, within(high - low));
    assertThat(high - low).isLessThan(0.1 * truth);
  }

  private static Answer estimate(String query, long seed) {
    USER.emptyCache();
    Answer answer = USER.with(queries -> queries.run(request(sql(query), seed), RowCap.ofRows(10)));
    assertThat(answer.read().bytes()).isLessThanOrEqualTo(LIMIT);
    return answer;
  }

  private static Answer run(String sql, long maxBytes) {
    return USER.with(
        queries ->
            queries.run(
                new QueryRequest(sql, Optional.of(maxBytes), Optional.empty(), Optional.of(1L)),
                RowCap.ofRows(10)));
  }

  private static QueryRequest request(String sql, long seed) {
    return new QueryRequest(sql, Optional.empty(), Optional.empty(), Optional.of(seed));
  }

  private static String sql(String template) {
    return template.replace("{t}", SharedLake.name(TABLE));
  }

  private static TableWriter table() {
    return SharedLake.table(
        SharedLake.schema("id long, ts timestamp, amount double, note string"),
        "write.parquet.page-row-limit",
        "100",
        "write.parquet.page-size-bytes",
        "1500",
        "write.parquet.dict-size-bytes",
        "1000");
  }

  private static List<DataFile> files() {
    Random random = new Random(1);
    List<DataFile> files =
        IntStream.range(0, FILES)
            .mapToObj(
                month ->
                    TABLE.dataFile(
                        LongStream.range(0, ROWS)
                            .mapToObj(
                                id ->
                                    TABLE.row(
                                        id,
                                        LocalDateTime.of(2025, 1 + month, 1, 0, 0).plusSeconds(id),
                                        51 + 10 * month + 99 * random.nextDouble(),
                                        Long.toHexString(random.nextLong())
                                            .repeat(1 + random.nextInt(2))))
                            .toList()))
            .toList();
    TABLE.commit(files, List.of());
    return files;
  }
}
