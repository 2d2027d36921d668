package io.icebergexplorer.chart;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import io.icebergexplorer.chart.Chart.Point;
import io.icebergexplorer.chart.Chart.Series;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.engine.Outcome;
import io.icebergexplorer.query.result.Approximation;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Makes a line, bar, area or scatter chart from a query's rows. */
public final class ChartBuilder {
  /** What to run the query with. */
  public static final RowCap ROWS = new RowCap(50_000, 8_000_000, 200, 200);

  private static final List<String> COLORS =
      List.of(
          "#2b7de1", "#e8861a", "#12a181", "#d6409f", "#7c5ce0", "#c9a400", "#2fb3d1", "#d9483b",
          "#6d9a2b", "#8592a3");
  static final int MOST_SERIES = COLORS.size();

  private static final double BAR_SHARE = 0.8;

  /** By value and not as the rows come, so that a series has the same colour in the next chart. */
  private static final Comparator<JsonNode> SERIES_ORDER =
      Comparator.<JsonNode, Double>comparing(
              cell -> ColumnRoles.value(cell).orElse(Double.POSITIVE_INFINITY))
          .thenComparing(JsonNode::toString);

  private final ChartRequest request;
  private final ResultTable table;
  private final Optional<Approximation> approximation;
  private final ColumnRoles roles;
  private final Places places;
  private final ChartKind kind;
  private final List<String> notes = new ArrayList<>();

