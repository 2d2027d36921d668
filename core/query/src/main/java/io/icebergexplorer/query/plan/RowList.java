package io.icebergexplorer.query.plan;

import io.icebergexplorer.scan.filter.RowExpression;
import java.util.List;
import java.util.OptionalLong;

/**
 * A scan whose passing rows are listed, and not joined or aggregated, so that it may need few.
 *
 * @param limit with its offset
 * @param order all of the keys by which the limit chooses
 */
public record RowList(OptionalLong limit, List<SortKey> order) {
  public static final RowList ALL = new RowList(OptionalLong.empty(), List.of());

  /** One key of an ORDER BY. */
  public record SortKey(RowExpression value, boolean descending, boolean nullsFirst) {
    public String sql() {
      return value.sql()
          + (descending ? " DESC" : " ASC")
          + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
  }
}
