package io.icebergexplorer.query.price;

import com.google.common.collect.Range;
import io.icebergexplorer.query.parquet.RowRun;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.PlannedFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.iceberg.DeleteFile;

/**
 * The parts of files that one scan reads.
 *
 * @param files those that the parts are of, each once
 * @param deletes each delete file or deletion vector that applies to them, once
 * @param rowGroupsTotal in the files that the manifests could not rule out
 */
public record ScanRead(
    Scan scan,
    List<Part> parts,
    List<PlannedFile> files,
    List<DeleteFile> deletes,
    long rowGroupsTotal,
    boolean hasUnreadBloomFilters,
    boolean hasPageIndexes) {
  /**
   * One row group, or with none the whole file.
   *
   * @param positions those of all the group's rows in the file
   * @param runs the only rows of the group that are read; empty if it is read whole
   */
  public record Part(
      PlannedFile file, OptionalInt rowGroup, Range<Long> positions, long rows, List<RowRun> runs) {
    Part(PlannedFile file, OptionalInt rowGroup, Range<Long> positions, long rows) {
      this(file, rowGroup, positions, rows, List.of());
    }
  }

  static ScanRead of(
      Scan scan,
      List<Part> parts,
      long rowGroupsTotal,
      boolean hasUnreadBloomFilters,
      boolean hasPageIndexes) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<PlannedFile> files = new ArrayList<>();
    List<DeleteFile> deletes = new ArrayList<>();
    for (Part part : parts) {
      if (part.rowGroup().isEmpty() || seen.add(part.file())) {
        files.add(part.file());
        for (DeleteFile delete : part.file().deletes()) {
          if (seen.add(delete)) {
            deletes.add(delete);
          }
        }
      }
    }
    return new ScanRead(
        scan, parts, files, deletes, rowGroupsTotal, hasUnreadBloomFilters, hasPageIndexes);
  }

  /** Whether it reads only some pages of any row group. */
  public boolean skipsPages() {
    return parts.stream().anyMatch(part -> !part.runs().isEmpty());
  }

  /**
   * Whether the bytes may hold fewer than its {@link #rows}, since no index said where they end.
   */
  public boolean isGuess() {
    return parts.stream()
        .flatMap(part -> part.runs().stream())
        .flatMap(run -> run.columns().stream())
        .anyMatch(RowRun.Pages::isGuess);
  }

  public long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  public long rowGroups() {
    return parts.stream()
        .mapToLong(
            part ->
                part.rowGroup().isPresent()
                    ? 1
                    : Math.round(
                        Estimates.rowGroups(part.file().file())
                            * part.file().slices().shareOf(part.file().file())))
        .sum();
  }
}
