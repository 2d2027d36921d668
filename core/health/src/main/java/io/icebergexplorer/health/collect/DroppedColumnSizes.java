package io.icebergexplorer.health.collect;

import com.google.common.collect.Lists;
import io.icebergexplorer.catalog.HiddenColumns;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.health.model.Measures;
import io.icebergexplorer.health.survey.Ratios;
import io.icebergexplorer.text.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.TableMetadata;

/** Adds up the bytes that data files record for columns which have left the schema. */
final class DroppedColumnSizes {
  private static final int MOST_NAMES = 5;

  private final TableMetadata metadata;
  private final HiddenColumns hidden;
  private final boolean anyDropped;
  private final Map<Integer, Long> bytesById = new HashMap<>();
  private long dataBytes;
  private long files;
  private long lastSequenceNumber;

  DroppedColumnSizes(LoadedTable table) {
    this.metadata = table.metadata();
    this.hidden = table.hidden();
    this.anyDropped = metadata.schema().idToName().size() < metadata.lastColumnId();
  }

  synchronized void offer(ContentFile<?> file, long sequenceNumber) {
    dataBytes += file.fileSizeInBytes();
    if (!anyDropped) {
      return;
    }
    boolean holdsAny = false;
    for (Map.Entry<Integer, Long> size :
        Objects.requireNonNullElse(file.columnSizes(), Map.<Integer, Long>of()).entrySet()) {
      if (size.getValue() > 0 && isDropped(size.getKey())) {
        bytesById.merge(size.getKey(), size.getValue(), Long::sum);
        holdsAny = true;
      }
    }
    if (holdsAny) {
      files++;
      lastSequenceNumber = Math.max(lastSequenceNumber, sequenceNumber);
    }
  }

  synchronized Optional<Measures.DroppedColumns> measure() {
    if (files == 0) {
      return Optional.empty();
    }
    long bytes = Math.min(dataBytes, bytesById.values().stream().mapToLong(size -> size).sum());
    return Optional.of(
        new Measures.DroppedColumns(
            bytes,
            Ratios.of(bytes, dataBytes),
            files,
            bytesById.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MOST_NAMES)
                .map(column -> name(column.getKey()))
                .toList(),
            lastSequenceNumber));
  }

  /** Higher ids are those of row lineage, which files hold and no schema has. */
  private boolean isDropped(int id) {
    return id > 0
        && id <= metadata.lastColumnId()
        && metadata.schema().findField(id) == null
        && !hidden.contains(id);
  }

  private String name(int id) {
    return Lists.reverse(metadata.schemas()).stream()
        .map(schema -> schema.findColumnName(id))
        .filter(Objects::nonNull)
        .findFirst()
        .map(name -> Words.shorten(name, 100))
        .orElse("field " + id);
  }
}
