package io.icebergexplorer.catalog;

import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;

/**
 * The little that a search of many tables keeps of each.
 *
 * @param totals absent for a view
 */
public record TableOutline(
    TableName name, Optional<String> comment, Schema schema, Optional<SummaryTotals> totals) {
  /** The most tables that one call loads. Each is a request to the catalog. */
  public static final int MOST_PER_CALL = 3000;

  public static TableOutline of(Relation relation) {
    if (relation instanceof LoadedView view) {
      return new TableOutline(
          view.name(),
          comment(view.metadata().properties()),
          view.metadata().schema(),
          Optional.empty());
    }
    TableVersion version = TableVersion.of((LoadedTable) relation, At.CURRENT);
    return new TableOutline(
        relation.name(),
        comment(version.table().metadata().properties()),
        version.schema(),
        Optional.of(SummaryTotals.of(version)));
  }

  private static Optional<String> comment(Map<String, String> properties) {
    return Optional.ofNullable(properties.get("comment")).filter(text -> !text.isBlank());
  }
}
