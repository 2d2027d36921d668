package io.icebergexplorer.query.stage;

import com.google.common.collect.Range;
import io.icebergexplorer.query.plan.RowLimit;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.Estimates;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/** Whether the bounds of a scan's files tell them apart by some column. */
final class Clustering {
  private static final int SAMPLED_FILES = 200;

  /** A file with more has pages enough to tell apart. */
  private static final long ROWS_OF_MANY_PAGES = 100_000;

  private Clustering() {}

  /**
   * Whether one value would rule out much. Where values are scattered, every file spans the highest
   * lower bound.
   */
  static boolean isClustered(Scan scan, NestedField column) {
    List<Facts> files = facts(scan);
    if (files.size() == 1) {
      return Estimates.rowGroups(scan.files().get(0).file()) > 1
          || scan.rows() > ROWS_OF_MANY_PAGES;
    }
    return files.stream()
        .flatMap(facts -> facts.values(column).lower().stream())
        .max(Comparator.naturalOrder())
        .filter(point -> holding(files, column, point) <= files.size() / 2)
        .isPresent();
  }

  /**
   * Whether most of several files may hold the value that sorts first, so that none can be ruled
   * out.
   */
  static boolean sharesFirstValue(Scan scan, RowLimit.Order order) {
    List<Facts> files = facts(scan);
    Stream<ValueSet> values = files.stream().map(facts -> facts.values(order.column()));
    Optional<Value> first =
        order.descending()
            ? values.flatMap(set -> set.upper().stream()).max(Comparator.naturalOrder())
            : values.flatMap(set -> set.lower().stream()).min(Comparator.naturalOrder());
    return files.size() > 1
        && first
            .filter(point -> holding(files, order.column(), point) > (files.size() + 1) / 2)
            .isPresent();
  }

  private static long holding(List<Facts> files, NestedField column, Value point) {
    ValueSet value = ValueSet.of(Range.singleton(point), false);
    return files.stream().filter(facts -> facts.mayHold(column, value)).count();
  }

  private static List<Facts> facts(Scan scan) {
    return scan.files().stream()
        .limit(SAMPLED_FILES)
        .map(file -> file.facts(scan.source().schema()))
        .toList();
  }
}