  /** Times with a zone are shown in {@code zone}. */
  public ChartBuilder(ChartRequest request, Outcome outcome, ZoneId zone) {
    this.request = request;
    this.table = outcome.table();
    this.approximation = outcome.approximation();
    if (table.truncated() || table.columnsLeftOut() > 0) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          table.rows().size() < ROWS.rows()
              ? "The query's rows are too wide to chart. Select only the columns to draw; their data is now cached."
              : "A chart takes up to %s rows, and the query has more. Aggregate them, or for a scatter add USING SAMPLE 10000; their data is now cached. A histogram takes any number."
                  .formatted(Words.number(ROWS.rows())));
    } else if (table.rows().isEmpty()) {
      throw nothingToDraw();
    }
    this.roles = ColumnRoles.of(request, table);
    this.places = Places.of(table, roles.x(), request.kind(), isRanked(), zone);
    this.kind =
        request
            .kind()
            .orElse(places.scale() instanceof Scale.Categories ? ChartKind.BAR : ChartKind.LINE);
  }

  public Chart build() {
    if (kind == ChartKind.BAR
        && places.scale() instanceof Scale.Categories categories
        && categories.names().size() > Places.MOST_BARS) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A bar chart takes up to %s names, and %s has %s. Keep the largest with ORDER BY and LIMIT."
              .formatted(
                  Places.MOST_BARS,
                  Labels.safe(name(roles.x())),
                  Words.number(categories.names().size())));
    }
    approximation.ifPresent(estimate -> notes.add(estimate.inWords()));
    List<Series> series = colored(series(), notes);
    if (series.stream()
        .flatMap(each -> each.points().stream())
        .allMatch(point -> point.y().isEmpty())) {
      throw nothingToDraw();
    }
    series.forEach(this::checkOneRowPerPlace);
    boolean stacked = stacks(series);
    Axes axes = new Axes(kind, stacked ? withZeros(series) : series, stacked);
    double spacing = axes.spacing(places.scale());
    String values = Words.list(roles.y().stream().map(this::label).toList(), 3);
    return new Chart(
        kind,
        request
            .title()
            .map(Labels::safe)
            .orElseGet(
                () ->
                    Labels.capitalized(values)
                        + (kind == ChartKind.SCATTER ? " against " : " by ")
                        + label(roles.x())
                        + roles
                            .series()
                            .map(
                                column ->
                                    (kind == ChartKind.SCATTER ? ", by " : " and ") + label(column))
                            .orElse("")),
        List.copyOf(notes),
        axes.x(Labels.capitalized(label(roles.x())), places.scale(), spacing),
        axes.y(
            roles.y().size() == 1 ? Labels.capitalized(values) : "",
            roles.y().stream().map(this::name).allMatch(Labels::isBytes)),
        axes.series(),
        stacked,
        axes.horizontal(places.scale()),
        spacing * BAR_SHARE);
  }

  /** Sentences for the caller alone, on what another query would draw better. */
  public List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    List<String> unused = roles.unused(table.columns());
    if (!unused.isEmpty()) {
      remarks.add(
          "Columns not drawn: " + Words.list(unused, 10) + "; x, y and series choose others.");
    }
    if (kind != ChartKind.BAR
        && places.scale() instanceof Scale.Categories categories
        && categories.names().stream().anyMatch(name -> name.matches(".*\\d.*"))) {
      remarks.add(
          Labels.safe(name(roles.x()))
              + " is text, so its values stand evenly in the order of the rows. If they are times or numbers, use strptime or CAST.");
    }
    return remarks;
  }

  static ExplorerException nothingToDraw() {
    return ErrorCode.INVALID_ARGUMENT.error(
        "There is nothing to draw: the query gives no rows, or only NULL for x or y. Check its filter with run_query.");
  }

  /** Gives each series a colour. Beyond as many as can be told apart, the smallest are left out. */
  static List<Series> colored(List<Map.Entry<String, List<Point>>> all, List<String> notes) {
    List<Map.Entry<String, List<Point>>> drawn = all;
    if (all.size() > MOST_SERIES) {
      Set<Map.Entry<String, List<Point>>> largest = Sets.newIdentityHashSet();
      all.stream()
          .sorted(
              Comparator.comparingDouble(
                  series ->
                      -series.getValue().stream()
                          .mapToDouble(point -> Math.abs(point.y().orElse(0.0)))
                          .sum()))
          .limit(MOST_SERIES)
          .forEach(largest::add);
      drawn = all.stream().filter(largest::contains).toList();
      notes.add(
          "Only the "
              + MOST_SERIES
              + " largest of "
              + Words.number(all.size())
              + " series are drawn.");
    }
    List<Series> colored = new ArrayList<>();
    for (Map.Entry<String, List<Point>> series : drawn) {
      colored.add(
          new Series(
              series.getKey(),
              COLORS.get(colored.size()),
              series.getValue().stream().sorted(Comparator.comparingDouble(Point::x)).toList()));
    }
    return colored;
  }

  private List<Map.Entry<String, List<Point>>> series() {
    Map<JsonNode, Map.Entry<String, List<Point>>> series = new TreeMap<>(SERIES_ORDER);
    long undrawn = 0;
    for (int row = 0; row < table.rows().size(); row++) {
      List<JsonNode> cells = table.rows().get(row);
      Optional<Double> place = places.ofRows().get(row);
      for (int column : roles.y()) {
        Optional<Double> value = ColumnRoles.value(cells.get(column));
        undrawn += place.isEmpty() || value.isEmpty() ? 1 : 0;
        if (place.isPresent()) {
          Optional<JsonNode> group = roles.series().map(cells::get);
          series
              .computeIfAbsent(
                  group.orElse(IntNode.valueOf(roles.y().indexOf(column))),
                  key ->
                      Map.entry(
                          group
                              .map(Places::name)
                              .orElseGet(() -> Labels.capitalized(label(column))),
                          new ArrayList<>()))
              .getValue()
              .add(
                  new Point(
                      place.get(),
                      value,
                      interval(row, column),
                      kind == ChartKind.SCATTER ? interval(row, roles.x()) : Optional.empty()));
        }
      }
    }
    if (undrawn > 0) {
      notes.add("Not drawn: " + Words.count(undrawn, "value") + " with NULL, NaN or infinity.");
    }
    if (series.values().stream()
        .flatMap(each -> each.getValue().stream())
        .flatMap(point -> point.interval().stream())
        .anyMatch(interval -> interval.ends().count() < 2)) {
      notes.add("An interval that reaches the edge has no bound there.");
    }
    return List.copyOf(series.values());
  }

  private Optional<Chart.Interval> interval(int row, int column) {
    return approximation
        .map(estimate -> estimate.intervals().get(row).get(column))
        .filter(JsonNode::isArray)
        .map(
            ends ->
                new Chart.Interval(ColumnRoles.value(ends.get(0)), ColumnRoles.value(ends.get(1))));
  }

  /**
   * Bars would hide each other, and a line would zigzag. A line bears a few, as raw readings have.
   */
  private void checkOneRowPerPlace(Series series) {
    long places = series.points().stream().mapToDouble(Point::x).distinct().count();
    if (kind != ChartKind.SCATTER
        && places < series.points().size() * (kind == ChartKind.LINE ? 0.75 : 1)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Several rows have the same %s. Aggregate them with GROUP BY, give series the column that tells them apart, or give kind scatter. The query gives %s."
              .formatted(Labels.safe(name(roles.x())), ColumnRoles.list(table.columns())));
    }
  }

  /** Intervals do not add up, and areas that cross zero would cover each other. */
  private boolean stacks(List<Series> series) {
    if (series.size() == 1 || !kind.fills() || !request.stacked().orElse(kind == ChartKind.AREA)) {
      return false;
    }
    boolean negative =
        kind == ChartKind.AREA
            && series.stream()
                .flatMap(each -> each.points().stream())
                .anyMatch(point -> point.y().orElse(0.0) < 0);
    boolean stacks = approximation.isEmpty() && !negative;
    notes.add(
        stacks
            ? "The series are stacked."
            : "The series are not stacked, since "
                + (negative ? "some values are negative." : "intervals do not add up."));
    return stacks;
  }

  /** In a stack, a series that lacks a place adds nothing there. */
  static List<Series> withZeros(List<Series> series) {
    List<Double> all =
        series.stream()
            .flatMap(each -> each.points().stream())
            .map(Point::x)
            .distinct()
            .sorted()
            .toList();
    return series.stream()
        .map(
            each -> {
              Map<Double, Double> values =
                  each.points().stream().collect(toMap(Point::x, point -> point.y().orElse(0.0)));
              return new Series(
                  each.name(),
                  each.color(),
                  all.stream().map(x -> Point.exact(x, values.getOrDefault(x, 0.0))).toList());
            })
        .toList();
  }

  private boolean isRanked() {
    List<Double> values =
        table.rows().stream()
            .flatMap(row -> ColumnRoles.value(row.get(roles.y().get(0))).stream())
            .toList();
    return values.size() > 2
        && (Comparators.isInOrder(values, Comparator.naturalOrder())
            || Comparators.isInOrder(values, Comparator.reverseOrder()));
  }

  private String name(int column) {
    return table.columns().get(column).name();
  }

  private String label(int column) {
    return Labels.ofColumn(name(column));
  }
}
