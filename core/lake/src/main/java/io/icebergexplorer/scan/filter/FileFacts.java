package io.icebergexplorer.scan.filter;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.icebergexplorer.catalog.MetadataTrust;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What a manifest entry's counts and bounds say about a file, as far as they can be believed. */
public final class FileFacts implements Facts {
  private static final long NANOS_PER_MILLI = 1_000_000;
  // Milliseconds of the years 1973 to 2103, taken for microseconds, fall in early 1970. Nanoseconds
  // fall after the year 11,000.
  private static final ValueSet IN_ANOTHER_UNIT =
      ValueSet.of(
          List.of(
              Range.<Value>closed(
                  Value.Exact.of(100_000_000_000L, 1000), Value.Exact.of(4_200_000_000_000L, 1000)),
              Range.<Value>atLeast(Value.Exact.of(300_000_000_000_000_000L, 1000))),
          false);

  private final MetadataTrust trust;
  private final ContentFile<?> file;
  private final Schema schema;
  private final boolean statisticsHold;

  public FileFacts(MetadataTrust trust, ContentFile<?> file, Schema schema) {
    this.trust = trust;
    this.file = file;
    this.schema = schema;
    this.statisticsHold = trust.statisticsHold(file);
  }

  public ContentFile<?> file() {
    return file;
  }

  public Schema schema() {
    return schema;
  }

  /**
   * All that the entry says: its partition and its statistics. Nothing, if those contradict each
   * other.
   */
  public Facts withPartition(PartitionSpec spec, Facts partition) {
    return contradicts(spec, partition) ? column -> ValueSet.ANY : partition.and(this);
  }

  /**
   * Whether the file holds a value outside its partition, as when days were counted in local time.
   */
  public boolean contradicts(PartitionSpec spec, Facts partition) {
    for (PartitionField field : spec.fields()) {
      NestedField column = schema.findField(field.sourceId());
      if (column != null
          && lower(column).orElse(null) instanceof Value.Exact lower
          && upper(column).orElse(null) instanceof Value.Exact upper) {
        RangeSet<Value> possible = partition.values(column).values();
        if (!(possible.contains(lower) && possible.contains(upper))
            && file.format() == FileFormat.PARQUET
            && !mayBeCut(column, lower, upper)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public ValueSet values(NestedField column) {
    Optional<RowColumn> rowColumn = RowColumn.of(column);
    if (rowColumn.isPresent()) {
      return rowColumn.get().valuesIn(file);
    }

    Optional<Long> nulls = nullCount(column);
    if (nulls.equals(Optional.of(file.recordCount()))) {
      return ValueSet.ONLY_NULL;
    }
    Optional<Value> lower = lower(column);
    Optional<Value> upper = upper(column);
    if (file.format() == FileFormat.ORC && isTimestamp(column)) {
      // ORC keeps these bounds in milliseconds.
      lower = lower.map(bound -> ((Value.Exact) bound).plus(-NANOS_PER_MILLI));
      upper = upper.map(bound -> ((Value.Exact) bound).plus(NANOS_PER_MILLI));
    } else if (upper.isPresent() && mayBeCut(column, lower.orElse(upper.get()), upper.get())) {
      // Cutting toward zero raises a time before 1970.
      lower =
          lower
              .map(Value.Exact.class::cast)
              .map(bound -> bound.number().signum() > 0 ? bound : bound.plus(1 - NANOS_PER_MILLI));
      upper = upper.map(bound -> ((Value.Exact) bound).plus(NANOS_PER_MILLI - 1));
    }
    return Bounds.between(
        lower,
        upper,
        column.type(),
        trust.shortestCut(),
        nulls.orElse(1L) > 0,
        nanCount(column).orElse(1L) > 0);
  }

  /** Known for top-level columns only: writers disagree on whether a null parent counts. */
  public Optional<Long> nullCount(NestedField column) {
    return schema.asStruct().field(column.fieldId()) == null || !column.type().isPrimitiveType()
        ? Optional.empty()
        : count(file.nullValueCounts(), column)
            .filter(
                nulls -> nulls < file.recordCount() || stat(file.upperBounds(), column).isEmpty());
  }

  public Optional<Long> nanCount(NestedField column) {
    return count(file.nanValueCounts(), column);
  }

  /**
   * Whether counts prove that the file has only nulls and NaNs in a column, and so needs no bounds.
   */
  public boolean holdsNoValue(NestedField column) {
    return statisticsHold
        && count(file.nullValueCounts(), column).orElse(0L) + nanCount(column).orElse(0L)
            >= file.recordCount();
  }

  public Optional<Value> lower(NestedField column) {
    return bound(file.lowerBounds(), column);
  }

  public Optional<Value> upper(NestedField column) {
    return bound(file.upperBounds(), column);
  }

  /** Whether both bounds are values that the column really takes, and no NaN lies above them. */
  public boolean boundsAreExact(NestedField column) {
    Optional<Value> lower = lower(column);
    Optional<Value> upper = upper(column);
    if (file.format() != FileFormat.PARQUET
        || lower.isEmpty()
        || upper.isEmpty()
        || lower.get() instanceof Value.Bytes
        || lower.get().compareTo(upper.get()) > 0
        || mayBeCut(column, lower.get(), upper.get())) {
      return false;
    }
    // Writers change the sign of a zero bound.
    return !Values.isFloating(column.type())
        || (nanCount(column).orElse(1L) == 0
            && Stream.of(lower.get(), upper.get())
                .mapToDouble(bound -> ((Value.Real) bound).number())
                .noneMatch(bound -> bound == 0 || Double.isNaN(bound)));
  }

  /** A digit after the millisecond in either bound shows that the writer cuts none. */
  private boolean mayBeCut(NestedField column, Value lower, Value upper) {
    return isTimestamp(column)
        && trust.mayCutTimestamps(file)
        && Stream.of(lower, upper)
            .allMatch(
                bound ->
                    ((Value.Exact) bound)
                            .number()
                            .remainder(BigDecimal.valueOf(NANOS_PER_MILLI))
                            .signum()
                        == 0);
  }

  private static boolean isTimestamp(NestedField column) {
    return Values.isTemporal(column.type()) && column.type().typeId() != Type.TypeID.DATE;
  }

  private Optional<Value> bound(@Nullable Map<Integer, ByteBuffer> bounds, NestedField column) {
    // Java merges row groups' unsigned UUID bounds with a signed comparison, which can lose values.
    return column.type().typeId() == Type.TypeID.UUID
        ? Optional.empty()
        : stat(bounds, column)
            .flatMap(bound -> Values.fromBound(bound, column.type()))
            .filter(bound -> !isTimestamp(column) || !IN_ANOTHER_UNIT.values().contains(bound));
  }

  /** A writer that did not count leaves -1, or 0 for the column's values too. */
  private Optional<Long> count(@Nullable Map<Integer, Long> counts, NestedField column) {
    return stat(counts, column)
        .filter(
            count ->
                count > 0
                    ? count <= file.recordCount()
                    : count == 0 && stat(file.valueCounts(), column).orElse(1L) > 0);
  }

  private <T> Optional<T> stat(@Nullable Map<Integer, T> stats, NestedField column) {
    return stats == null || !statisticsHold || RowColumn.of(column).isPresent()
        ? Optional.empty()
        : Optional.ofNullable(stats.get(column.fieldId()));
  }
}
