package io.icebergexplorer.query.compute;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Sql;
import java.util.IdentityHashMap;

/** The column that tells an estimate which block each row of its sample comes from. */
final class OriginColumn {
  private final boolean wanted;
  private final IdentityHashMap<PlannedFile, Integer> indexes = new IdentityHashMap<>();

  OriginColumn(Scan scan) {
    wanted = scan.scope() instanceof ReadScope.Sample;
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
                            member.part().firstRow()))))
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
