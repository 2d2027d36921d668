package io.icebergexplorer.query.changes;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.icebergexplorer.query.result.ResultTable;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The result of a {@link RowComparison}'s query.
 *
 * @param unpaired how many of the inserted and deleted rows have a key that both lost and gained
 *     rows, but not one of each
 * @param rows the first of the changed rows, each after its {@code _change_type}. An update is two
 */
public record RowChanges(
    long inserted, long deleted, long updated, long unpaired, ResultTable rows) {
  private static final int COUNTS = 4;

  /** Each row of the result starts with the counts. */
  public static RowChanges of(ResultTable result) {
    IntToLongFunction count =
        column -> result.rows().isEmpty() ? 0 : result.rows().get(0).get(column).asLong();
    return new RowChanges(
        count.applyAsLong(0),
        count.applyAsLong(1),
        count.applyAsLong(2),
        count.applyAsLong(3),
        result.select(IntStream.range(COUNTS, result.columns().size()).boxed().toList()));
  }

  /**
   * The position in {@link #rows} of each column that an update changed, with one entry for each
   * such update.
   */
  public Multiset<Integer> changedColumns() {
    Multiset<Integer> changed = TreeMultiset.create();
    for (int row = 1; row < rows.rows().size(); row++) {
      List<JsonNode> before = rows.rows().get(row - 1);
      List<JsonNode> after = rows.rows().get(row);
      if (endsUpdate(after)) {
        IntStream.range(1, after.size())
            .filter(i -> !after.get(i).equals(before.get(i)))
            .forEach(changed::add);
      }
    }
    return changed;
  }

  /** The updates that {@link #changedColumns} covers. */
  public long updatesInRows() {
    return rows.rows().stream().filter(RowChanges::endsUpdate).count();
  }

  private static boolean endsUpdate(List<JsonNode> row) {
    return row.get(0).asText().equals("update_after");
  }
}
