package io.icebergexplorer.catalog;

import io.icebergexplorer.storage.StorageAccess;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/**
 * What a catalog says of a table.
 *
 * @param planner present if the catalog, not the reader, must list a scan's files
 * @param restricted whether the catalog demands that rows be filtered or columns masked
 * @param cachedPerCaller set if a person may load the table, but has not shown that they may read
 *     its files
 */
record TableEntry(
    MetadataJson table,
    StorageAccess access,
    Optional<ServerPlanner> planner,
    boolean restricted,
    boolean cachedPerCaller) {
  TableMetadata metadata() {
    return table.metadata();
  }
}
