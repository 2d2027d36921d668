package io.icebergexplorer.catalog;

import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/**
 * What a snapshot's writer noted in its summary, which costs no request. A figure that it did not
 * record is absent.
 *
 * @param rowsExact false if {@code rows} may still count deleted rows
 */
public record SummaryTotals(
    Optional<Long> rows,
    boolean rowsExact,
    Optional<Long> bytes,
    Optional<Long> dataFiles,
    Optional<Long> deleteFiles) {
  public static SummaryTotals of(TableVersion version) {
    if (version.table().isRestricted()) {
      return new SummaryTotals(
          Optional.empty(), false, Optional.empty(), Optional.empty(), Optional.empty());
    }
    if (version.snapshot().isEmpty()) {
      Optional<Long> none = Optional.of(0L);
      return new SummaryTotals(none, true, none, none, none);
    }
    Snapshot snapshot = version.snapshot().get();
    Optional<Long> dataFiles = figure(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP);
    // Fewer rows than files is the mark of a writer that did not count them.
    Optional<Long> rows =
        figure(snapshot, SnapshotSummary.TOTAL_RECORDS_PROP)
            .filter(count -> count >= dataFiles.orElse(0L));
    Optional<Long> deleteFiles =
        version.table().metadata().formatVersion() == 1
            ? Optional.of(0L)
            : figure(snapshot, SnapshotSummary.TOTAL_DELETE_FILES_PROP);
    return new SummaryTotals(
        rows,
        rows.isPresent() && deleteFiles.equals(Optional.of(0L)),
        figure(snapshot, SnapshotSummary.TOTAL_FILE_SIZE_PROP),
        dataFiles,
        deleteFiles);
  }

  public static Optional<Long> figure(Snapshot snapshot, String key) {
    return Optional.ofNullable(snapshot.summary())
        .map(summary -> summary.get(key))
        .filter(text -> text.matches("\\d{1,18}"))
        .map(Long::valueOf);
  }
}
