package io.icebergexplorer.query.compute;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Literals;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.fetch.LocalFiles;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.price.FileColumns;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.FieldPath;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.PartitionFacts;
import io.icebergexplorer.scan.filter.RowColumn;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types.NestedField;

/** The temporary view that gives one table reference its live rows. */
final class ScanView {
  // A count(*) over a union reads its first column, which must not be one that was left unfetched.
  private static final String ANCHOR = "\"iceberg anchor\"";

  /** What the files of one branch have in common, besides their schema. */
  private record Variant(
      int specId,
      boolean hasPositionDeletes,
      Set<EqualityDeletes.Kind> equalityDeletes,
      Set<NestedField> settled) {}

  private final ScanRead read;
  private final Scan scan;
  private final Source source;
  private final OriginColumn origin;
  private final LocalFiles files;
  private final FileFaults faults;
  private final Cancellation cancellation;

  ScanView(ScanRead read, LocalFiles files, FileFaults faults, Cancellation cancellation) {
    this.faults = faults;
    this.read = read;
    this.scan = read.scan();
    this.source = scan.source();
    this.origin = new OriginColumn(read);
    this.files = files;
    this.cancellation = cancellation;
  }

  void create(Session session) {
    List<String> branches =
        new ArrayList<>(
            source.metadataTable().isPresent()
                ? metadataBranch(source.metadataTable().get())
                : dataBranches(session));
    scan.summary()
        .ifPresent(
            summary -> branches.add(origin.addTo(SummaryRows.select(summary, source.schema()))));
    if (branches.isEmpty()) {
      branches.add(
          origin.addTo(columns(column -> Literals.nullOf(column.type())) + " WHERE false"));
    }
    session.execute(
        "CREATE TEMP VIEW %s AS SELECT * EXCLUDE (%s) FROM (%s)"
            .formatted(
                Sql.identifier(source.standIn()),
                ANCHOR,
                branches.stream()
                    .map(branch -> "SELECT 0 AS " + ANCHOR + ", " + branch)
                    .collect(joining(" UNION ALL "))));
  }

  private List<String> metadataBranch(MetadataTableType type) {
    RemoteFile origin = new RemoteFile(source.table(), source.name(), FileFormat.METADATA, 0);
    return MetadataRows.write(source, type, scan.columns(), files).stream()
        .map(
            part -> {
              Batch<RemoteFile> batch =
                  new Batch<>(part.footer().schema(), List.of(new Batch.Member<>(origin, part)));
              return projected(new Projection(origin, batch.stored(), field -> Optional.empty()))
                  + " FROM "
                  + batch.from();
            })
        .toList();
  }

  private List<String> dataBranches(Session session) {
    LoadedTable table = source.table();
    PositionDeletes positions = new PositionDeletes(read, faults);
    EqualityDeletes keys = new EqualityDeletes(read, faults);
    StripFilter strips = new StripFilter(read);
    positions.load(session, files, cancellation);
    keys.load(session, files, cancellation);
    FileColumns columns = FileColumns.of(scan, Set.of(), Set.of());
    List<Batch.Member<PlannedFile>> parts =
        Parallel.compute(
                cancellation,
                read.parts(),
                part ->
                    files
                        .parts(
                            table,
                            part,
                            columns,
                            () -> keys.withKeys(fetched(part.file()), part.file().keyIds(table)))
                        .stream()
                        .map(local -> new Batch.Member<>(part.file(), local))
                        .toList())
            .stream()
            .flatMap(List::stream)
            .toList();
    if (scan.limit().isPresent()) {
      parts.forEach(this::checkRows);
    }
    return Batch.of(
            parts,
            columns,
            file ->
                new Variant(
                    file.spec().specId(),
                    positions.touch(file),
                    keys.kinds(file),
                    scan.settled().in(file)))
        .stream()
        .map(
            batch -> {
              Projection projection =
                  new Projection(
                      RemoteFile.of(table, batch.example().file()),
                      batch.stored(),
                      field -> partitionValue(batch, field));
              faults.note(
                  batch,
                  Stream.concat(
                          scan.columnsOf(batch.example()).stream()
                              .filter(projection::isStored)
                              .map(column -> projection.column(column, scan.fields())),
                          batch.example().keyIds(table).stream()
                              .flatMap(
                                  id -> projection.storedKey(FieldPath.of(table, id)).stream()))
                      .toList());
              Set<NestedField> settled = scan.settled().in(batch.example());
              RowColumnValues rowColumns = new RowColumnValues(batch, projection);
              return columns(
                      column ->
                          RowColumn.of(column)
                              .map(rowColumns::of)
                              .orElseGet(
                                  () ->
                                      settled.contains(column)
                                          ? scan.settled().standIn(column)
                                          : value(projection, column)))
                  + origin.of(batch)
                  + " FROM "
                  + batch.from()
                  + positions.join(batch)
                  + keys.joins(batch, projection)
                  + strips.where(batch);
            })
        .toList();
  }

  /** The scan's columns, with as many of their fields as were fetched. */
  private List<NestedField> fetched(PlannedFile file) {
    return file.file().format() == FileFormat.PARQUET
        ? scan.fields().prune(scan.columnsOf(file))
        : scan.columnsOf(file);
  }

  /** A LIMIT leaves files out on the word of the others' counts, so those must be true. */
  private void checkRows(Batch.Member<PlannedFile> member) {
    PlannedFile file = member.origin();
    long rows = member.part().footer().rows();
    if (scan.pruning().byLimit() > 0
        && file.sureRows() > rows
        && !files.wasDecodedElsewhere(member.part())) {
      throw ErrorCode.UNSUPPORTED.error(
          "Table %s records %s rows for %s, which holds %s, so a LIMIT cannot rely on its counts. Leave the LIMIT out, and have the owner rewrite the table's files."
              .formatted(source.name(), file.file().recordCount(), file.file().location(), rows));
    }
  }

  private String projected(Projection projection) {
    return columns(column -> value(projection, column));
  }

  private String value(Projection projection, NestedField column) {
    return scan.columns().contains(column)
        ? projection.column(column, scan.fields())
        : unneeded(projection, column);
  }

  /** Should the plan have missed a column, reading it must fail rather than give nulls. */
  private static String unneeded(Projection projection, NestedField column) {
    String failure =
        "CAST(error('A column was read that the plan did not need. Please report this query.') AS "
            + DuckTypes.of(column.type())
            + ")";
    try {
      return projection.isStored(column) ? projection.column(column) : failure;
    } catch (ExplorerException e) {
      return failure;
    }
  }

  private String columns(Function<NestedField, String> value) {
    List<String> names = DuckTypes.names(source.schema().asStruct());
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      columns.add(
          value.apply(source.schema().columns().get(i)) + " AS " + Sql.identifier(names.get(i)));
    }
    scan.summary()
        .ifPresent(summary -> columns.addAll(SummaryRows.weightsOfRealRows(summary, value)));
    return String.join(", ", columns);
  }

  private static Optional<String> partitionValue(Batch<PlannedFile> batch, NestedField field) {
    PartitionSpec spec = batch.example().spec();
    return PartitionFacts.identityPosition(spec, field.fieldId()).stream()
        .mapToObj(
            position ->
                batch.perFile(
                    member ->
                        Literals.of(
                            PartitionFacts.value(
                                spec, member.origin().file().partition(), position),
                            field.type())))
        .findFirst();
  }
}
