package io.icebergexplorer.tools.health;

import io.icebergexplorer.health.explore.SchemaChanges;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** A schema, by how it differs from the one before. */
record SchemaVersion(
    int schemaId,
    @Description("The oldest remaining snapshot that was written with it.")
        Optional<String> firstSnapshotId,
    Optional<Instant> firstUsedAt,
    List<String> changes) {

  private static final int MOST_CHANGES = 15;

  static List<String> changes(Schema before, Schema after) {
    List<String> all = SchemaChanges.between(before, after);
    return Stream.concat(
            all.stream().limit(MOST_CHANGES).map(change -> Words.shorten(change, 200)),
            all.size() > MOST_CHANGES
                ? Stream.of("and " + Words.count(all.size() - MOST_CHANGES, "more change"))
                : Stream.empty())
        .toList();
  }

  static SchemaVersion of(TableMetadata metadata, Schema before, Schema after) {
    Optional<Snapshot> first =
        metadata.snapshots().stream()
            .filter(snapshot -> Objects.equals(snapshot.schemaId(), after.schemaId()))
            .min(Comparator.comparingLong(Snapshot::timestampMillis));
    return new SchemaVersion(
        after.schemaId(),
        first.map(snapshot -> String.valueOf(snapshot.snapshotId())),
        first.map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis())),
        changes(before, after));
  }
}
