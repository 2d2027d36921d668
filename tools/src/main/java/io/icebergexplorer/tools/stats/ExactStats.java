package io.icebergexplorer.tools.stats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.report.Spelling;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.query.result.Cells;
import io.icebergexplorer.query.result.ResultTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * Counts every row. The columns share one query, so that the gate judges their whole price at once.
 */
final class ExactStats {
  /** Far more of a value than is shown, so that a secret in it is seen whole. */
  private static final String TEXT = "left(CAST(v AS VARCHAR), 10000)";

  private static final int FEW_VALUES = 10;

  private final StatsRequest request;
  private final Queries queries;
  private final List<StatsColumn> columns;
  private final Map<StatsColumn, ColumnProfile> profiles = new ConcurrentHashMap<>();
  private final AtomicLong rows = new AtomicLong();

  ExactStats(List<StatsColumn> columns, StatsRequest request, Queries queries) {
    this.columns = columns;
    this.request = request;
    this.queries = queries;
  }

  /** Whether it fits max_bytes, or without that, needs no question. */
  boolean isAffordable() {
    Verdict verdict =
        queries
            .explain(new QueryRequest(sql(), request.maxBytes(), Optional.empty()))
            .judgement()
            .verdict();
    return verdict != Verdict.REFUSED
        && (verdict != Verdict.NEEDS_CONFIRMATION || request.maxBytes().isPresent());
  }

  Stats run() {
    Answer answer = count();
    return new Stats(
        rows.get(),
        columns.stream().map(column -> requireNonNull(profiles.get(column))).toList(),
        List.of(answer));
  }

  private String sql() {
    return "-- column_stats\n"
        + (columns.size() == 1
            ? request.countByValue(columns.get(0))
            : columns.stream()
                .map(StatsColumn::name)
                .collect(joining(", ", "SELECT ", " " + request.from())));
  }

  private Answer count() {
    return queries.runInto(
        QuerySpec.now(sql()),
        request.maxBytes(),
        (session, plan, folder) -> {
          for (int i = 0; i < columns.size(); i++) {
            session.execute(
                "CREATE OR REPLACE TEMP TABLE counts AS SELECT v, sum(n) AS n FROM (SELECT %s AS v, %s AS n FROM (%s)) GROUP BY v"
                    .formatted(
                        columns.get(i).comparable("#" + (i + 1)),
                        columns.size() == 1 ? "#2" : "1",
                        plan.executable()));
            profiles.put(columns.get(i), describe(columns.get(i), session));
          }
          return ResultTable.NONE;
        });
  }

  /** From the table {@code counts}, in which each value {@code v} occurs {@code n} times. */
  private ColumnProfile describe(StatsColumn column, Session session) {
    List<Long> counts =
        session
            .texts(
                "SELECT unnest([coalesce(sum(n), 0), coalesce(sum(n) FILTER (v IS NULL), 0), count(v)]) FROM counts")
            .stream()
            .map(Long::valueOf)
            .toList();
    rows.set(counts.get(0));
    long values = counts.get(0) - counts.get(1);
    long distinct = counts.get(2);
    boolean spread = values > 0 && request.matching().isEmpty();
    List<JsonNode> ends =
        spread
            ? cells(column, "SELECT unnest([min(v), max(v)]) AS v FROM counts", session)
            : List.of();
    return new ColumnProfile(
        column.name(),
        column.typeName(),
        counts.get(1),
        Optional.of(distinct),
        ends.stream().findFirst(),
        ends.stream().skip(1).findFirst(),
        spread && column.isNumber()
            ? Optional.of(
                Cells.of(
                    session.text("SELECT sum(CAST(v AS DOUBLE) * n) / " + values + " FROM counts"),
                    "DOUBLE"))
            : Optional.empty(),
        spread && column.hasQuantiles() ? quantiles(column, values, session) : Map.of(),
        spread && distinct == values && distinct > request.topValues()
            ? List.of()
            : topValues(column, mostTopValues(column, distinct), session),
        Map.of());
  }

  /** Of more numbers or times than can be listed, the quantiles say more than a long list. */
  private int mostTopValues(StatsColumn column, long distinct) {
    return column.hasQuantiles() && request.matching().isEmpty() && distinct > request.topValues()
        ? Math.min(FEW_VALUES, request.topValues())
        : request.topValues();
  }

  private static Map<String, JsonNode> quantiles(StatsColumn column, long values, Session session) {
    List<JsonNode> found =
        cells(
            column,
            "SELECT unnest([%s]) AS v FROM (SELECT v, sum(n) OVER (ORDER BY v ROWS UNBOUNDED PRECEDING) AS upto FROM counts WHERE v IS NOT NULL)"
                .formatted(
                    ColumnProfile.PERCENTILES.stream()
                        .map(percent -> "min(v) FILTER (upto * 100 >= " + percent * values + ")")
                        .collect(joining(", "))),
            session);
    Map<String, JsonNode> quantiles = new LinkedHashMap<>();
    IntStream.range(0, found.size())
        .forEach(i -> quantiles.put("p" + ColumnProfile.PERCENTILES.get(i), found.get(i)));
    return quantiles;
  }

  private List<ColumnProfile.Frequency> topValues(StatsColumn column, int most, Session session) {
    List<ColumnProfile.Frequency> top = new ArrayList<>();
    session.query(
        "SELECT %s, n FROM (SELECT v, n, %s AS likeness FROM counts WHERE v IS NOT NULL) WHERE likeness >= %s QUALIFY likeness >= least(max(likeness) OVER (), 1) - %s ORDER BY likeness DESC, n DESC, v LIMIT %s"
            .formatted(
                TEXT,
                request.matching().map(spelling -> spelling.likeness("v")).orElse("1"),
                Spelling.LEAST_LIKENESS,
                Spelling.MOST_BEHIND,
                most),
        row ->
            top.add(
                new ColumnProfile.Frequency(
                    column.cell(requireNonNull(row.get(0))),
                    Long.parseLong(requireNonNull(row.get(1))),
                    Optional.empty())));
    return top;
  }

  private static List<JsonNode> cells(StatsColumn column, String values, Session session) {
    return session.texts("SELECT " + TEXT + " FROM (" + values + ")").stream()
        .map(column::cell)
        .toList();
  }
}
