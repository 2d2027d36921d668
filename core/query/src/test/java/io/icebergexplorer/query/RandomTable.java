package io.icebergexplorer.query;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.icebergexplorer.scan.filter.Values;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.text.Sql;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.MapType;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * A table with a random history, beside a model of its rows that knows nothing of files' contents.
 */
final class RandomTable {
  /** A struct is a map by field id. */
  record Row(Map<Integer, Object> values, DataFile file, long position) {}

  /** The table at one snapshot. */
  record State(long snapshotId, Schema schema, List<Row> rows) {}

  final List<String> story = new ArrayList<>();
  final List<State> history = new ArrayList<>();

  private final Random random;
  private final WriterFault fault;
  private final TableWriter writer;
  private final Table table;
  private final int version;
  private final boolean padded;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Integer, Object> defaults = new HashMap<>();
  private final Map<DataFile, List<Long>> deletedPositions = new HashMap<>();
  private final Map<String, DeleteFile> vectors = new HashMap<>();
  private final List<String> droppedNames = new ArrayList<>();
  private int names;
  private long ids;

  RandomTable(TestLake lake, String name, WriterFault fault, Random random) {
    this.fault = fault;
    this.random = random;
    this.version = pick(List.of(1, 2, 2, 3, 3));
    // Only a file over 64 KiB is read by row groups and columns.
    this.padded = random.nextBoolean();
    AtomicInteger id = new AtomicInteger(2);
    List<NestedField> columns =
        new ArrayList<>(
            List.of(
                NestedField.required(1, "id", Types.LongType.get()),
                NestedField.optional(2, "pad", Types.StringType.get())));
    for (int count = 2 + random.nextInt(4); count > 0; count--) {
      columns.add(NestedField.optional(id.incrementAndGet(), newName(), type(id, 0)));
    }
    this.writer =
        lake.create(
            name,
            new Schema(columns),
            "format-version",
            String.valueOf(version),
            "write.parquet.row-group-size-bytes",
            "20000",
            "write.parquet.row-group-check-min-record-count",
            "4",
            "write.parquet.row-group-check-max-record-count",
            "4",
            "write.parquet.bloom-filter-enabled.column.id",
            "true",
            "write.parquet.bloom-filter-enabled.column.c0",
            "true",
            "write.parquet.bloom-filter-max-bytes",
            "64",
            "write.metadata.metrics.default",
            pick(List.of("full", "truncate(16)", "truncate(16)", "truncate(2)", "counts", "none")));
    this.table = writer.table();
    story.add(
        "v"
            + version
            + (padded ? " padded " : " ")
            + table.schema().asStruct()
            + " "
            + table.properties().get("write.metadata.metrics.default"));
    if (random.nextBoolean()) {
      changeSpec();
    }
    append();
    for (int steps = 3 + random.nextInt(6); steps > 0; steps--) {
      this.<Runnable>pick(
              List.of(
                  this::append,
                  this::append,
                  this::append,
                  this::deletePositions,
                  this::deleteKeys,
                  this::changeSchema,
                  this::changeSchema,
                  this::changeSpec))
          .run();
    }
    fault.apply(new Miswriting(lake, table), random);
    story.add("fault " + fault);
  }

  State current() {
    return new State(table.currentSnapshot().snapshotId(), table.schema(), List.copyOf(rows));
  }

  /** Makes one more commit, which may also rewrite files. It is for a table without a fault. */
  void commitMore(boolean keepsLineage) {
    this.<Runnable>pick(
            List.of(
                this::append,
                this::deletePositions,
                this::deleteKeys,
                this::changeSchema,
                this::changeSpec,
                () -> rewrite(0, keepsLineage),
                () -> rewrite(0.2, keepsLineage),
                () -> rewrite(0.6, keepsLineage)))
        .run();
  }

  Table table() {
    return table;
  }

  /** A row as SQL constants, with the defaults of the fields that it was written without. */
  String sql(Map<?, ?> values, NestedField field) {
    return sql(
        values.containsKey(field.fieldId())
            ? values.get(field.fieldId())
            : defaults.get(field.fieldId()),
        field.type());
  }

