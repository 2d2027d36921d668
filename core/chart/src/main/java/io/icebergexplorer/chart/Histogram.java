package io.icebergexplorer.chart;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Ints;
import io.icebergexplorer.chart.Chart.Point;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.duckdb.DuckText;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.ResultTable.Column;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB count a column's values in bins of a round width, so that it takes any number of rows.
 */
public final class Histogram implements ResultSink {
  private static final int FEWEST_BINS = 10;
  private static final int MOST_BINS = 80;

  /**
   * The share of the values at each end that may be left out, if they would squeeze the rest into a
   * corner.
   */
  private static final double TAIL = 0.005;

  private static final int MOST_TAIL_IN_WIDTHS = 1;

  /** The numbers of a column. {@code low} and {@code high} leave out its tails. */
  private record Spread(
      long rows,
      long numbers,
      double min,
      double low,
      double median,
      double high,
      double max,
      boolean whole) {}

  private record Drawn(Chart chart, String facts) {}

  private final ChartRequest request;
  private volatile @Nullable Drawn drawn;

  public Histogram(ChartRequest request) {
    this.request = request;
  }

  /** Known once the query has run. */
  public Chart chart() {
    return requireNonNull(drawn).chart();
  }

  /** A sentence on all the values, drawn or not. */
  public String facts() {
    return requireNonNull(drawn).facts();
  }

