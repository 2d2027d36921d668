package io.icebergexplorer.query;

import static io.icebergexplorer.query.SalesLake.sql;
import static io.icebergexplorer.query.SharedLake.LAKE;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.engine.Outcome;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded estimates, each held against the exact answer. The e2e module measures their coverage. */
class EstimatesTest {
  private static final RowCap CAP = RowCap.ofRows(1000);
  private static final TestUser USER = SalesLake.user("");

  @AfterAll
  static void close() {
    USER.close();
  }

  static Stream<String> ordinaryAggregates() {
    return Stream.of(
        "SELECT kind, count(*), sum(price), round(avg(amount), 1) FROM {t} WHERE kind <> 'rare' GROUP BY kind ORDER BY kind",
        "SELECT kind, 100.0 * sum(price) / sum(sum(price)) OVER () AS share FROM {t} GROUP BY ALL HAVING count(*) > 5000 ORDER BY share DESC",
        "SELECT region, median(price), quantile_cont(amount, 0.9) - quantile_cont(amount, 0.1) FROM {t} JOIN {stores} USING (store) GROUP BY 1 ORDER BY 1",
        "WITH sold AS (SELECT * FROM {t} WHERE kind = 'sale'), monthly AS (SELECT month(ts) AS m, sum(price) AS total, avg(store) AS unused FROM sold GROUP BY m) SELECT m, total - coalesce(lag(total) OVER (ORDER BY m), 0) FROM monthly ORDER BY m");
  }

  static Stream<String> otherWaysToWriteThem() {
    return Stream.of(
        "SELECT count(*) FILTER (kind = 'sale') / count(*) AS rate, 100 * rate, count_if(price > 50), sum(price * amount) FROM {t}",
        "SELECT count(*), sum(price) FROM {deletes} WHERE ts >= '2025-01-20 04:00' AND ts < '2025-04-10 01:00'",
        "SELECT store % 2 AS odd, price > 50, sum(amount) FROM {t} GROUP BY ROLLUP (odd, price > 50) ORDER BY ALL",
        "SELECT sum(price) AS price FROM {t} GROUP BY store % 2 HAVING price > 0 ORDER BY store % 2",
        "SELECT t.store % 2 AS odd, CAST(avg(t.price) AS DECIMAL(9, 3)), CASE WHEN count(*) > 0 THEN sum(amount) / count(*) END FROM {t} t LEFT JOIN {stores} s ON s.store = t.store WHERE t.store IN (SELECT store FROM {stores} WHERE region <> 'region 1') GROUP BY odd ORDER BY 1",
        "SELECT * FROM (SELECT store % 3, sqrt(avg(price * price) - avg(price) ^ 2) FROM {t} GROUP BY 1) AS g(third, deviation) WHERE third < 2 ORDER BY third",
        "SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY amount DESC), quantile_disc(store, 0.5) FILTER (price > 10), approx_quantile(price, 0.5) FROM {t}",
        "WITH x(p) AS (SELECT price FROM {t}), unused AS (SELECT 1) SELECT avg(p) * (SELECT count(*) FROM {stores}) FROM x",
        "SELECT ts::DATE >= '2025-03-01' AS late, sum(sum(price)) OVER (ORDER BY late) FROM {t} GROUP BY late ORDER BY late");
  }