  private String sql(Object value, Type type) {
    if (value == null || type.isPrimitiveType()) {
      return Domains.sql(value, type);
    }
    if (type.isStructType()) {
      return type.asStructType().fields().stream()
          .map(field -> Sql.string(field.name()) + ": " + sql((Map<?, ?>) value, field))
          .collect(joining(", ", "{", "}"));
    }
    return type.isListType()
        ? ((List<?>) value)
            .stream()
                .map(item -> sql(item, type.asListType().elementType()))
                .collect(joining(", ", "[", "]"))
        : ((Map<?, ?>) value)
            .entrySet().stream()
                .map(
                    entry ->
                        Sql.string((String) entry.getKey())
                            + ": "
                            + sql(entry.getValue(), type.asMapType().valueType()))
                .collect(joining(", ", "MAP {", "}"));
  }

  /** The primitive fields outside lists and maps, but for the padding. */
  static List<NestedField> leaves(StructType struct) {
    return struct.fields().stream()
        .filter(field -> !field.name().equals("pad"))
        .flatMap(
            field ->
                field.type().isStructType()
                    ? leaves(field.type().asStructType()).stream()
                    : Stream.of(field).filter(leaf -> leaf.type().isPrimitiveType()))
        .toList();
  }

  private void append() {
    String format = pickFormat();
    List<DataFile> files = new ArrayList<>();
    List<Row> added = write(files);
    writer.commit(files, List.of());
    rows.addAll(added);
    committed("append " + added.size() + " rows in " + files.size() + " " + format);
  }

  private List<Row> write(List<DataFile> files) {
    Map<Integer, Double> centres = new HashMap<>();
    IdentityHashMap<Record, Map<Integer, Object>> models = new IdentityHashMap<>();
    List<Record> records = new ArrayList<>();
    for (int count = padded ? 30 + random.nextInt(30) : 1 + random.nextInt(12);
        count > 0;
        count--) {
      Map<Integer, Object> values = struct(table.schema().asStruct(), centres);
      values.put(1, ids++);
      byte[] noise = new byte[padded ? 2400 : 0];
      random.nextBytes(noise);
      values.put(2, Base64.getEncoder().encodeToString(noise));
      records.add((Record) generic(values, table.schema().asStruct()));
      values.remove(2);
      models.put(records.get(records.size() - 1), values);
    }
    List<Row> added = new ArrayList<>();
    for (List<Record> partition : writer.byPartition(records)) {
      DataFile file = writer.dataFile(partition);
      files.add(file);
      IntStream.range(0, partition.size())
          .forEach(
              position -> added.add(new Row(models.get(partition.get(position)), file, position)));
    }
    return added;
  }

  /** Copies some files' live rows, and updates or drops a share of them. With none, it compacts. */
  private void rewrite(double share, boolean keepsLineage) {
    Set<DataFile> old =
        rows.stream()
            .map(Row::file)
            .distinct()
            .filter(file -> random.nextInt(3) > 0)
            .collect(toSet());
    boolean lineage = keepsLineage && version == 3;
    // Lineage that an ORC file stores cannot be read.
    if (old.isEmpty() || (pickFormat().equals("orc") && lineage)) {
      return;
    }
    // As the manifests have them, which is with their row ids and their partitions' present types.
    Map<String, DataFile> listed = new HashMap<>();
    table
        .currentSnapshot()
        .dataManifests(table.io())
        .forEach(
            manifest ->
                ManifestFiles.read(manifest, table.io(), table.specs())
                    .forEach(file -> listed.put(file.location(), file)));
    Schema stored = lineage ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
    IdentityHashMap<Record, Map<Integer, Object>> models = new IdentityHashMap<>();
    List<Record> records = new ArrayList<>();
    for (Row row : rows.stream().filter(row -> old.contains(row.file())).toList()) {
      Map<Integer, Object> values = new HashMap<>(row.values());
      double fate = random.nextDouble();
      if (fate < share / 3) {
        continue;
      } else if (fate < share) {
        NestedField column =
            pick(table.schema().columns().stream().filter(field -> field.fieldId() > 2).toList());
        values.put(column.fieldId(), value(column, new HashMap<>()));
      }
      if (lineage) {
        values.computeIfAbsent(
            MetadataColumns.ROW_ID.fieldId(),
            id -> listed.get(row.file().location()).firstRowId() + row.position());
      }
      Record record = (Record) generic(values, stored.asStruct());
      record.setField("pad", "");
      records.add(record);
      models.put(record, values);
    }
    rows.removeIf(row -> old.contains(row.file()));
    OverwriteFiles commit =
        table.newOverwrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    old.forEach(file -> commit.deleteFile(listed.get(file.location())));
    for (List<Record> partition : writer.byPartition(records)) {
      DataFile file = writer.dataFile(stored, partition);
      commit.addFile(file);
      IntStream.range(0, partition.size())
          .forEach(
              position -> rows.add(new Row(models.get(partition.get(position)), file, position)));
    }
    commit.commit();
    assertThat(table.currentSnapshot().summary())
        .containsEntry("deleted-data-files", String.valueOf(old.size()));
    committed(
        "rewrite " + old.size() + " files, changing " + share + (lineage ? ", with lineage" : ""));
  }

