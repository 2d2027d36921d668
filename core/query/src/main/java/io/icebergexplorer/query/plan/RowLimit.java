package io.icebergexplorer.query.plan;

import com.google.common.collect.Range;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A LIMIT right above a scan. Where metadata proves that some files or row groups hold enough
 * passing rows, the others need not be read.
 *
 * @param rows the limit plus the offset
 * @param order the first ORDER BY key, if there is one
 */
public record RowLimit(long rows, Optional<Order> order) {
  /** A sort on one column. */
  public record Order(NestedField column, boolean descending, boolean nullsFirst) {
    /** The values that sort no later than this one. */
    public ValueSet asGoodAs(Value value) {
      return ValueSet.of(descending ? Range.atLeast(value) : Range.atMost(value), nullsFirst);
    }

    Comparator<Value> bestFirst() {
      return descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }
  }

  /** As many parts as are wanted: those with the best bounds, or the first. */
  public <T> List<T> mostPromising(
      List<T> parts,
      ReadScope.FirstRows wanted,
      ToLongFunction<T> rowsOf,
      Function<T, Facts> facts) {
    List<T> ranked =
        order
            .map(
                by -> {
                  record Ranked<P>(P part, boolean onlyNulls, Optional<Value> best) {}
                  return parts.stream()
                      .map(
                          part -> {
                            ValueSet values = facts.apply(part).values(by.column());
                            return new Ranked<>(
                                part,
                                values.values().isEmpty(),
                                by.descending() ? values.upper() : values.lower());
                          })
                      .sorted(
                          Comparator.<Ranked<T>, Boolean>comparing(Ranked::onlyNulls)
                              .thenComparing(
                                  entry -> entry.best().orElse(null),
                                  Comparator.nullsFirst(by.bestFirst())))
                      .map(Ranked::part)
                      .toList();
                })
            .orElse(parts);
    int holdingTheRows =
        new RowLimit(wanted.rows(), order).enough(ranked, rowsOf).orElse(ranked).size();
    return ranked.stream().limit(Math.max(holdingTheRows, wanted.leastParts())).toList();
  }

  /**
   * Keeps the parts that the answer may come from.
   *
   * @param sureRows how many live rows of a part surely pass the filter
   */
  public <T> List<T> keep(List<T> parts, ToLongFunction<T> sureRows, Function<T, Facts> facts) {
    List<T> sure = parts.stream().filter(part -> sureRows.applyAsLong(part) > 0).toList();
    if (order.isEmpty()) {
      return enough(sure, sureRows).orElse(parts);
    }
    Order by = order.get();
    Function<T, Optional<Value>> worst =
        part ->
            Optional.of(facts.apply(part).values(by.column()))
                .filter(values -> !values.hasNull() || by.nullsFirst())
                .flatMap(values -> by.descending() ? values.lower() : values.upper());

    List<Map.Entry<T, Value>> ranked =
        sure.stream()
            .flatMap(part -> worst.apply(part).map(value -> Map.entry(part, value)).stream())
            .sorted(Map.Entry.comparingByValue(by.bestFirst()))
            .toList();
    return enough(ranked, entry -> sureRows.applyAsLong(entry.getKey()))
        .map(
            best -> {
              ValueSet contenders = by.asGoodAs(best.get(best.size() - 1).getValue());
              return parts.stream()
                  .filter(part -> contenders.overlaps(facts.apply(part).values(by.column())))
                  .toList();
            })
        .orElse(parts);
  }

  private <T> Optional<List<T>> enough(List<T> parts, ToLongFunction<T> sureRows) {
    long found = 0;
    for (int i = 0; i < parts.size(); i++) {
      found += sureRows.applyAsLong(parts.get(i));
      if (found >= rows) {
        return Optional.of(parts.subList(0, i + 1));
      }
    }
    return Optional.empty();
  }
}
