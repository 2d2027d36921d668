package io.icebergexplorer.query.compute;

import com.google.common.collect.Iterators;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.scan.filter.PartitionFacts;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code t$files} and {@code t$manifests}. Iceberg's own fail on a bound that is not a
 * whole value, and on parts of a manifest list that the spec makes optional.
 */
final class ManifestRows {
  private final TableVersion version;
  private final LoadedTable table;
  private final StructType row;

  ManifestRows(TableVersion version, List<NestedField> columns) {
    this.version = version;
    this.table = version.table();
    this.row = lenient(StructType.of(columns)).asStructType();
  }

  Schema schema() {
    return new Schema(row.fields());
  }

  Iterator<StructLike> ofFiles() {
    // One manifest at a time is held in memory.
    return Iterators.concat(
        Iterators.transform(
            version.manifests().iterator(),
            manifest -> {
              List<ContentFile<?>> files = new ArrayList<>();
              table.manifests().forEach(manifest, files::add);
              return Iterators.transform(
                  files.iterator(), file -> struct(row, column -> cell(file, column)));
            }));
  }

  Iterator<StructLike> ofManifests() {
    return version.manifests().stream()
        .map(manifest -> struct(row, column -> cell(manifest, column)))
        .iterator();
  }

  private @Nullable Object cell(ContentFile<?> file, NestedField column) {
    return switch (column.name()) {
      case "content" -> file.content().id();
      case "file_path" -> file.location();
      case "file_format" -> file.format().name();
      case "spec_id" -> file.specId();
      case "partition" -> partition(file, column.type().asStructType());
      case "record_count" -> file.recordCount();
      case "file_size_in_bytes" -> file.fileSizeInBytes();
      case "column_sizes" -> shown(file, file.columnSizes());
      case "value_counts" -> shown(file, file.valueCounts());
      case "null_value_counts" -> shown(file, file.nullValueCounts());
      case "nan_value_counts" -> shown(file, file.nanValueCounts());
      case "lower_bounds" -> shown(file, file.lowerBounds());
      case "upper_bounds" -> shown(file, file.upperBounds());
      case "key_metadata" -> file.keyMetadata();
      case "split_offsets" -> file.splitOffsets();
      case "equality_ids" -> file.equalityFieldIds();
      case "sort_order_id" -> file.sortOrderId();
      case "first_row_id" -> file.firstRowId();
      case "referenced_data_file" ->
          file instanceof DeleteFile deletes ? deletes.referencedDataFile() : null;
      case "content_offset" -> file instanceof DeleteFile deletes ? deletes.contentOffset() : null;
      case "content_size_in_bytes" ->
          file instanceof DeleteFile deletes ? deletes.contentSizeInBytes() : null;
      case "readable_metrics" ->
          struct(
              column.type().asStructType(),
              metrics ->
                  struct(
                      metrics.type().asStructType(),
                      metric ->
                          metric(
                              file,
                              table.metadata().schema().findField(metrics.name()),
                              metric.name())));
      default -> throw new IllegalStateException("unknown column " + column.name());
    };
  }

  private StructLike partition(ContentFile<?> file, StructType ofAllSpecs) {
    PartitionSpec spec = table.spec(file.specId());
    List<Integer> ids = spec.fields().stream().map(PartitionField::fieldId).toList();
    return struct(
        ofAllSpecs,
        field ->
            ids.contains(field.fieldId())
                ? internal(
                    PartitionFacts.value(spec, file.partition(), ids.indexOf(field.fieldId())),
                    field.type())
                : null);
  }

  private <T> @Nullable Map<Integer, T> shown(
      ContentFile<?> file, @Nullable Map<Integer, T> statistic) {
    return table.hidden().shown(statistic, table.trust().statisticsHold(file));
  }

  private @Nullable Object metric(ContentFile<?> file, NestedField column, String name) {
    return switch (name) {
      case "column_size" -> of(shown(file, file.columnSizes()), column);
      case "value_count" -> of(shown(file, file.valueCounts()), column);
      case "null_value_count" -> of(shown(file, file.nullValueCounts()), column);
      case "nan_value_count" -> of(shown(file, file.nanValueCounts()), column);
      case "lower_bound" -> bound(of(shown(file, file.lowerBounds()), column), column.type());
      case "upper_bound" -> bound(of(shown(file, file.upperBounds()), column), column.type());
      default -> throw new IllegalStateException("unknown metric " + name);
    };
  }

