package io.icebergexplorer.tools.stats;

import io.icebergexplorer.query.report.Spelling;
import java.util.Optional;

/**
 * The rows whose columns are described.
 *
 * @param from the query's text from FROM on
 * @param topValues how many to list for each column
 */
record StatsRequest(
    String from, Optional<Spelling> matching, int topValues, Optional<Long> maxBytes) {
  /** Manifests answer this form for every file in which the column is constant. */
  String countByValue(StatsColumn column) {
    return "SELECT " + column.name() + ", count(*) " + from + " GROUP BY " + column.name();
  }
}
