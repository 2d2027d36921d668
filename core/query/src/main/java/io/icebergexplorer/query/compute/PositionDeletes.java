package io.icebergexplorer.query.compute;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.fetch.LocalFiles;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.price.FileColumns;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;

/**
 * The rows that position deletes and deletion vectors take from a scan, as a table of row numbers.
 */
final class PositionDeletes {
  // A row is numbered by its file, then by its position: one integer makes the cheapest join key.
  private static final long POSITIONS = 1L << ReadScope.Sample.POSITION_BITS;

  private final IdentityHashMap<PlannedFile, Long> firstNumbers = new IdentityHashMap<>();
  private final IdentityHashMap<DeleteFile, List<PlannedFile>> targets = new IdentityHashMap<>();
  private final LoadedTable table;
  private final FileFaults faults;
  private final String name;

  PositionDeletes(ScanRead read, FileFaults faults) {
    this.faults = faults;
    this.table = read.scan().source().table();
    this.name = read.scan().source().standIn() + " positions";
    for (PlannedFile file : read.files()) {
      for (DeleteFile deletes : file.deletes()) {
        if (deletes.content() == FileContent.POSITION_DELETES) {
          firstNumbers.putIfAbsent(file, firstNumbers.size() * POSITIONS);
          targets.computeIfAbsent(deletes, key -> new ArrayList<>()).add(file);
        }
      }
    }
  }

  boolean touch(PlannedFile file) {
    return firstNumbers.containsKey(file);
  }

  /** The join that removes the deleted rows of a batch, if it has any. */
  String join(Batch<PlannedFile> batch) {
    return !touch(batch.example())
        ? ""
        : " ANTI JOIN %s AS deleted ON deleted.number = %s + %s.file_row_number"
            .formatted(
                Sql.identifier(name),
                batch.perFile(
                    member ->
                        String.valueOf(firstNumber(member.origin()) + member.part().firstRow())),
                Projection.FILE);
  }

  void load(Session session, LocalFiles files, Cancellation cancellation) {
    if (targets.isEmpty()) {
      return;
    }
    session.execute("CREATE TEMP TABLE " + Sql.identifier(name) + " (number BIGINT)");
    Map<Boolean, List<DeleteFile>> byKind =
        targets.keySet().stream()
            .collect(Collectors.partitioningBy(deletes -> deletes.format() == FileFormat.PUFFIN));
    loadVectors(requireNonNull(byKind.get(true)), session, files, cancellation);
    loadFiles(requireNonNull(byKind.get(false)), session, files, cancellation);
  }

  private void loadVectors(
      List<DeleteFile> vectors, Session session, LocalFiles files, Cancellation cancellation) {
    for (DeleteFile vector : vectors) {
      cancellation.check();
      LongStream.Builder positions = LongStream.builder();
      files.vector(table, vector).forEach(positions);
      long[] deleted = positions.build().filter(position -> position < POSITIONS).toArray();
      for (PlannedFile target : requireNonNull(targets.get(vector))) {
        long first = firstNumber(target);
        session.append(name, LongStream.of(deleted).map(position -> first + position).toArray());
      }
    }
  }

  private void loadFiles(
      List<DeleteFile> deleteFiles, Session session, LocalFiles files, Cancellation cancellation) {
    if (deleteFiles.isEmpty()) {
      return;
    }
    String pairs = name + " targets";
    session.execute(
        "CREATE TEMP TABLE "
            + Sql.identifier(pairs)
            + " (path VARCHAR, source BIGINT, first BIGINT)");
    List<String> paths = new ArrayList<>();
    LongStream.Builder sources = LongStream.builder();
    LongStream.Builder firsts = LongStream.builder();
    for (int source = 0; source < deleteFiles.size(); source++) {
      for (PlannedFile target : requireNonNull(targets.get(deleteFiles.get(source)))) {
        paths.add(target.file().location());
        sources.add(source);
        firsts.add(firstNumber(target));
      }
    }
    session.append(pairs, paths, sources.build().toArray(), firsts.build().toArray());
    FileColumns columns = FileColumns.ofDeletes(table, deleteFiles.get(0), Optional.empty());
    List<Batch.Member<Integer>> parts =
        Parallel.compute(
                cancellation,
                IntStream.range(0, deleteFiles.size()).boxed().toList(),
                source ->
                    files
                        .parts(
                            table,
                            deleteFiles.get(source),
                            columns,
                            () -> FileColumns.POSITION_DELETES)
                        .stream()
                        .map(part -> new Batch.Member<>(source, part))
                        .toList())
            .stream()
            .flatMap(List::stream)
            .toList();
    for (Batch<Integer> batch : Batch.of(parts, columns, source -> true)) {
      Projection projection =
          new Projection(
              RemoteFile.of(table, deleteFiles.get(batch.example())),
              batch.stored(),
              field -> Optional.empty());
      String position = projection.column(MetadataColumns.DELETE_FILE_POS);
      faults.note(batch, List.of(position, projection.column(MetadataColumns.DELETE_FILE_PATH)));
      session.execute(
          "INSERT INTO %s SELECT target.first + %s FROM %s JOIN %s AS target ON target.source = %s AND target.path = %s WHERE %s BETWEEN 0 AND %s"
              .formatted(
                  Sql.identifier(name),
                  position,
                  batch.from(),
                  Sql.identifier(pairs),
                  batch.perFile(member -> member.origin().toString()),
                  projection.column(MetadataColumns.DELETE_FILE_PATH),
                  position,
                  POSITIONS - 1));
    }
  }

  private long firstNumber(PlannedFile file) {
    return requireNonNull(firstNumbers.get(file));
  }
}