  private @Nullable Object cell(ManifestFile manifest, NestedField column) {
    if (column.name().endsWith("_files_count")
        && column.name().contains("_data_") != (manifest.content() == ManifestContent.DATA)) {
      return 0;
    }
    return switch (column.name()) {
      case "content" -> manifest.content().id();
      case "path" -> manifest.path();
      case "length" -> manifest.length();
      case "partition_spec_id" -> manifest.partitionSpecId();
      case "added_snapshot_id" -> manifest.snapshotId();
      case "added_data_files_count", "added_delete_files_count" -> manifest.addedFilesCount();
      case "existing_data_files_count", "existing_delete_files_count" ->
          manifest.existingFilesCount();
      case "deleted_data_files_count", "deleted_delete_files_count" -> manifest.deletedFilesCount();
      case "partition_summaries" ->
          summaries(manifest, column.type().asListType().elementType().asStructType());
      default -> throw new IllegalStateException("unknown column " + column.name());
    };
  }

  private @Nullable List<StructLike> summaries(ManifestFile manifest, StructType type) {
    PartitionSpec spec = table.spec(manifest.partitionSpecId());
    List<ManifestFile.PartitionFieldSummary> summaries = manifest.partitions();
    return summaries == null
        ? null
        : IntStream.range(0, Math.min(summaries.size(), spec.fields().size()))
            .mapToObj(
                position -> {
                  ManifestFile.PartitionFieldSummary summary = summaries.get(position);
                  return struct(
                      type,
                      field ->
                          switch (field.name()) {
                            case "contains_null" -> summary.containsNull();
                            case "contains_nan" -> summary.containsNaN();
                            default ->
                                inWords(
                                    field.name().equals("lower_bound")
                                        ? summary.lowerBound()
                                        : summary.upperBound(),
                                    spec,
                                    position);
                          });
                })
            .toList();
  }

  @SuppressWarnings("unchecked") // The transform gives values of the field's type.
  private static String inWords(@Nullable ByteBuffer bound, PartitionSpec spec, int position) {
    Type type = spec.partitionType().fields().get(position).type();
    return ((Transform<?, Object>) spec.fields().get(position).transform())
        .toHumanString(type, bound(bound, type));
  }

  private static @Nullable Object bound(@Nullable ByteBuffer bound, Type type) {
    return internal(Values.fromBound(bound, type), type);
  }

  /** Null for a value that the type cannot hold. */
  private static @Nullable Object internal(Optional<Value> value, Type type) {
    if (value.orElse(null) instanceof Value.Real real) {
      return type.typeId() == Type.TypeID.FLOAT
          ? (Object) (float) real.number()
          : (Object) real.number();
    }
    return value
        .filter(
            any ->
                !(type.typeId() == Type.TypeID.UUID
                    && any instanceof Value.Bytes bytes
                    && bytes.hex().length() != 32))
        .flatMap(any -> Values.toObject(any, type))
        .filter(
            object ->
                !(object instanceof BigDecimal number
                    && number.precision() > ((Types.DecimalType) type).precision()))
        .map(object -> type.typeId() == Type.TypeID.BOOLEAN ? (Object) object.equals(1L) : object)
        .orElse(null);
  }

  private static <T> @Nullable T of(@Nullable Map<Integer, T> statistic, NestedField column) {
    return statistic == null ? null : statistic.get(column.fieldId());
  }

  private static StructLike struct(StructType type, Function<NestedField, @Nullable Object> cell) {
    StructLike struct = GenericRecord.create(type);
    for (int i = 0; i < struct.size(); i++) {
      struct.set(i, cell.apply(type.fields().get(i)));
    }
    return struct;
  }

  /** The type with every field optional, and with room for a fixed-length bound that was cut. */
  private static Type lenient(Type type) {
    if (type.isStructType()) {
      return StructType.of(
          type.asStructType().fields().stream()
              .map(
                  field ->
                      NestedField.optional(field.fieldId(), field.name(), lenient(field.type())))
              .toList());
    }
    return switch (type.typeId()) {
      case LIST ->
          Types.ListType.ofOptional(
              type.asListType().elementId(), lenient(type.asListType().elementType()));
      case FIXED, GEOMETRY, GEOGRAPHY -> Types.BinaryType.get();
      case UNKNOWN -> Types.StringType.get();
      default -> type;
    };
  }
}
