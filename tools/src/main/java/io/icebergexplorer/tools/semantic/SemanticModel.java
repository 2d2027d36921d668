package io.icebergexplorer.tools.semantic;

import java.util.List;
import java.util.Optional;

/** One model of an Ossie file, as it is written. Its references may not resolve. */
record SemanticModel(
    String name,
    Notes notes,
    List<Dataset> datasets,
    List<Relationship> relationships,
    List<Definition> metrics) {
  /** {@code source} is a table's name or a query. */
  record Dataset(
      String name,
      String source,
      Notes notes,
      List<String> primaryKey,
      List<List<String>> uniqueKeys,
      List<Definition> fields) {}

  /** {@code from} is the many side. */
  record Relationship(
      String name,
      String from,
      String to,
      List<String> fromColumns,
      List<String> toColumns,
      Notes notes) {}

  /**
   * A field or a metric.
   *
   * @param dialect set if the file has no ANSI SQL for it
   */
  record Definition(String name, String sql, Optional<String> dialect, Notes notes) {}
}
