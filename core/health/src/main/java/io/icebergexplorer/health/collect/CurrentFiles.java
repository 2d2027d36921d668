package io.icebergexplorer.health.collect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.HeapReservation;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.health.model.Bound;
import io.icebergexplorer.health.model.ColumnClustering;
import io.icebergexplorer.health.model.Content;
import io.icebergexplorer.health.model.LiveFile;
import io.icebergexplorer.health.model.Measures;
import io.icebergexplorer.health.survey.ColumnSurvey;
import io.icebergexplorer.health.survey.DeleteCounter;
import io.icebergexplorer.health.survey.FileOrigins;
import io.icebergexplorer.health.survey.FileSample;
import io.icebergexplorer.health.survey.PartitionKeys;
import io.icebergexplorer.scan.DeleteIndex;
import io.icebergexplorer.scan.ManifestWalk;
import io.icebergexplorer.scan.filter.FileFacts;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.ScanTaskUtil;

/**
 * The live files of the current snapshot, and what else the pass over them found.
 *
 * @param complete false if a manifest is missing
 * @param duplicates the data files that are listed more than once
 */
record CurrentFiles(
    Map<String, LiveFile> files,
    boolean complete,
    List<String> duplicates,
    boolean narrowedByBounds,
    List<ColumnClustering> clustering,
    Optional<Measures.LateData> lateData,
    Optional<Measures.DroppedColumns> droppedColumns) {

  /** Delete manifests come first, so that each data file can be reduced as soon as it is parsed. */
  static final class Reader {
    private static final long BYTES_PER_COLUMN_STAT = 400;

    private record Named(String path, LiveFile file) {}

    private final LoadedTable table;
    private final CollectOptions options;
    private final ManifestStore store;
    private final PartitionKeys partitions;
    private final FileOrigins origins;
    private final List<Types.NestedField> columns;
    private final Map<Integer, Optional<Integer>> sortOrderIds = new ConcurrentHashMap<>();
    private final Map<FileFormat, String> formats =
        Maps.toMap(
            EnumSet.allOf(FileFormat.class), format -> format.name().toLowerCase(Locale.ROOT));

    Reader(
        LoadedTable table, CollectOptions options, ManifestStore store, PartitionKeys partitions) {
      this.table = table;
      this.options = options;
      this.store = store;
      this.partitions = partitions;
      this.origins = new FileOrigins(table.metadata());
      this.columns =
          ColumnSurvey.columns(table.metadata().schema()).stream()
              .filter(options.columnStats())
              .toList();
    }

    CurrentFiles read(
        List<ManifestFile> manifests, ManifestWalk walk, LateFiles late, HeapReservation heap) {
      long dataFiles = ManifestWalk.liveFiles(ManifestWalk.only(ManifestContent.DATA, manifests));
      long needed = dataFiles * (columns.size() + 1) * BYTES_PER_COLUMN_STAT;
      Cancellation.Scope room = heap.use(needed, () -> tooLarge(dataFiles, needed));
      try (room) {
        return read(manifests, walk, late);
      }
    }

    private CurrentFiles read(List<ManifestFile> manifests, ManifestWalk walk, LateFiles late) {
      List<ManifestFile> dataManifests = ManifestWalk.only(ManifestContent.DATA, manifests);
      long dataFiles = ManifestWalk.liveFiles(dataManifests);

      List<Optional<List<Map.Entry<ManifestFile, DeleteFile>>>> deleteParts =
          walk.map(
              ManifestWalk.only(ManifestContent.DELETES, manifests),
              manifest ->
                  store.readEntries(
                      manifest,
                      walk,
                      partitions,
                      (file, entry) -> Map.entry(manifest, (DeleteFile) file)));
      List<Map.Entry<ManifestFile, DeleteFile>> deletes =
          deleteParts.stream().flatMap(Optional::stream).flatMap(List::stream).toList();
      DeleteCounter counter =
          new DeleteCounter(
              table,
              deletes.stream().map(Map.Entry::getValue).toList(),
              dataFiles,
              options.amplificationDetail());
      FileSample sample = new FileSample();
      DroppedColumnSizes dropped = new DroppedColumnSizes(table);
      List<Optional<List<Named>>> dataParts =
          walk.map(
              dataManifests,
              manifest ->
                  store.readEntries(
                      manifest,
                      walk,
                      partitions,
                      (file, entry) -> {
                        LiveFile live =
                            live(manifest, file, counter.count((DataFile) file), Optional.empty());
                        sample.offer(file);
                        late.offer(file, live);
                        dropped.offer(file, live.sequenceNumber());
                        return new Named(entry.filePath(), live);
                      }));

      Map<String, LiveFile> files = new LinkedHashMap<>();
      Map<String, Integer> repeats = new HashMap<>();
      ToLongFunction<DeleteFile> reach = counter.reach();
      Stream.concat(
              dataParts.stream().flatMap(Optional::stream).flatMap(List::stream),
              deletes.stream()
                  .map(
                      delete ->
                          delete(
                              delete.getKey(),
                              delete.getValue(),
                              reach.applyAsLong(delete.getValue()))))
          .forEach(
              named -> {
                if (files.putIfAbsent(named.path(), named.file()) != null) {
                  files.put(
                      named.path() + "#" + (1 + repeats.merge(named.path(), 1, Integer::sum)),
                      named.file());
                }
              });
      return new CurrentFiles(
          files,
          !deleteParts.contains(Optional.empty()) && !dataParts.contains(Optional.empty()),
          repeats.keySet().stream()
              .filter(path -> requireNonNull(files.get(path)).content() == Content.DATA)
              .sorted()
              .toList(),
          counter.narrowedByBounds(),
          new ColumnSurvey(table, table.metadata().schema(), sample).all(),
          late.measure(),
          dropped.measure());
    }

    private ExplorerException tooLarge(long dataFiles, long needed) {
      return ErrorCode.LIMIT_EXCEEDED.error(
          "The "
              + Words.count(dataFiles, "data file")
              + " of "
              + table.name()
              + (columns.isEmpty()
                  ? ""
                  : ", with statistics of " + Words.count(columns.size(), "column") + ",")
              + " need a heap of about "
              + ByteSizes.format(needed * 3 / 2)
              + ". Raise Java's -Xmx, or collect "
              + (columns.isEmpty()
                  ? "with --no-include-manifests."
                  : "without column statistics."));
    }

    private Named delete(ManifestFile manifest, DeleteFile file, long reached) {
      LiveFile.Reach reach =
          new LiveFile.Reach(
              reached,
              Optional.ofNullable(ContentFileUtil.referencedDataFileLocation(file)),
              Objects.requireNonNullElse(file.equalityFieldIds(), List.of()));
      return new Named(file.location(), live(manifest, file, Optional.empty(), Optional.of(reach)));
    }

    private LiveFile live(
        ManifestFile manifest,
        ContentFile<?> file,
        Optional<LiveFile.ReadAmplification> amplification,
        Optional<LiveFile.Reach> reach) {
      return new LiveFile(
          Content.of(file),
          requireNonNull(formats.get(file.format())),
          ScanTaskUtil.contentSizeInBytes(file),
          file.recordCount(),
          partitions.of(file),
          DeleteIndex.sequence(file),
          origins.of(manifest, file),
          file.sortOrderId() == null
              ? Optional.empty()
              : sortOrderIds.computeIfAbsent(file.sortOrderId(), Optional::of),
          file.splitOffsets() == null ? 0 : file.splitOffsets().size(),
          amplification,
          reach,
          columns.isEmpty() ? Optional.empty() : Optional.of(stats(file)));
    }

    private Map<Integer, LiveFile.ColumnStats> stats(ContentFile<?> file) {
      FileFacts facts = new FileFacts(table.trust(), file, table.metadata().schema());
      ImmutableMap.Builder<Integer, LiveFile.ColumnStats> stats = ImmutableMap.builder();
      for (Types.NestedField column : columns) {
        stats.put(
            column.fieldId(),
            new LiveFile.ColumnStats(
                facts.lower(column).map(value -> new Bound(value, column.type())),
                facts.upper(column).map(value -> new Bound(value, column.type())),
                Optional.ofNullable(file.valueCounts()).map(counts -> counts.get(column.fieldId())),
                facts.nullCount(column),
                facts.nanCount(column),
                Optional.ofNullable(file.columnSizes()).map(sizes -> sizes.get(column.fieldId()))));
      }
      return stats.buildOrThrow();
    }
  }
}
