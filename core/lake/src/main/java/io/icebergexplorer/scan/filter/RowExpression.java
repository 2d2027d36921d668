package io.icebergexplorer.scan.filter;

import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * SQL for a value that depends on nothing but one row of one table. It knows each column by its
 * {@link #name}.
 *
 * @param grain present if its columns are times, and it cannot tell those of one such period apart
 */
public record RowExpression(String sql, Set<NestedField> columns, Optional<TimeGrain> grain) {
  public static RowExpression of(NestedField column) {
    return new RowExpression(
        name(column),
        Set.of(column),
        Optional.of(TimeGrain.DAY).filter(day -> column.type().typeId() == Type.TypeID.DATE));
  }

  public static String name(NestedField column) {
    return "field_" + column.fieldId();
  }

  /** An expression that is made from this one alone. */
  public RowExpression within(String before, String after) {
    return new RowExpression(before + sql + after, columns, grain);
  }
}
