package io.icebergexplorer.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Longs;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.ServerScans;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.FilterExpression;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/** The data files of a snapshot that may pass a filter, each with its deletes. */
public record FileSelection(List<PlannedFile> files, Pruning pruning) {

  /** Reads only the manifests whose partitions may match, in parallel. */
  public static FileSelection of(TableVersion version, Filter filter, Cancellation cancellation) {
    return version
        .table()
        .serverScans()
        .map(server -> fromCatalog(server, version, filter, cancellation))
        .orElseGet(() -> fromManifests(version, filter, cancellation));
  }

  /** Leaves out the files whose live rows are the same in another selection of the same table. */
  public FileSelection without(FileSelection other) {
    Multiset<LiveRows> theirs = HashMultiset.create();
    other.files.forEach(file -> theirs.add(LiveRows.of(file)));
    List<PlannedFile> kept = new ArrayList<>();
    for (PlannedFile file : files) {
      if (!theirs.remove(LiveRows.of(file))) {
        kept.add(file);
      }
    }
    return new FileSelection(kept, pruning);
  }

  /** All that decides which rows a data file gives. Deletion vectors share their file. */
  private record LiveRows(String location, Set<String> deletes) {
    static LiveRows of(PlannedFile file) {
      return new LiveRows(
          file.file().location(),
          file.deletes().stream()
              .map(deletes -> deletes.location() + " " + deletes.contentOffset())
              .collect(Collectors.toSet()));
    }
  }

  /** The catalog does not say why it left a file out, so those count as pruned by partition. */
  private static FileSelection fromCatalog(
      ServerScans server, TableVersion version, Filter filter, Cancellation cancellation) {
    Map<String, DataFile> files = new LinkedHashMap<>();
    Map<String, List<DeleteFile>> deletes = new HashMap<>();
    for (FileScanTask task :
        server.plan(version, names -> FilterExpression.of(filter, names), cancellation)) {
      files.put(task.file().location(), task.file());
      deletes.put(task.file().location(), task.deletes());
    }
    FileSelection kept =
        of(version, filter, files.values())
            .withDeletes(file -> deletes.getOrDefault(file.location(), List.of()));
    long total =
        version
            .snapshot()
            .map(Snapshot::summary)
            .map(summary -> summary.get(SnapshotSummary.TOTAL_DATA_FILES_PROP))
            .map(Longs::tryParse)
            .orElse(0L);
    long leftOut = Math.max(0, total - files.size());
    return new FileSelection(
        kept.files(), kept.pruning().plus(new Pruning(leftOut, leftOut, 0, 0, 0)));
  }

  private static FileSelection fromManifests(
      TableVersion version, Filter filter, Cancellation cancellation) {
    FilePruner pruner = new FilePruner(version, filter);
    // A data manifest without counts is read even so, since the report counts its files.
    Map<Boolean, List<ManifestFile>> byNeed =
        version.manifests().stream()
            .collect(
                partitioningBy(
                    manifest ->
                        pruner.mayMatch(manifest)
                            || (manifest.content() == ManifestContent.DATA
                                && !ManifestWalk.hasCounts(manifest))));
    long unread =
        ManifestWalk.liveFiles(
            ManifestWalk.only(ManifestContent.DATA, requireNonNull(byNeed.get(false))));

    record Part(FileSelection data, List<DeleteFile> deletes) {}
    ManifestWalk walk = ManifestWalk.remembering(version.table(), cancellation);
    List<Part> parts =
        walk.map(
            requireNonNull(byNeed.get(true)),
            manifest -> {
              List<DataFile> data = new ArrayList<>();
              List<DeleteFile> deletes = new ArrayList<>();
              walk.forEachFile(
                  manifest,
                  file -> {
                    if (manifest.content() == ManifestContent.DATA) {
                      data.add((DataFile) file);
                    } else {
                      deletes.add((DeleteFile) file);
                    }
                  });
              return new Part(of(version, filter, data), deletes);
            });

    DeleteIndex index =
        new DeleteIndex(
            version.table(), parts.stream().flatMap(part -> part.deletes().stream()).toList());
    List<FileSelection> selections =
        Parallel.compute(cancellation, parts, part -> part.data().withDeletes(index::applyingTo));
    return new FileSelection(
        selections.stream().flatMap(part -> part.files().stream()).toList(),
        selections.stream()
            .map(FileSelection::pruning)
            .reduce(new Pruning(unread, unread, 0, 0, 0), Pruning::plus));
  }

  private static FileSelection of(
      TableVersion version, Filter filter, Collection<DataFile> candidates) {
    FilePruner pruner = new FilePruner(version, filter);
    List<PlannedFile> files = new ArrayList<>();
    long byPartition = 0;
    for (DataFile file : candidates) {
      FilePruner.Match match = pruner.match(file);
      if (match == FilePruner.Match.RULED_OUT_BY_PARTITION) {
        byPartition++;
      } else if (match.isKept()) {
        files.add(
            new PlannedFile(
                file,
                version.table().spec(file.specId()),
                version.table().trust(),
                match == FilePruner.Match.ALL_ROWS,
                List.of()));
      }
    }
    return new FileSelection(
        files,
        new Pruning(
            candidates.size(), byPartition, candidates.size() - byPartition - files.size(), 0, 0));
  }

  private FileSelection withDeletes(Function<DataFile, List<DeleteFile>> deletes) {
    return new FileSelection(
        files.stream()
            .map(
                each ->
                    new PlannedFile(
                        each.file(),
                        each.spec(),
                        each.trust(),
                        each.matchesWhole(),
                        deletes.apply(each.file())))
            .toList(),
        pruning);
  }
}