  @ParameterizedTest
  @MethodSource("ordinaryAggregates")
  void intervalsAreNarrowAndHoldTheTruth(String query) {
    ResultTable truth = SharedLake.USER.run(sql(query)).outcome().table();
    Outcome estimate = estimate(query, 0.3, 1).outcome();
    assertThat(estimate.table().columns()).isEqualTo(truth.columns());
    assertThat(estimate.table().rows()).hasSameSizeAs(truth.rows());
    int bounded = 0;
    for (int row = 0; row < truth.rows().size(); row++) {
      for (int column = 0; column < truth.columns().size(); column++) {
        JsonNode interval = intervals(estimate).get(row).get(column);
        JsonNode exact = truth.rows().get(row).get(column);
        if (interval.isNull()) {
          assertThat(estimate.table().rows().get(row).get(column)).isEqualTo(exact);
          continue;
        }
        bounded++;
        assertThat(interval).noneMatch(JsonNode::isNull);
        double low = interval.get(0).asDouble();
        double high = interval.get(1).asDouble();
        assertThat(estimate.table().rows().get(row).get(column).asDouble()).isBetween(low, high);
        // One interval in twenty misses, but not by as much as its own half-width.
        assertThat(exact.asDouble())
            .as("%s in %s", exact, interval)
            .isCloseTo((low + high) / 2, within(high - low));
        assertThat(high - low)
            .isLessThan(
                0.2
                    * truth.rows().stream()
                        .flatMap(List::stream)
                        .mapToDouble(cell -> Math.abs(cell.asDouble()))
                        .max()
                        .orElseThrow());
      }
    }
    assertThat(bounded).isPositive();
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("otherWaysToWriteThem")
  void soDoThoseOf(String query) {
    intervalsAreNarrowAndHoldTheTruth(query);
  }

  @Test
  void aBlockWithAnOutlierIsAlwaysRead() {
    double truth =
        Double.parseDouble(
            SharedLake.USER.rows(sql("SELECT sum(amount) FROM {t}")).replaceAll("[\\[\\]]", ""));
    for (int seed = 0; seed < 3; seed++) {
      assertThat(
              estimate("SELECT sum(amount) FROM {t}", 0.15, seed)
                  .outcome()
                  .table()
                  .rows()
                  .get(0)
                  .get(0)
                  .asDouble())
          .isCloseTo(truth, within(0.03 * truth));
    }
  }

  @Test
  void countsThatMetadataKnowsAreExact() {
    Outcome byMonth =
        estimate("SELECT month(ts), count(*), avg(price) FROM {t} GROUP BY 1 ORDER BY 1", 0.2, 1)
            .outcome();
    assertThat(intervals(byMonth))
        .extracting(row -> row.get(1).toString())
        .containsExactly("[15500,15500]", "[14000,14000]", "[15500,15500]", "[15000,15000]");

    // Only February has deletes, so manifests answer for the other months.
    Outcome live =
        estimate("SELECT month(ts), count(price) FROM {deletes} GROUP BY 1 ORDER BY 1", 0.6, 1)
            .outcome();
    assertThat(live.table().rows())
        .extracting(row -> row.get(1).asInt())
        .containsExactly(15500, 12600, 15500, 15000);
    assertThat(intervals(live).get(0).get(1)).hasToString("[15500,15500]");
    assertThat(intervals(live).get(1).get(1).get(0).asInt()).isLessThan(12600);
  }

  @Test
  void whatTheSampleSaysTooLittleAboutIsLeftOpen() {
    Outcome estimate =
        estimate(
                "SELECT count(*) FILTER (kind = 'rare'), sum(price) FILTER (kind = 'none'), avg(price) > 50, rank() OVER (ORDER BY sum(price)) FROM {t}",
                0.3,
                1)
            .outcome();
    assertThat(Json.write(intervals(estimate)))
        .matches("\\[\\[\\[(0|250),null](,\\[null,null]){3}]]");
    assertThat(estimate.approximation().orElseThrow().inWords())
        .contains("This is an estimate from a random", "whose interval is open (4 of 4)");

    assertThat(
            Json.write(
                intervals(
                    estimate("SELECT count(*) FROM {t} WHERE price * 2 < 0", 0.3, 1).outcome())))
        .isEqualTo("[[[0,null]]]");
  }

  @Test
  void theLuckiestOfManyLikeGroupsGetIntervalsThatReachDown() {
    String query = "SELECT store, sum(price) FROM {t} GROUP BY 1";
    Map<JsonNode, Double> truth =
        SharedLake.USER.run(sql(query)).outcome().table().rows().stream()
            .collect(toMap(row -> row.get(0), row -> row.get(1).asDouble()));
    Outcome top = estimate(query + " ORDER BY 2 DESC LIMIT 10", 0.15, 1).outcome();
    assertThat(
            IntStream.range(0, 10)
                .filter(
                    row ->
                        intervals(top).get(row).get(1).get(0).asDouble()
                            <= truth.get(top.table().rows().get(row).get(0))))
        .hasSizeGreaterThanOrEqualTo(9);
    assertThat(top.approximation().orElseThrow().inWords())
        .contains("Rare groups may be missing", "wrong order");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      SELECT max(amount), avg(price) FROM {t} WHERE store > 5 | max depends on a single row
      SELECT count(DISTINCT amount) FROM {t} | distinct values
      SELECT stddev(amount) FROM {t} | stddev is not estimated
      SELECT median(ts), sum(amount) FROM {t} | only numbers
      SELECT amount FROM {t} | it gives rows
      SELECT sum(a.amount * b.price) FROM {t} a JOIN {t} b USING (id) | only one side of a join
      SELECT sum(amount) FROM {stores} LEFT JOIN {t} USING (store) | which rows of
      SELECT avg(s) FROM (SELECT store, sum(amount) s FROM {t} GROUP BY 1) | aggregates estimated groups
      SELECT sum(amount) FROM (SELECT DISTINCT amount FROM {t}) | compares the rows
      SELECT count(*) FROM {stores} WHERE store IN (SELECT amount FROM {t}) | subquery outside FROM
      WITH x AS (FROM {t}) SELECT sum(amount) / (SELECT sum(price) FROM x) FROM x | more than once
      SELECT sum(amount) FROM {t} TABLESAMPLE SYSTEM (90 PERCENT) | a sample of its own
      SELECT ts::DATE, sum(amount) FROM {t} GROUP BY 1 | lie apart in 120 groups
      SELECT sum(amount), sum(price) FROM {t} WHERE ts < '2025-01-05' | only 4 blocks
      """)
  void whatCannotBeEstimatedIsRefusedWithItsReason(String query, String reason) {
    assertThatThrownBy(() -> estimate(query, 0.3, 1))
        .isInstanceOfSatisfying(
            ExplorerException.class,
            e ->
                assertThat(e.text())
                    .startsWith("unsupported: There is no estimate")
                    .contains(reason, "the exact answer would fetch"));
  }

  @Test
  void tooSmallALimitIsToldTheOneThatWouldDo() {
    String query = sql("SELECT sum(price) FROM {t}");
    String error = catchThrowable(() -> estimate(query, 0.02, 1)).getMessage();
    assertThat(error).contains("at least 6 blocks");
    long needed = Long.parseLong(error.replaceAll(".*max_bytes of about (\\d+).*", "$1"));
    assertThat(
            USER.with(queries -> queries.run(request(query, needed, 2), CAP))
                .outcome()
                .approximation())
        .isPresent();
  }

  @Test
  void anExactAnswerThatFitsIsGiven() {
    String query = "SELECT max(kind), count(DISTINCT store) FROM {t}";
    Outcome outcome = estimate(query, 1.1, 1).outcome();
    assertThat(outcome.approximation()).isEmpty();
    assertThat(Json.write(outcome.table().rows())).isEqualTo("[[\"sale\",200]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT avg(amount) FROM {t} JOIN {calendar} ON ts::DATE = day WHERE season = '%s'",
        "SELECT avg(amount) FROM {t} WHERE ts::DATE <= (SELECT max(day) FROM {calendar} WHERE season = '%s') AND ts >= '2025-01-01'"
      })
  void aSmallTablePrunesBeforeTheSampleIsDrawn(String template) {
    USER.emptyCache();
    Answer few =
        USER.with(
            queries -> queries.run(request(sql(template.formatted("holiday")), 100_000, 1), CAP));
    assertThat(few.outcome().approximation()).isEmpty();

    String winter = sql(template.formatted("winter"));
    USER.emptyCache();
    Answer direct = USER.with(queries -> queries.run(request(winter, 100_000, 1), CAP));
    assertThat(direct.read().bytes()).isLessThanOrEqualTo(100_000);
    assertThat(direct.outcome().approximation().orElseThrow().inWords())
        .containsPattern("of (57|60) blocks");

    // The small table is now cached, so a plan can be pruned too.
    Explanation plan = USER.with(queries -> queries.explain(request(winter, 60_000, 2)));
    Answer planned = USER.runPlan(plan);
    assertThat(planned.read().within(plan.price().cost())).isTrue();
    assertThat(planned.outcome().approximation().orElseThrow().inWords())
        .containsPattern("of (57|60) blocks");
  }

  @Test
  void aPlanPinsItsSampleAndKeepsItsPrice() {
    String query = sql("SELECT kind, sum(amount)::BIGINT FROM {t} GROUP BY 1 ORDER BY 1");
    USER.emptyCache();
    USER.explain(query);
    Explanation plan = USER.with(queries -> queries.explain(request(query, 80_000, 7)));
    assertThat(plan.price().bytes()).isBetween(60_000L, 80_000L);

    LAKE.s3().clearRequests();
    Answer first = USER.runPlan(plan);
    assertThat(LAKE.dataBytes()).isPositive().isLessThanOrEqualTo(plan.price().bytes());
    assertThat(first.outcome().approximation().orElseThrow().sampledShare())
        .isEqualTo(plan.estimate().orElseThrow().sampledShare());

    USER.run(query);
    assertThat(USER.runPlan(plan).outcome().table()).isEqualTo(first.outcome().table());
    assertThatThrownBy(
            () ->
                USER.with(
                    queries ->
                        queries.runPlanInto(
                            plan.planId(), Optional.empty(), ResultSink.under(CAP))))
        .hasMessageContaining("would lose their intervals");

    USER.emptyCache();
    assertThatThrownBy(() -> USER.runPlan(plan)).hasMessageContaining("The cache has lost");
  }

  /** From an empty cache, with a limit of this share of the bytes that the exact answer needs. */
  private static Answer estimate(String query, double share, long seed) {
    USER.emptyCache();
    long limit = (long) (share * SalesLake.bytes(USER.explain(sql(query)).report()));
    LAKE.s3().clearRequests();
    Answer answer = USER.with(queries -> queries.run(request(sql(query), limit, seed), CAP));
    assertThat(LAKE.dataBytes()).isLessThanOrEqualTo(limit);
    return answer;
  }

  private static QueryRequest request(String sql, long maxBytes, long seed) {
    return new QueryRequest(sql, Optional.of(maxBytes), Optional.empty(), Optional.of(seed));
  }

  private static List<List<JsonNode>> intervals(Outcome outcome) {
    return outcome.approximation().orElseThrow().intervals();
  }
}
