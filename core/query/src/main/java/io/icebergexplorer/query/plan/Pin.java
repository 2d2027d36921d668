package io.icebergexplorer.query.plan;

import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The state of a table that a plan was priced on.
 *
 * @param unlikeSnapshotId see {@link Source#unlike}
 */
public record Pin(
    String tableUuid, Optional<Long> snapshotId, int schemaId, Optional<Long> unlikeSnapshotId) {
  public static Pin of(TableVersion version, Optional<TableVersion> unlike) {
    return new Pin(
        Objects.toString(version.table().metadata().uuid(), ""),
        version.snapshot().map(Snapshot::snapshotId),
        version.schema().schemaId(),
        unlike.flatMap(TableVersion::snapshot).map(Snapshot::snapshotId));
  }

  Optional<TableVersion> restoreUnlike(LoadedTable table) {
    return unlikeSnapshotId.map(
        id -> new Pin(tableUuid, Optional.of(id), schemaId, Optional.empty()).restore(table));
  }

  TableVersion restore(LoadedTable table) {
    TableMetadata metadata = table.metadata();
    Optional<Snapshot> snapshot = snapshotId.map(metadata::snapshot);
    Schema schema = metadata.schemasById().get(schemaId);
    if (!tableUuid.equals(Objects.toString(metadata.uuid(), ""))
        || snapshot.isPresent() != snapshotId.isPresent()
        || schema == null) {
      throw ErrorCode.PLAN_EXPIRED.error(
          "The snapshot of "
              + table.name()
              + " that this plan was priced on is gone. Call explain_query again.");
    }
    return new TableVersion(table, snapshot, schema);
  }
}
