package io.icebergexplorer.query.plan;

import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.RowExpression;
import io.icebergexplorer.scan.filter.ValueSet;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** A row of one scan matters to a join only if its key equals that of a row in another scan. */
public record JoinKey(Pruned pruned, By by) {
  /**
   * The side whose key is a column, or a function that keeps the column's order.
   *
   * @param having the filter that passes the rows with some keys
   */
  public record Pruned(
      String standIn, NestedField field, Function<ValueSet, Optional<Filter>> having) {}

  /** The side that gives the keys, which are of this type. */
  public record By(String standIn, RowExpression key, Type type) {}
}
