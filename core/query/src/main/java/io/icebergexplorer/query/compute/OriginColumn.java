package io.icebergexplorer.query.compute;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Sql;
import java.util.IdentityHashMap;

/** The column that tells an estimate which block a row comes from, or a stage where a row lies. */
final class OriginColumn {
  private final boolean wanted;
  private final boolean exact;
  private final IdentityHashMap<PlannedFile, Integer> indexes = new IdentityHashMap<>();

  OriginColumn(Scan scan) {
    exact = scan.scope() instanceof ReadScope.Positions;
    wanted = exact || scan.scope() instanceof ReadScope.Sample;
    for (int i = 0; wanted && i < scan.files().size(); i++) {
      indexes.put(scan.files().get(i), i);
    }
  }

  /** What follows the other columns of a branch that reads data files. */
  String of(Batch<PlannedFile> batch) {
    return wanted
        ? column(
            batch.perFile(
                    member ->
                        String.valueOf(
                            ReadScope.Sample.origin(
                                requireNonNull(indexes.get(member.origin())),
                                member.part().firstRow())))
                + (exact ? " + " + Projection.FILE + ".file_row_number" : ""))
        : "";
  }

  /** Adds the column to a branch that reads no file. */
  String addTo(String branch) {
    return wanted ? "*" + column("-1") + " FROM (SELECT " + branch + ")" : branch;
  }

  private static String column(String value) {
    return ", CAST(" + value + " AS BIGINT) AS " + Sql.identifier(ReadScope.Sample.ORIGIN);
  }
}
