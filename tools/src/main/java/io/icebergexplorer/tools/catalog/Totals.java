package io.icebergexplorer.tools.catalog;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.SummaryTotals;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.scan.ManifestWalk;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.jspecify.annotations.Nullable;

/** What a snapshot holds. A figure that its writer did not record is absent. */
record Totals(
    Optional<Long> rows,
    @Description("False if rows still counts deleted rows.") boolean rowsExact,
    Optional<Long> bytes,
    Optional<Long> dataFiles,
    Optional<Long> deleteFiles) {

  static Totals fromSummary(TableVersion version) {
    SummaryTotals noted = SummaryTotals.of(version);
    return new Totals(
        noted.rows(), noted.rowsExact(), noted.bytes(), noted.dataFiles(), noted.deleteFiles());
  }

  /** Counted in the manifest list, since some writers leave their summaries empty or wrong. */
  static Totals fromManifestList(TableVersion version, Cancellation cancellation) {
    Totals noted = fromSummary(version);
    List<ManifestFile> manifests = version.manifests();
    Optional<Long> listed =
        live(
            manifests,
            ManifestContent.DATA,
            ManifestFile::addedRowsCount,
            ManifestFile::existingRowsCount);
    if (manifests.stream().anyMatch(Totals::lacksCounts)
        || (listed.isPresent() && noted.rows().isPresent() && !listed.equals(noted.rows()))) {
      return fromManifests(version, noted.bytes(), cancellation);
    }
    Optional<Long> rows = listed.or(noted::rows);
    Optional<Long> deleteFiles =
        live(
            manifests,
            ManifestContent.DELETES,
            ManifestFile::addedFilesCount,
            ManifestFile::existingFilesCount);
    return new Totals(
        rows,
        rows.isPresent() && deleteFiles.equals(Optional.of(0L)),
        noted.bytes(),
        live(
                manifests,
                ManifestContent.DATA,
                ManifestFile::addedFilesCount,
                ManifestFile::existingFilesCount)
            .or(noted::dataFiles),
        deleteFiles);
  }

  /** Whether the list gives a manifest no files at all, or fewer rows than files. */
  private static boolean lacksCounts(ManifestFile manifest) {
    return !(manifest.hasAddedFiles() || manifest.hasExistingFiles() || manifest.hasDeletedFiles())
        || fewer(manifest.addedRowsCount(), manifest.addedFilesCount())
        || fewer(manifest.existingRowsCount(), manifest.existingFilesCount());
  }

  private static boolean fewer(@Nullable Long rows, @Nullable Integer files) {
    return rows != null && files != null && rows < files;
  }

  /** Counted file by file, for a table whose list cannot be believed. */
  private static Totals fromManifests(
      TableVersion version, Optional<Long> bytes, Cancellation cancellation) {
    AtomicLong rows = new AtomicLong();
    AtomicLong dataFiles = new AtomicLong();
    AtomicLong deleteFiles = new AtomicLong();
    AtomicBoolean counted = new AtomicBoolean(true);
    new ManifestWalk(version.table(), version.manifests(), cancellation)
        .forEachFile(
            version.manifests(),
            (manifest, file) -> {
              if (manifest.content() == ManifestContent.DATA) {
                dataFiles.incrementAndGet();
                version
                    .table()
                    .trust()
                    .rows(file)
                    .ifPresentOrElse(rows::addAndGet, () -> counted.set(false));
              } else {
                deleteFiles.incrementAndGet();
              }
            });
    return new Totals(
        Optional.of(rows.get()).filter(sum -> counted.get()),
        counted.get() && deleteFiles.get() == 0,
        bytes,
        Optional.of(dataFiles.get()),
        Optional.of(deleteFiles.get()));
  }

  String inWords() {
    return rows.map(count -> (rowsExact ? "" : "at most ") + Words.count(count, "row"))
            .orElse("an unknown number of rows")
        + bytes.map(size -> ", " + ByteSizes.format(size)).orElse("")
        + dataFiles.map(count -> " in " + Words.count(count, "data file")).orElse("")
        + deleteFiles
            .filter(count -> count > 0)
            .map(
                count ->
                    " and "
                        + Words.count(count, "delete file")
                        + ", whose deletes are not subtracted")
            .orElse("");
  }

  private static Optional<Long> live(
      List<ManifestFile> manifests,
      ManifestContent content,
      Function<ManifestFile, @Nullable Number> added,
      Function<ManifestFile, @Nullable Number> existing) {
    long sum = 0;
    for (ManifestFile manifest : manifests) {
      if (manifest.content() == content) {
        Number addedCount = added.apply(manifest);
        Number existingCount = existing.apply(manifest);
        if (addedCount == null || existingCount == null) {
          return Optional.empty();
        }
        sum += addedCount.longValue() + existingCount.longValue();
      }
    }
    return Optional.of(sum);
  }
}