  private void deletePositions() {
    if (version == 1 || rows.isEmpty()) {
      return;
    }
    pickFormat();
    DataFile some = pick(rows).file();
    double share = pick(List.of(0.1, 0.5, 1.0));
    List<Row> gone =
        rows.stream()
            .filter(row -> samePartition(row.file(), some) && random.nextDouble() < share)
            .toList();
    if (gone.isEmpty()) {
      return;
    }
    Map<DataFile, List<Long>> positions =
        gone.stream()
            .collect(groupingBy(Row::file, Collectors.mapping(Row::position, Collectors.toList())));
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    if (version == 2) {
      delta.addDeletes(writer.positionDeletes(positions));
    } else {
      positions.forEach(
          (file, more) ->
              deletedPositions.computeIfAbsent(file, key -> new ArrayList<>()).addAll(more));
      positions.replaceAll((file, more) -> deletedPositions.get(file));
      for (DeleteFile vector : writer.vectors(positions)) {
        Optional.ofNullable(vectors.put(vector.referencedDataFile(), vector))
            .ifPresent(delta::removeDeletes);
        delta.addDeletes(vector);
      }
    }
    delta.commit();
    rows.removeAll(gone);
    committed("delete " + gone.size() + " positions");
  }

  private void deleteKeys() {
    if (version == 1 || rows.isEmpty()) {
      return;
    }
    String format = pickFormat();
    Schema schema = table.schema();
    List<NestedField> candidates =
        leaves(schema.asStruct()).stream()
            .filter(field -> !Values.isFloating(field.type()))
            .toList();
    List<NestedField> keys =
        Stream.generate(() -> pick(candidates)).limit(1 + random.nextInt(2)).distinct().toList();
    List<String> names = keys.stream().map(key -> schema.findColumnName(key.fieldId())).toList();
    List<Row> victims = Stream.generate(() -> pick(rows)).limit(1 + random.nextInt(3)).toList();
    DataFile some = victims.get(0).file();
    PartitionSpec spec = table.specs().get(random.nextBoolean() ? 0 : some.specId());
    if (spec.fields().stream().anyMatch(field -> schema.findField(field.sourceId()) == null)) {
      return;
    }
    DeleteFile deletes =
        writer.equalityDeletes(
            names,
            spec,
            spec.isUnpartitioned() ? null : some.partition(),
            victims.stream()
                .map(row -> (Record) generic(row.values(), schema.select(names).asStruct()))
                .toList());
    Function<Row, List<String>> key =
        row ->
            keys.stream()
                .map(
                    field ->
                        Domains.sql(
                            leaf(row.values(), schema.asStruct(), field.fieldId()), field.type()))
                .toList();
    Set<List<String>> deleted = victims.stream().map(key).collect(toSet());
    rows.removeIf(
        row ->
            (spec.isUnpartitioned() || samePartition(row.file(), some))
                && deleted.contains(key.apply(row)));
    List<DataFile> files = new ArrayList<>();
    rows.addAll(random.nextBoolean() ? write(files) : List.of());
    writer.commit(files, List.of(deletes));
    committed(
        "delete by "
            + names
            + " "
            + deleted
            + " in spec "
            + spec.specId()
            + " "
            + format
            + ", adding "
            + files.size()
            + " files");
  }

