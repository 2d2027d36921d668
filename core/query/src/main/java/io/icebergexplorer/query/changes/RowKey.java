package io.icebergexplorer.query.changes;

import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.scan.filter.RowColumn;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;

/**
 * What tells that a removed row and an added one are the same row, updated.
 *
 * @param fields none if nothing does
 */
public record RowKey(Kind kind, List<NestedField> fields) {
  /** Where the key comes from. */
  public enum Kind {
    KEY,
    IDENTIFIER_FIELDS,
    ROW_LINEAGE,
    NONE
  }

  /** The caller's key, else the table's, else row lineage if both versions have it. */
  static RowKey choose(List<NestedField> given, Schema schema, TableVersion from, TableVersion to) {
    NestedField rowId = RowColumn.ROW_ID.field();
    if (!given.isEmpty()) {
      return new RowKey(Kind.KEY, given);
    } else if (!schema.identifierFieldIds().isEmpty()) {
      return new RowKey(
          Kind.IDENTIFIER_FIELDS,
          schema.identifierFieldIds().stream().sorted().map(schema::findField).toList());
    } else if (hasLineage(from)
        && hasLineage(to)
        && schema.columns().stream()
            .noneMatch(column -> column.name().equalsIgnoreCase(rowId.name()))) {
      return new RowKey(Kind.ROW_LINEAGE, List.of(rowId));
    }
    return new RowKey(Kind.NONE, List.of());
  }

  /** A snapshot from before the upgrade to format version 3 has none. */
  private static boolean hasLineage(TableVersion version) {
    return version.snapshot().map(Snapshot::firstRowId).isPresent();
  }
}
