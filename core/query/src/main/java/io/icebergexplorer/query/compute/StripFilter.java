package io.icebergexplorer.query.compute;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import io.icebergexplorer.query.draw.DrawnStrips;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.PlannedFile;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Keeps a sample to its strips, so that a seed repeats it whether pages or whole row groups were
 * fetched.
 */
final class StripFilter {
  private final IdentityHashMap<PlannedFile, Integer> indexes = new IdentityHashMap<>();
  private final List<String> conditions = new ArrayList<>();

  StripFilter(ScanRead read) {
    if (read.scan().scope() instanceof ReadScope.OnlyStrips scope) {
      read.files().forEach(file -> indexes.put(file, indexes.size()));
      read.parts()
          .forEach(
              part ->
                  kept(part, scope.strips())
                      .forEach(
                          rows ->
                              conditions.add(
                                  " BETWEEN %s AND %s"
                                      .formatted(
                                          number(part.file(), rows.lowerEndpoint()),
                                          number(part.file(), rows.upperEndpoint()) - 1))));
    }
  }

  /** What follows the joins of a branch that reads data files. */
  String where(Batch<PlannedFile> batch) {
    if (conditions.isEmpty()) {
      return "";
    }
    String row =
        batch.perFile(member -> String.valueOf(number(member.origin(), member.part().firstRow())))
            + " + "
            + Projection.FILE
            + ".file_row_number";
    return conditions.stream().map(row::concat).collect(joining(" OR ", " WHERE ", ""));
  }

  private long number(PlannedFile file, long position) {
    return ReadScope.Sample.origin(requireNonNull(indexes.get(file)), position);
  }

  private static List<Range<Long>> kept(ScanRead.Part part, DrawnStrips drawn) {
    long first = part.positions().lowerEndpoint();
    List<Range<Long>> strips =
        drawn.of(part.file(), part.rowGroup().orElse(-1)).stream()
            .map(strip -> strip.rows(part.positions().upperEndpoint() - first))
            .map(
                rows ->
                    Range.closedOpen(first + rows.lowerEndpoint(), first + rows.upperEndpoint()))
            .toList();
    return strips.isEmpty() ? List.of(part.positions()) : strips;
  }
}