  private void changeSchema() {
    // A table whose schema has changed is refused under a shifted mapping, so most keep theirs.
    if (fault == WriterFault.MAPPING_SHIFTED && random.nextInt(8) > 0) {
      return;
    }
    Schema schema = table.schema();
    Set<Integer> sources =
        table.specs().values().stream()
            .flatMap(spec -> spec.fields().stream())
            .map(PartitionField::sourceId)
            .collect(toSet());
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    Function<NestedField, StructType> owner =
        field ->
            parents.containsKey(field.fieldId())
                ? schema.findType(parents.get(field.fieldId())).asNestedType().isStructType()
                    ? schema.findType(parents.get(field.fieldId())).asStructType()
                    : StructType.of()
                : schema.asStruct();
    List<NestedField> fields =
        new TreeSet<>(schema.idToName().keySet())
            .stream()
                .filter(id -> id > 2)
                .map(schema::findField)
                .filter(field -> !owner.apply(field).fields().isEmpty())
                .toList();
    NestedField field = pick(fields);
    String name = schema.findColumnName(field.fieldId());
    UpdateSchema update = table.updateSchema();
    Object initial = null;
    switch (random.nextInt(5)) {
      case 0 -> update.renameColumn(name, newName());
      case 1 -> update.moveFirst(name);
      case 2 -> {
        if (field.type().isPrimitiveType()
            && !sources.contains(field.fieldId())
            && owner.apply(field).fields().size()
                > (parents.containsKey(field.fieldId()) ? 1 : 3)) {
          update.deleteColumn(name);
          droppedNames.add(field.name());
        }
      }
      case 3 ->
          fields.stream()
              .filter(
                  narrow ->
                      !sources.contains(narrow.fieldId())
                          && !defaults.containsKey(narrow.fieldId()))
              .forEach(
                  narrow ->
                      Optional.ofNullable(
                              Map.<Type, Type.PrimitiveType>of(
                                      Types.IntegerType.get(),
                                      Types.LongType.get(),
                                      Types.FloatType.get(),
                                      Types.DoubleType.get(),
                                      DecimalType.of(9, 2),
                                      DecimalType.of(20, 2))
                                  .get(narrow.type()))
                          .ifPresent(
                              wide ->
                                  update.updateColumn(
                                      schema.findColumnName(narrow.fieldId()), wide)));
      default -> {
        Type type =
            version == 3 && random.nextBoolean()
                ? pick(
                    List.of(
                        Types.IntegerType.get(), Types.StringType.get(), Types.DoubleType.get()))
                : type(new AtomicInteger(), 1);
        initial =
            version == 3 && Set.of("int", "string", "double").contains(type.toString())
                ? Domains.of(type).get(4)
                : null;
        update.addColumn(
            parents.containsKey(field.fieldId())
                ? schema.findColumnName(parents.get(field.fieldId()))
                : null,
            droppedNames.isEmpty() ? newName() : droppedNames.remove(0),
            type,
            null,
            initial == null ? null : Expressions.lit(initial));
      }
    }
    update.commit();
    if (initial != null) {
      defaults.put(table.schema().highestFieldId(), initial);
    }
    story.add(
        "schema " + table.schema().asStruct() + (initial == null ? "" : " default " + initial));
  }

  private void changeSpec() {
    UpdatePartitionSpec update = table.updateSpec();
    List<PartitionField> present =
        table.spec().fields().stream().filter(field -> !field.transform().isVoid()).toList();
    if (!present.isEmpty() && random.nextBoolean()) {
      update.removeField(pick(present).name());
    } else {
      // Iceberg's own writers cannot put the other types in a partition tuple.
      NestedField field =
          pick(
              leaves(table.schema().asStruct()).stream()
                  .filter(
                      leaf ->
                          leaf.type().typeId() != Type.TypeID.FIXED
                              && leaf.type().typeId() != Type.TypeID.UUID)
                  .toList());
      String name = table.schema().findColumnName(field.fieldId());
      List<Term> terms =
          field.fieldId() == 1
              ? List.of(Expressions.truncate(name, 25), Expressions.bucket(name, 2))
              : Stream.<Transform<?, ?>>of(
                      Transforms.identity(),
                      Transforms.identity(),
                      Transforms.bucket(3),
                      Transforms.truncate(2),
                      Transforms.year(),
                      Transforms.month(),
                      Transforms.day(),
                      Transforms.hour())
                  .filter(transform -> transform.canTransform(field.type()))
                  .<Term>map(transform -> Expressions.transform(name, transform))
                  .toList();
      if (table.specs().values().stream()
          .anyMatch(spec -> !spec.getFieldsBySourceId(field.fieldId()).isEmpty())) {
        return;
      }
      update.addField("p" + names++, pick(terms));
    }
    update.commit();
    story.add("spec " + table.spec().fields());
  }

  private String pickFormat() {

    String format = pick(List.of("parquet", "parquet", "parquet", "parquet", "avro", "orc"));
    if (!format.equals(table.properties().getOrDefault("write.format.default", "parquet"))) {
      table.updateProperties().set("write.format.default", format).commit();
    }
    return format;
  }

