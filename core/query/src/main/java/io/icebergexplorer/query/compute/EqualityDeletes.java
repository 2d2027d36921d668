package io.icebergexplorer.query.compute;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.duckdb.Literals;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.fetch.LocalFiles;
import io.icebergexplorer.query.price.FileColumns;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.DeleteIndex;
import io.icebergexplorer.scan.FieldPath;
import io.icebergexplorer.scan.Partition;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** The keys that equality deletes take from a scan: one table for each set of key columns. */
final class EqualityDeletes {
  /** Deletes that are matched alike. Global ones reach every partition. */
  record Kind(List<Integer> keyIds, boolean global) {}

  private final Map<Kind, List<DeleteFile>> byKind = new LinkedHashMap<>();
  private final Map<Partition, Integer> partitions = new HashMap<>();
  private final LoadedTable table;
  private final FileFaults faults;
  private final String standIn;

  EqualityDeletes(ScanRead read, FileFaults faults) {
    this.faults = faults;
    this.table = read.scan().source().table();
    this.standIn = read.scan().source().standIn();
    read.deletes().stream()
        .filter(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)
        .forEach(
            deletes ->
                byKind.computeIfAbsent(kind(deletes), kind -> new ArrayList<>()).add(deletes));
  }

  Set<Kind> kinds(PlannedFile file) {
    return file.deletes().stream()
        .filter(deletes -> deletes.content() == FileContent.EQUALITY_DELETES)
        .map(this::kind)
        .collect(toCollection(LinkedHashSet::new));
  }

  /**
   * The columns, with the keys of a file's deletes added where a later or earlier schema lacks
   * them.
   */
  Schema withKeys(List<NestedField> columns, Collection<Integer> keyIds) {
    StructType struct = StructType.of(columns);
    for (int id : keyIds) {
      struct = with(struct, FieldPath.of(table, id).fields());
    }
    return new Schema(struct.fields());
  }

  /** The joins that remove a batch's deleted rows. A delete spares the rows of its own commit. */
  String joins(Batch<PlannedFile> batch, Projection projection) {
    StringBuilder joins = new StringBuilder();
    for (Kind kind : kinds(batch.example())) {
      String keys = name(kind);
      List<String> conditions = new ArrayList<>();
      for (int id : kind.keyIds()) {
        conditions.add(
            keys
                + ".key"
                + id
                + " IS NOT DISTINCT FROM "
                + projection.key(FieldPath.of(table, id)));
      }
      if (!kind.global()) {
        conditions.add(keys + ".scope = " + batch.perFile(member -> scope(member.origin().file())));
      }
      conditions.add(
          keys
              + ".sequence > "
              + batch.perFile(
                  member -> String.valueOf(DeleteIndex.sequence(member.origin().file()))));
      joins
          .append(" ANTI JOIN ")
          .append(keys)
          .append(" ON ")
          .append(String.join(" AND ", conditions));
    }
    return joins.toString();
  }

  void load(Session session, LocalFiles files, Cancellation cancellation) {
    for (Map.Entry<Kind, List<DeleteFile>> entry : byKind.entrySet()) {
      List<Integer> ids = entry.getKey().keyIds();
      FileColumns columns =
          FileColumns.ofDeletes(table, entry.getValue().get(0), table.mappings().usable());
      List<Batch.Member<DeleteFile>> parts =
          Parallel.compute(
                  cancellation,
                  entry.getValue(),
                  deletes ->
                      files.parts(table, deletes, columns, () -> withKeys(List.of(), ids)).stream()
                          .map(part -> new Batch.Member<>(deletes, part))
                          .toList())
              .stream()
              .flatMap(List::stream)
              .toList();
      List<String> branches = new ArrayList<>();
      branches.add(
          ids.stream()
              .map(id -> Literals.nullOf(FieldPath.of(table, id).leaf().type()) + " AS key" + id)
              .collect(
                  joining(
                      ", ", "SELECT 0 AS scope, CAST(0 AS BIGINT) AS sequence, ", " WHERE false")));
      Batch.of(parts, columns, deletes -> true)
          .forEach(batch -> branches.add(branch(batch, entry.getKey())));
      session.execute(
          "CREATE TEMP TABLE %s AS SELECT * EXCLUDE (sequence), max(sequence) AS sequence FROM (%s) GROUP BY ALL"
              .formatted(name(entry.getKey()), String.join(" UNION ALL ", branches)));
    }
  }

  private String branch(Batch<DeleteFile> batch, Kind kind) {
    RemoteFile example = RemoteFile.of(table, batch.example());
    Projection projection = new Projection(example, batch.stored(), field -> Optional.empty());
    List<String> keys =
        kind.keyIds().stream()
            .map(id -> FieldPath.of(table, id))
            .map(
                key ->
                    projection
                        .storedKey(key)
                        .orElseThrow(
                            () ->
                                example.corrupt(
                                    "it lacks its key column " + Sql.name(key.leaf().name()))))
            .toList();
    faults.note(batch, keys);
    return "SELECT %s, %s, %s FROM %s"
        .formatted(
            kind.global() ? "0" : batch.perFile(member -> scope(member.origin())),
            batch.perFile(member -> String.valueOf(DeleteIndex.sequence(member.origin()))),
            String.join(", ", keys),
            batch.from());
  }

  private Kind kind(DeleteFile deletes) {
    return new Kind(
        FieldPath.keyIds(table, deletes).stream().distinct().toList(),
        DeleteIndex.isGlobal(table, deletes));
  }

  private String name(Kind kind) {
    return Sql.identifier(standIn + " keys " + List.copyOf(byKind.keySet()).indexOf(kind));
  }

  private String scope(ContentFile<?> file) {
    return partitions
        .computeIfAbsent(Partition.of(table, file), partition -> partitions.size())
        .toString();
  }

  private static StructType with(StructType struct, List<NestedField> path) {
    NestedField first = path.get(0);
    NestedField present = struct.field(first.fieldId());
    if (path.size() == 1 && present != null) {
      return struct;
    }
    Type type =
        path.size() == 1
            ? first.type()
            : with(
                present == null ? StructType.of() : present.type().asStructType(),
                path.subList(1, path.size()));
    // A dropped column's name may have been given to another since.
    NestedField added =
        NestedField.from(first).withName("key " + first.fieldId()).ofType(type).build();
    return StructType.of(
        Stream.concat(
                struct.fields().stream().filter(field -> field.fieldId() != first.fieldId()),
                Stream.of(added))
            .toList());
  }
}
