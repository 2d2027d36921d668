package io.icebergexplorer.e2e.estimates;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.result.Approximation;
import io.icebergexplorer.query.result.ResultTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How one query's estimates compare with its exact answer, over many draws. */
final class Coverage {
  private record Cell(List<JsonNode> group, int column) {}

  /** Both figures are relative to the truth. */
  private record Observation(boolean held, double error, double halfWidth) {}

  private final ResultTable truth;
  private final Map<List<JsonNode>, List<JsonNode>> exactRows = new HashMap<>();
  private final Map<Cell, List<Observation>> observations = new HashMap<>();
  private long open;

  Coverage(ResultTable truth) {
    this.truth = truth;
  }

  void add(ResultTable estimate, Approximation approximation) {
    for (int row = 0; row < estimate.rows().size(); row++) {
      List<JsonNode> cells = estimate.rows().get(row);
      List<JsonNode> intervals = approximation.intervals().get(row);
      if (exactRows.isEmpty()) {
        truth.rows().forEach(exact -> exactRows.put(group(exact, intervals), exact));
      }
      List<JsonNode> group = group(cells, intervals);
      for (int column = 0; column < cells.size(); column++) {
        if (!intervals.get(column).isNull()) {
          add(new Cell(group, column), cells.get(column).asDouble(), intervals.get(column));
        }
      }
    }
  }

  /** The share of the closed intervals that held the truth. An open one earns nothing. */
  double held() {
    return all().filter(Observation::held).count() / (double) all().count();
  }

  double openShare() {
    return open / (double) (open + all().count());
  }

  double error() {
    return median(all().mapToDouble(Observation::error));
  }

  double halfWidth() {
    return median(all().mapToDouble(Observation::halfWidth));
  }

  /** The median half-width of a cell over its median error, for the median cell. */
  double widthPerError() {
    return median(
        observations.values().stream()
            .mapToDouble(
                cell ->
                    median(cell.stream().mapToDouble(Observation::halfWidth))
                        / median(cell.stream().mapToDouble(Observation::error)))
            // A cell that is exact, and says so, has neither.
            .filter(ratio -> !Double.isNaN(ratio)));
  }

  static double median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
  }

  private void add(Cell cell, double estimate, JsonNode interval) {
    if (interval.get(0).isNull() || interval.get(1).isNull()) {
      open++;
      return;
    }
    double exact = exactRows.get(cell.group()).get(cell.column()).asDouble();
    double low = interval.get(0).asDouble();
    double high = interval.get(1).asDouble();
    double scale = exact == 0 ? 1 : Math.abs(exact);
    observations
        .computeIfAbsent(cell, unseen -> new ArrayList<>())
        .add(
            new Observation(
                low <= exact && exact <= high,
                Math.abs(estimate - exact) / scale,
                (high - low) / 2 / scale));
  }

  private Stream<Observation> all() {
    return observations.values().stream().flatMap(List::stream);
  }

  private static List<JsonNode> group(List<JsonNode> row, List<JsonNode> intervals) {
    return IntStream.range(0, row.size())
        .filter(column -> intervals.get(column).isNull())
        .mapToObj(row::get)
        .toList();
  }
}