  private void committed(String step) {
    story.add(step);
    history.add(current());
  }

  private boolean samePartition(DataFile file, DataFile other) {
    return file.specId() == other.specId()
        && IntStream.range(0, table.specs().get(file.specId()).fields().size())
            .allMatch(
                i ->
                    Objects.equals(
                        file.partition().get(i, Object.class),
                        other.partition().get(i, Object.class)));
  }

  private Object leaf(Map<?, ?> values, StructType struct, int id) {
    if (struct.field(id) != null) {
      return values.containsKey(id) ? values.get(id) : defaults.get(id);
    }
    return struct.fields().stream()
        .filter(field -> field.type().isStructType() && values.get(field.fieldId()) != null)
        .map(
            field -> leaf((Map<?, ?>) values.get(field.fieldId()), field.type().asStructType(), id))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private Object generic(Object value, Type type) {
    if (value == null) {
      return null;
    }
    if (type.isStructType()) {
      Map<?, ?> values = (Map<?, ?>) value;
      return TableWriter.record(
          type.asStructType(),
          type.asStructType().fields().stream()
              .map(
                  field ->
                      generic(
                          values.containsKey(field.fieldId())
                              ? values.get(field.fieldId())
                              : defaults.get(field.fieldId()),
                          field.type()))
              .toArray());
    }
    if (type.isListType()) {
      return ((List<?>) value)
          .stream().map(item -> generic(item, type.asListType().elementType())).toList();
    }
    if (type.isMapType()) {
      return new LinkedHashMap<>(
          Maps.transformValues(
              (Map<?, ?>) value, item -> generic(item, type.asMapType().valueType())));
    }
    if (type.equals(Types.DoubleType.get())) {
      return ((Number) value).doubleValue();
    }
    return type.equals(Types.LongType.get())
        ? (Object) ((Number) value).longValue()
        : value instanceof ByteBuffer buffer ? buffer.duplicate() : value;
  }

  private Map<Integer, Object> struct(StructType type, Map<Integer, Double> centres) {
    Map<Integer, Object> values = new HashMap<>();
    type.fields().forEach(field -> values.put(field.fieldId(), value(field, centres)));
    return values;
  }

  /**
   * The values of one write lie close together and drift upward, so that bounds have something to
   * prune.
   */
  private Object value(NestedField field, Map<Integer, Double> centres) {
    double nulls =
        centres.computeIfAbsent(
            -field.fieldId(), id -> pick(List.of(0.0, 0.0, 0.0, 0.0, 0.3, 0.3, 1.0)));
    Type type = field.type();
    if (random.nextDouble() < nulls) {
      return null;
    }
    if (type.isStructType()) {
      return struct(type.asStructType(), centres);
    }
    if (type.isNestedType()) {
      List<NestedField> parts = type.asNestedType().fields();
      Map<String, Object> items = new LinkedHashMap<>();
      IntStream.range(0, random.nextInt(3))
          .forEach(i -> items.put("k" + i, value(parts.get(parts.size() - 1), centres)));
      return type.isListType() ? new ArrayList<>(items.values()) : items;
    }
    List<?> domain = Domains.of(type);
    double centre =
        centres.compute(
            field.fieldId(),
            (id, last) ->
                last == null
                    ? random.nextDouble() * domain.size()
                    : last + random.nextDouble() * (padded ? 0.1 : 0.6));
    return domain.get((int) centre % domain.size());
  }

  private Type type(AtomicInteger id, int depth) {
    return switch (depth < 2 ? random.nextInt(12) : -1) {
      case 0, 1 ->
          StructType.of(
              NestedField.optional(id.incrementAndGet(), newName(), type(id, depth + 1)),
              NestedField.optional(id.incrementAndGet(), newName(), type(id, depth + 1)));
      case 2 -> ListType.ofOptional(id.incrementAndGet(), type(id, depth + 1));
      case 3 ->
          MapType.ofOptional(
              id.incrementAndGet(),
              id.incrementAndGet(),
              Types.StringType.get(),
              type(id, depth + 1));
      default ->
          fault == WriterFault.TIMESTAMPS_CUT && random.nextBoolean()
              ? pick(List.of(Types.TimestampType.withZone(), Types.TimestampType.withoutZone()))
              : pick(version == 3 && random.nextInt(6) == 0 ? Domains.V3_TYPES : Domains.TYPES);
    };
  }

  private String newName() {
    return "c" + names++;
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
