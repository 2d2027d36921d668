package io.icebergexplorer.query.parquet;

import io.icebergexplorer.catalog.MetadataTrust;
import io.icebergexplorer.scan.filter.Bounds;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.RowColumn;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.scan.filter.Values;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * What a row group's statistics say.
 *
 * @param ordered whether the footer promises that bounds follow each type's own order
 */
record RowGroupFacts(
    RowGroup rowGroup, FileNode.Struct schema, List<SchemaElement> leaves, boolean ordered)
    implements Facts {

  @Override
  public ValueSet values(NestedField column) {
    return leafOf(column).map(leaf -> values(leaf, column.type())).orElse(ValueSet.ANY);
  }

  /** The chunk whose statistics describe a column. */
  Optional<FileNode.Leaf> leafOf(NestedField column) {
    return leaf(schema, column.fieldId())
        .filter(leaf -> RowColumn.of(column).isEmpty() && leaf.kind() != FileNode.Kind.VARIANT);
  }

  private ValueSet values(FileNode.Leaf leaf, Type type) {
    ColumnMetaData chunk = rowGroup.getColumns().get(leaf.chunk()).getMeta_data();
    if (!chunk.isSetStatistics()) {
      return ValueSet.ANY;
    }
    Statistics statistics = chunk.getStatistics();
    if (statistics.isSetNull_count()
        && statistics.getNull_count() == rowGroup.getNum_rows()
        && !statistics.isSetMax_value()
        && !statistics.isSetMax()) {
      return ValueSet.ONLY_NULL;
    }
    SchemaElement element = leaves.get(leaf.chunk());
    // The older pair of bounds was compared as signed, which is right for plain numbers alone.
    boolean signed = element.getType().name().matches("BOOLEAN|INT32|INT64|FLOAT|DOUBLE");
    byte[] min =
        statistics.isSetMin_value() && (ordered || signed)
            ? statistics.getMin_value()
            : signed ? statistics.getMin() : null;
    byte[] max =
        statistics.isSetMax_value() && (ordered || signed)
            ? statistics.getMax_value()
            : signed ? statistics.getMax() : null;
    return between(
        min, max, leaf, type, !statistics.isSetNull_count() || statistics.getNull_count() != 0);
  }

  /** The values that two of Parquet's bounds allow. */
  ValueSet between(
      byte @Nullable [] min,
      byte @Nullable [] max,
      FileNode.Leaf leaf,
      Type type,
      boolean mayHoldNull) {
    SchemaElement element = leaves.get(leaf.chunk());
    return Bounds.between(
        decode(min, leaf.kind(), element, type),
        decode(max, leaf.kind(), element, type),
        type,
        MetadataTrust.USUAL_CUT,
        mayHoldNull,
        true);
  }

  static Optional<Value> decode(
      byte @Nullable [] bound, FileNode.Kind kind, SchemaElement element, Type type) {
    if (bound == null || element.getType().name().equals("INT96")) {
      return Optional.empty();
    }
    ByteBuffer bytes = ByteBuffer.wrap(bound);
    Optional<Value.Exact> integer =
        Values.fromBound(bytes, Types.LongType.get()).map(Value.Exact.class::cast);
    return switch (kind) {
      case BOOLEAN -> when(type, "BOOLEAN", bytes);
      case INT32, INT64 -> when(type, "INTEGER|LONG", bytes);
      case FLOAT, DOUBLE -> when(type, "FLOAT|DOUBLE", bytes);
      case STRING, BYTES, UUID -> when(type, "STRING|FIXED|BINARY|UUID", bytes);
      case DATE -> when(type, "DATE|TIMESTAMP|TIMESTAMP_NANO", bytes);
      case TIMESTAMP, TIMESTAMP_UTC ->
          isMillis(element) ? Optional.empty() : when(type, "TIMESTAMP", bytes);
      case TIMESTAMP_NANOS, TIMESTAMP_NANOS_UTC -> when(type, "TIMESTAMP_NANO", bytes);
      case DECIMAL ->
          !(type instanceof Types.DecimalType decimal) || decimal.scale() != element.getScale()
              ? Optional.empty()
              : element.getType().name().startsWith("INT")
                  ? integer.map(
                      unscaled -> new Value.Exact(unscaled.number().movePointLeft(decimal.scale())))
                  : Values.fromBound(bytes, type);
      case TIME, UNSIGNED, VARIANT, NULL, OTHER -> Optional.empty();
    };
  }

  /** Parquet encodes these as Iceberg does, but only a column of a matching type may use them. */
  private static Optional<Value> when(Type type, String typeIds, ByteBuffer bytes) {
    return type.typeId().name().matches(typeIds) ? Values.fromBound(bytes, type) : Optional.empty();
  }

  private static boolean isMillis(SchemaElement element) {
    LogicalType logical = SchemaReader.logical(element);
    return logical.isSetTIMESTAMP()
        ? logical.getTIMESTAMP().getUnit().isSetMILLIS()
        : element.getConverted_type() == ConvertedType.TIMESTAMP_MILLIS;
  }

  static Optional<FileNode.Leaf> leaf(FileNode.Struct struct, int id) {
    for (FileNode.Field field : struct.fields()) {
      Optional<FileNode.Leaf> found =
          field.node() instanceof FileNode.Struct nested
              ? leaf(nested, id)
              : field.node() instanceof FileNode.Leaf leaf && field.id().equals(OptionalInt.of(id))
                  ? Optional.of(leaf)
                  : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }
}
