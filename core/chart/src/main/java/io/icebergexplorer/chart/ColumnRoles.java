package io.icebergexplorer.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Doubles;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.ResultTable.Column;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Which of a result's columns is drawn as what, by position. */
record ColumnRoles(int x, List<Integer> y, Optional<Integer> series) {
  private static final Pattern NUMERIC =
      Pattern.compile(
          "(?i)U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|REAL|DOUBLE|DECIMAL\\([\\d, ]+\\)");

  /** A column that is so many times smaller than another would lie flat on their shared axis. */
  private static final int MOST_RATIO = 20;

  /**
   * By default x is the first column, y the numbers after it, and series a column that tells apart
   * rows with one x.
   */
  static ColumnRoles of(ChartRequest request, ResultTable table) {
    List<Column> columns = table.columns();
    Optional<Integer> namedSeries = request.series().map(name -> find("series", name, columns));
    List<Integer> named =
        request.y().stream().map(name -> number("y", name, columns)).distinct().toList();
    List<Integer> free =
        new ArrayList<>(
            IntStream.range(0, columns.size())
                .filter(i -> !named.contains(i) && !namedSeries.equals(Optional.of(i)))
                .boxed()
                .toList());
    int x =
        request
            .x()
            .map(name -> find("x", name, columns))
            .or(() -> free.stream().findFirst())
            .orElseThrow(() -> needsTwo(columns));
    free.remove(Integer.valueOf(x));
    List<Integer> numbers = free.stream().filter(i -> isNumeric(columns.get(i))).toList();
    free.removeAll(numbers);
    boolean scatter = request.kind().equals(Optional.of(ChartKind.SCATTER));
    Optional<Integer> series = namedSeries;
    if (series.isEmpty()
        && named.size() < 2
        && free.size() == 1
        && (scatter
            ? distinct(table, free.get(0)) <= ChartBuilder.MOST_SERIES
            : distinct(table, x) < table.rows().size())) {
      series = Optional.of(free.get(0));
    }
    if (named.size() > 1 && series.isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "With series, give one column as y. Several columns as y are a series each.");
    } else if (!named.isEmpty()) {
      return new ColumnRoles(x, named, series);
    } else if (numbers.isEmpty()) {
      throw needsTwo(columns);
    }
    double first = largest(table, numbers.get(0));
    return new ColumnRoles(
        x,
        series.isPresent() || scatter
            ? numbers.subList(0, 1)
            : numbers.stream()
                .filter(
                    i ->
                        largest(table, i) * MOST_RATIO >= first
                            && largest(table, i) <= first * MOST_RATIO)
                .toList(),
        series);
  }

  /** The columns that have no role. */
  List<String> unused(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .filter(i -> i != x && !y.contains(i) && !series.equals(Optional.of(i)))
        .mapToObj(i -> Labels.safe(columns.get(i).name()))
        .toList();
  }

  static boolean isNumeric(Column column) {
    return NUMERIC.matcher(column.type()).matches();
  }

  /** A finite number, which a result may hold as a string. */
  static Optional<Double> value(JsonNode cell) {
    return Optional.ofNullable(
            cell.isNumber() ? Double.valueOf(cell.doubleValue()) : Doubles.tryParse(cell.asText()))
        .filter(Double::isFinite);
  }

  static int find(String role, String name, List<Column> columns) {
    List<String> names = columns.stream().map(Column::name).toList();
    return names.contains(name)
        ? names.indexOf(name)
        : IntStream.range(0, names.size())
            .filter(i -> names.get(i).equalsIgnoreCase(name.strip()))
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_ARGUMENT.error(
                        "%s is '%s', but the query gives %s. Name one of those."
                            .formatted(role, Words.shorten(name, 60), list(columns))));
  }

  static int number(String role, String name, List<Column> columns) {
    int position = find(role, name, columns);
    if (!isNumeric(columns.get(position))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "%s must be a number, but the query gives %s. Name another column, or CAST this one."
              .formatted(role, list(columns)));
    }
    return position;
  }

  static String list(List<Column> columns) {
    return Words.list(
        columns.stream()
            .map(column -> Labels.safe(column.name()) + " " + Words.shorten(column.type(), 30))
            .toList(),
        20);
  }

  private static ExplorerException needsTwo(List<Column> columns) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "A chart needs a column for x and a number for y, but the query gives "
            + list(columns)
            + ". Select both, or give kind histogram for the spread of one number.");
  }

  private static long distinct(ResultTable table, int column) {
    return table.rows().stream().map(row -> row.get(column)).distinct().count();
  }

  private static double largest(ResultTable table, int column) {
    return table.rows().stream()
        .flatMap(row -> value(row.get(column)).stream())
        .mapToDouble(Math::abs)
        .max()
        .orElse(0);
  }
}
