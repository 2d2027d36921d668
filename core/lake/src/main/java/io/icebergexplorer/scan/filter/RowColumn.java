package io.icebergexplorer.scan.filter;

import com.google.common.collect.Range;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types.NestedField;

/** The columns that say where a row is and what it descends from. No table's schema holds them. */
public enum RowColumn {
  FILE(MetadataColumns.FILE_PATH),
  POSITION(MetadataColumns.ROW_POSITION),
  ROW_ID(MetadataColumns.ROW_ID),
  LAST_UPDATED(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);

  /** The first format version with row lineage. */
  public static final int LINEAGE_VERSION = 3;

  private static final List<RowColumn> ALL = List.of(values());

  @SuppressWarnings("ImmutableEnumChecker") // A field cannot be changed.
  private final NestedField field;

  RowColumn(NestedField field) {
    this.field = field;
  }

  public static Optional<RowColumn> of(NestedField column) {
    for (RowColumn each : ALL) {
      if (each.field.fieldId() == column.fieldId()) {
        return Optional.of(each);
      }
    }
    return Optional.empty();
  }

  public NestedField field() {
    return field;
  }

  /**
   * A data file may store a lineage column. A row that has null there inherits its value from the
   * manifest, so the file's statistics do not describe the column.
   */
  public boolean isLineage() {
    return this == ROW_ID || this == LAST_UPDATED;
  }

  /** A set that surely holds the column's values in a data file. */
  ValueSet valuesIn(ContentFile<?> file) {
    Long sequence = file.dataSequenceNumber();
    return switch (this) {
      case FILE ->
          Values.fromObject(file.location(), field.type())
              .map(path -> ValueSet.of(Range.singleton(path), false))
              .orElse(ValueSet.ANY);
      case LAST_UPDATED ->
          sequence == null
              ? ValueSet.ANY
              : ValueSet.of(
                  Range.<Value>atMost(new Value.Exact(BigDecimal.valueOf(sequence))), true);
      case POSITION, ROW_ID -> ValueSet.ANY;
    };
  }
}