  @Override
  public ResultTable take(Session session, QueryPlan plan, Path folder) {
    List<Column> columns =
        plan.columns().stream().map(column -> new Column(column.name(), column.type())).toList();
    Optional<Integer> series =
        request.series().map(name -> ColumnRoles.find("series", name, columns));
    int x =
        request
            .x()
            .or(() -> request.y().stream().findFirst())
            .map(name -> ColumnRoles.number("For a histogram, x", name, columns))
            .or(
                () ->
                    IntStream.range(0, columns.size())
                        .filter(i -> ColumnRoles.isNumeric(columns.get(i)))
                        .boxed()
                        .findFirst())
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_ARGUMENT.error(
                        "A histogram needs a number, but the query gives "
                            + ColumnRoles.list(columns)
                            + ". To count names or times, use GROUP BY and kind bar."));
    if (request.x().isPresent()
        && request.y().stream().anyMatch(name -> !name.equals(request.x().get()))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "A histogram counts the rows itself, so leave out y. For counts that the query made, give kind bar.");
    }
    // The query runs once, since it may give other rows each time.
    session.execute(
        "CREATE TEMP TABLE histogram AS SELECT CAST(c%s AS DOUBLE) AS x, %s AS series FROM %s"
            .formatted(
                x,
                series
                    .map(i -> "left(CAST(c" + i + " AS VARCHAR), " + RowCap.MODEL_CHARACTERS + ")")
                    .orElse("''"),
                ResultSink.numbered("(" + plan.executable() + ")", plan)));
    drawn =
        draw(
            session,
            spread(session),
            columns.get(x).name(),
            series.map(i -> columns.get(i).name()));
    return ResultTable.NONE;
  }

  private static Spread spread(Session session) {
    long rows = Long.parseLong(session.text("SELECT count(*) FROM histogram"));
    List<Double> found =
        session
            .texts(
                "SELECT unnest([count(*), min(x)] || CAST(approx_quantile(x, [%s, 0.5, %s]) AS DOUBLE[]) || [max(x), CAST(bool_and(x = floor(x)) AS INTEGER)]) FROM histogram WHERE isfinite(x) HAVING count(*) > 0"
                    .formatted(TAIL, 1 - TAIL))
            .stream()
            .map(DuckText::real)
            .toList();
    if (found.isEmpty()) {
      throw ChartBuilder.nothingToDraw();
    }
    return new Spread(
        rows,
        found.get(0).longValue(),
        found.get(1),
        found.get(2),
        found.get(3),
        found.get(4),
        found.get(5),
        found.get(6) == 1);
  }

  private Drawn draw(Session session, Spread spread, String name, Optional<String> seriesName) {
    double tail = (spread.high() - spread.low()) * MOST_TAIL_IN_WIDTHS;
    double low = tail > 0 && spread.low() - spread.min() > tail ? spread.low() : spread.min();
    double high = tail > 0 && spread.max() - spread.high() > tail ? spread.high() : spread.max();
    // Rice's rule, with more bins since rounding the width takes up to half of them away.
    int bins =
        Ints.constrainToRange(
            (int) (3 * Math.cbrt((double) spread.numbers())), FEWEST_BINS, MOST_BINS);
    double width =
        Math.max(
            high > low ? NumberTicks.roundStep(high / bins - low / bins) : 1,
            spread.whole() ? 1 : 0);
    long first = (long) Math.floor(low / width + 1e-9);
    long last = (long) Math.floor(high / width + 1e-9);
    // A bin of one whole number stands on that number.
    double middle = spread.whole() && width == 1 ? 0 : 0.5;

    Map<Optional<String>, List<Point>> counts = new LinkedHashMap<>();
    session.query(
        "SELECT series, floor(x / %s + 1e-9) AS bin, count(*) FROM histogram WHERE isfinite(x) AND bin BETWEEN %s AND %s GROUP BY ALL ORDER BY ALL"
            .formatted("CAST('" + width + "' AS DOUBLE)", first, last),
        row -> {
          counts
              .computeIfAbsent(Optional.ofNullable(row.get(0)), series -> new ArrayList<>())
              .add(
                  Point.exact(
                      (DuckText.real(requireNonNull(row.get(1))) + middle) * width,
                      Double.parseDouble(requireNonNull(row.get(2)))));
          if (counts.size() > ChartBuilder.MOST_SERIES) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                "A histogram takes up to "
                    + ChartBuilder.MOST_SERIES
                    + " series. Filter them, or leave series out.");
          }
          return true;
        });

    Scale.Numbers scale = new Scale.Numbers(spread.whole(), Labels.isBytes(name));
    long outside =
        spread.numbers()
            - counts.values().stream()
                .flatMap(List::stream)
                .mapToLong(point -> point.y().orElseThrow().longValue())
                .sum();
    List<String> notes =
        new ArrayList<>(
            List.of(
                Words.count(spread.numbers(), "value")
                    + " in bins of "
                    + scale.inWords(width)
                    + "."));
    if (outside > 0) {
      notes.add(
          "%s of them lie beyond the axis, out to %s."
              .formatted(
                  Words.number(outside),
                  Stream.of(spread.min(), spread.max())
                      .filter(end -> end < low || end > high)
                      .map(scale::inWords)
                      .collect(joining(" and "))));
    }
    if (spread.rows() > spread.numbers()) {
      notes.add(
          "Not drawn: "
              + Words.count(spread.rows() - spread.numbers(), "value")
              + " with NULL, NaN or infinity.");
    }
    List<Chart.Series> series =
        ChartBuilder.withZeros(
            ChartBuilder.colored(
                counts.entrySet().stream()
                    .map(
                        each ->
                            Map.entry(
                                seriesName.isEmpty()
                                    ? "Rows"
                                    : Places.name(
                                        each.getKey()
                                            .<JsonNode>map(TextNode::valueOf)
                                            .orElse(NullNode.getInstance())),
                                each.getValue()))
                    .toList(),
                notes));
    if (series.size() > 1) {
      notes.add("The series are stacked.");
    }
    Axes axes = new Axes(ChartKind.HISTOGRAM, series, true);
    String label = Labels.ofColumn(name);
    return new Drawn(
        new Chart(
            ChartKind.HISTOGRAM,
            request
                .title()
                .map(Labels::safe)
                .orElse(
                    "Distribution of "
                        + label
                        + seriesName.map(by -> " by " + Labels.ofColumn(by)).orElse("")),
            notes,
            axes.x(Labels.capitalized(label), scale, width),
            axes.y("Rows", false),
            series,
            true,
            false,
            width),
        "The values run from %s to %s, with a median of about %s."
            .formatted(
                scale.inWords(spread.min()),
                scale.inWords(spread.max()),
                NumberTicks.brief(spread.median(), scale)));
  }
}
