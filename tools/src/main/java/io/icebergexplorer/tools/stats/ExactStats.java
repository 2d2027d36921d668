package io.icebergexplorer.tools.stats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QuerySpec;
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
 * Counts every row. Columns that manifests answer cost nothing, and all others share one query, so
 * that the gate judges their whole price at once.
 */
final class ExactStats {
  /** Far more of a value than is shown, so that a secret in it is seen whole. */
  private static final String TEXT = "left(CAST(v AS VARCHAR), 10000)";

  private final StatsRequest request;
  private final Queries queries;
  private final Map<StatsColumn, ColumnProfile> profiles = new ConcurrentHashMap<>();
  private final AtomicLong rows = new AtomicLong();
  private final List<StatsColumn> columns;
  private final List<StatsColumn> paid;

  ExactStats(List<StatsColumn> columns, StatsRequest request, Queries queries) {
    this.columns = columns;
    this.request = request;
    this.queries = queries;
    this.paid =
        columns.size() == 1
            ? columns
            : columns.stream()
                .filter(column -> !queries.needsNoData(request.countByValue(column)))
                .toList();
  }

  Stats run() {
    List<Answer> answers = new ArrayList<>();
    if (!paid.isEmpty()) {
      answers.add(count(paid));
    }
    columns.stream()
        .filter(column -> !paid.contains(column))
        .forEach(column -> answers.add(count(List.of(column))));
    return new Stats(
        rows.get(),
        columns.stream().map(column -> requireNonNull(profiles.get(column))).toList(),
        answers);
  }

  private String sql(List<StatsColumn> some) {
    return "-- column_stats\n"
        + (some.size() == 1
            ? request.countByValue(some.get(0))
            : some.stream()
                .map(StatsColumn::name)
                .collect(joining(", ", "SELECT ", " " + request.from())));
  }

  private Answer count(List<StatsColumn> some) {
    return queries.runInto(
        QuerySpec.now(sql(some)),
        request.maxBytes(),
        (session, plan, folder) -> {
          for (int i = 0; i < some.size(); i++) {
            session.execute(
                "CREATE OR REPLACE TEMP TABLE counts AS SELECT v, sum(n) AS n FROM (SELECT %s AS v, %s AS n FROM (%s)) GROUP BY v"
                    .formatted(
                        some.get(i).comparable("#" + (i + 1)),
                        some.size() == 1 ? "#2" : "1",
                        plan.executable()));
            profiles.put(some.get(i), describe(some.get(i), session));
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
            : topValues(column, session),
        Map.of());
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

  private List<ColumnProfile.Frequency> topValues(StatsColumn column, Session session) {
    List<ColumnProfile.Frequency> top = new ArrayList<>();
    session.query(
        "SELECT %s, n FROM (SELECT v, n, %s AS likeness FROM counts WHERE v IS NOT NULL) WHERE likeness >= %s ORDER BY likeness DESC, n DESC, v LIMIT %s"
            .formatted(
                TEXT,
                request.matching().map(spelling -> spelling.likeness("v")).orElse("1"),
                Spelling.LEAST_LIKENESS,
                request.topValues()),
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
