package io.icebergexplorer.query.compute;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Sql;
import java.util.IdentityHashMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** The column that tells an estimate which block a row comes from, or a stage where a row lies. */
final class OriginColumn {
  private final boolean wanted;

  /** So many consecutive rows of a row group have one origin. Empty if all of a local file's do. */
  private final Optional<Long> step;

  private final IdentityHashMap<PlannedFile, Integer> indexes = new IdentityHashMap<>();
  private final IdentityHashMap<PlannedFile, NavigableSet<Long>> groupStarts =
      new IdentityHashMap<>();

  OriginColumn(ScanRead read) {
    Scan scan = read.scan();
    wanted =
        scan.scope() instanceof ReadScope.Positions || scan.scope() instanceof ReadScope.Sample;
    step =
        scan.scope() instanceof ReadScope.Sample sample
            ? sample.strips().stripRows()
            : Optional.of(1L);
    if (wanted) {
      scan.files().forEach(file -> indexes.put(file, indexes.size()));
      read.parts()
          .forEach(
              part ->
                  groupStarts
                      .computeIfAbsent(part.file(), file -> new TreeSet<>())
                      .add(part.positions().lowerEndpoint()));
    }
  }

  /** What follows the other columns of a branch that reads data files. */
  String of(Batch<PlannedFile> batch) {
    if (!wanted) {
      return "";
    }
    String first =
        batch.perFile(
            member ->
                String.valueOf(
                    ReadScope.Sample.origin(
                        requireNonNull(indexes.get(member.origin())), member.part().firstRow())));
    String rowInFile = Projection.FILE + ".file_row_number";
    return column(
        step.map(
                rows ->
                    first
                        + " + "
                        + rowInFile
                        + (rows == 1
                            ? ""
                            : " - (%s + %s) %% %s"
                                .formatted(
                                    batch.perFile(this::rowsOfGroupBefore), rowInFile, rows)))
            .orElse(first));
  }

  /** Adds the column to a branch that reads no file. */
  String addTo(String branch) {
    return wanted ? "*" + column("-1") + " FROM (SELECT " + branch + ")" : branch;
  }

  private String rowsOfGroupBefore(Batch.Member<PlannedFile> member) {
    long first = member.part().firstRow();
    return String.valueOf(
        first - requireNonNull(requireNonNull(groupStarts.get(member.origin())).floor(first)));
  }

  private static String column(String value) {
    return ", CAST(" + value + " AS BIGINT) AS " + Sql.identifier(ReadScope.Sample.ORIGIN);
  }
}
