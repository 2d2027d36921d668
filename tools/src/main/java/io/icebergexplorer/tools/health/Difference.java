package io.icebergexplorer.tools.health;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.health.explore.FileChanges;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import java.util.List;
import java.util.Optional;

/** What sets two snapshots apart. A file that came and went between them does not count. */
record Difference(
    @Description("Absent for the empty table.") Optional<String> fromSnapshotId,
    Optional<String> toSnapshotId,
    @Description("A rewritten row is both added and removed.") FileChanges.Files added,
    FileChanges.Files removed,
    int partitionsChanged,
    @Description("The first 20 of those.") List<String> partitions,
    List<String> schemaChanges) {
  private static final int MOST_PARTITIONS = 20;

  static Difference between(TableVersion from, TableVersion to, Cancellation cancellation) {
    FileChanges files = FileChanges.between(from, to, cancellation);
    return new Difference(
        id(from),
        id(to),
        files.added(),
        files.removed(),
        files.partitions().size(),
        files.partitions().stream()
            .limit(MOST_PARTITIONS)
            .map(path -> Words.shorten(path, 150))
            .toList(),
        SchemaVersion.changes(from.schema(), to.schema()));
  }

  /** A sentence to append to a summary, with a leading space. */
  String inWords() {
    return " Net change: "
        + signed(added.rows() - removed.rows(), "stored row")
        + ", "
        + signed(added.dataFiles() - removed.dataFiles(), "data file")
        + (added.deleteFiles() + removed.deleteFiles() == 0
            ? "."
            : ", "
                + signed(added.deleteFiles() - removed.deleteFiles(), "delete file")
                + ", whose deletes are not subtracted.")
        + (removed.dataFiles() + added.deleteFiles() == 0
            ? ""
            : " Rewritten rows count as both added and removed; table_changes gives the rows that really changed.");
  }

  private static String signed(long change, String noun) {
    return (change < 0 ? "-" : "+") + Words.count(Math.abs(change), noun);
  }

  private static Optional<String> id(TableVersion version) {
    return version.snapshot().map(snapshot -> String.valueOf(snapshot.snapshotId()));
  }
}
