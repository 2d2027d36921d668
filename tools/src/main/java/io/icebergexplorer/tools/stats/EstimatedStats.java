package io.icebergexplorer.tools.stats;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.report.Spelling;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Estimates from samples: one for the nulls of all columns and the means and quantiles of numbers,
 * and one for the frequent values of each column that is neither a number nor a time. The samples
 * share one limit.
 */
record EstimatedStats(StatsRequest request, Queries queries, Limits limits) {
  private static final int MOST_GROUPED = 3;

  Stats of(List<StatsColumn> columns) {
    List<StatsColumn> grouped =
        columns.stream()
            .filter(column -> !column.hasQuantiles() || request.matching().isPresent())
            .toList();
    if (grouped.size() > MOST_GROUPED) {
      throw ErrorCode.UNSUPPORTED.error(
          "Frequent values take a sample for each column, so an estimate covers at most %s of %s. Name fewer in columns."
              .formatted(
                  MOST_GROUPED, Words.list(grouped.stream().map(StatsColumn::name).toList(), 10)));
    }
    // Samples that each pass unasked must not add up to what would have needed a question.
    Optional<Long> share =
        grouped.isEmpty()
            ? request.maxBytes()
            : Optional.of(
                Math.max(
                    1,
                    Math.min(request.maxBytes().orElse(Long.MAX_VALUE), limits.askAboveBytes())
                        / (grouped.size() + 1)));
    Answer figures =
        estimate(
            columns.stream()
                .flatMap(column -> figures(column).values().stream())
                .collect(joining(", ", "SELECT count(*), ", " " + request.from())),
            share);
    List<Answer> answers = new ArrayList<>(List.of(figures));
    List<ColumnProfile> profiles = new ArrayList<>();
    int position = 1;
    for (StatsColumn column : columns) {
      Map<String, JsonNode> values = new LinkedHashMap<>();
      Map<String, JsonNode> intervals = new LinkedHashMap<>();
      for (String name : figures(column).keySet()) {
        values.put(name, cell(figures, 0, position));
        interval(figures, 0, position++).ifPresent(interval -> intervals.put(name, interval));
      }
      Optional<Answer> top =
          Optional.of(column)
              .filter(grouped::contains)
              .map(any -> estimate(topValues(column), share));
      top.ifPresent(answers::add);
      profiles.add(
          new ColumnProfile(
              column.name(),
              column.typeName(),
              requireNonNull(values.remove("nulls")).asLong(),
              Optional.empty(),
              Optional.empty(),
              Optional.empty(),
              Optional.ofNullable(values.remove("mean")),
              values,
              top.map(EstimatedStats::frequencies).orElse(List.of()),
              intervals));
    }
    return new Stats(cell(figures, 0, 0).asLong(), profiles, answers);
  }

  /** The SQL of each figure, by its name. */
  private Map<String, String> figures(StatsColumn column) {
    Map<String, String> figures =
        new LinkedHashMap<>(Map.of("nulls", "count(*) FILTER (" + column.name() + " IS NULL)"));
    if (column.isNumber() && request.matching().isEmpty()) {
      figures.put("mean", "avg(" + column.name() + ")");

      ColumnProfile.PERCENTILES.forEach(
          percent ->
              figures.put(
                  "p" + percent, "quantile_disc(" + column.name() + ", " + percent / 100.0 + ")"));
    }
    return figures;
  }

  private String topValues(StatsColumn column) {
    String value = column.comparable(column.name());
    Optional<String> likeness = request.matching().map(spelling -> spelling.likeness(value));
    return "SELECT %s, count(*) %s GROUP BY 1 HAVING %s ORDER BY %s2 DESC LIMIT %s"
        .formatted(
            value,
            request.from(),
            likeness
                .map(sql -> sql + " >= " + Spelling.LEAST_LIKENESS)
                .orElse(value + " IS NOT NULL"),
            likeness.map(sql -> sql + " DESC, ").orElse(""),
            request.topValues());
  }

  private Answer estimate(String sql, Optional<Long> maxBytes) {
    return queries.run(
        new QueryRequest("-- column_stats\n" + sql, maxBytes, Optional.empty()).approximate(true),
        RowCap.ofRows(request.topValues()));
  }

  private static List<ColumnProfile.Frequency> frequencies(Answer answer) {
    return IntStream.range(0, answer.outcome().table().rows().size())
        .mapToObj(
            row ->
                new ColumnProfile.Frequency(
                    cell(answer, row, 0), cell(answer, row, 1).asLong(), interval(answer, row, 1)))
        .toList();
  }

  private static JsonNode cell(Answer answer, int row, int column) {
    return StatsColumn.shortened(answer.outcome().table().rows().get(row).get(column));
  }

  private static Optional<JsonNode> interval(Answer answer, int row, int column) {
    return answer
        .outcome()
        .approximation()
        .map(estimate -> estimate.intervals().get(row).get(column))
        .filter(JsonNode::isArray);
  }
}
