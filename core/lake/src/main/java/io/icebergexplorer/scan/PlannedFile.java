package io.icebergexplorer.scan;

import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.MetadataTrust;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.FileFacts;
import io.icebergexplorer.scan.filter.PartitionFacts;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;

/**
 * A data file that may hold matching rows.
 *
 * @param matchesWhole whether metadata proves that every row passes the filter
 * @param deletes the delete files that apply to it
 * @param slices the row groups that may be read: all of them, unless the scan is a sample
 */
public record PlannedFile(
    DataFile file,
    PartitionSpec spec,
    MetadataTrust trust,
    boolean matchesWhole,
    List<DeleteFile> deletes,
    FileSlices slices) {

  public PlannedFile(
      DataFile file,
      PartitionSpec spec,
      MetadataTrust trust,
      boolean matchesWhole,
      List<DeleteFile> deletes) {
    this(file, spec, trust, matchesWhole, deletes, FileSlices.WHOLE_FILE);
  }

  public PlannedFile only(FileSlices some) {
    return new PlannedFile(file, spec, trust, matchesWhole, deletes, some);
  }

  public Facts facts(Schema schema) {
    return statistics(schema).withPartition(spec, PartitionFacts.of(spec, file.partition()));
  }

  public FileFacts statistics(Schema schema) {
    return new FileFacts(trust, file, schema);
  }

  /** Its rows before deletes. Empty if the recorded count cannot be believed. */
  public OptionalLong rows() {
    return trust.rows(file);
  }

  /** How many live rows surely pass the filter. */
  public long sureRows() {
    return matchesWhole ? leastLive(rows().orElse(0)) : 0;
  }

  /** How many rows surely outlast the deletes, of a part of the file that has so many. */
  public long leastLive(long rows) {
    long live = rows;
    for (DeleteFile delete : deletes) {
      live -=
          delete.content() == FileContent.EQUALITY_DELETES ? rows : trust.rows(delete).orElse(rows);
    }
    return Math.max(0, live);
  }

  /** The fields by which its equality deletes find their rows. */
  public Set<Integer> keyIds(LoadedTable table) {
    return deletes.isEmpty()
        ? Set.of()
        : deletes.stream()
            .filter(delete -> delete.content() == FileContent.EQUALITY_DELETES)
            .flatMap(delete -> FieldPath.keyIds(table, delete).stream())
            .collect(toSet());
  }
}
