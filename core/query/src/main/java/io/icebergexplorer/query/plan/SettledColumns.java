package io.icebergexplorer.query.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.icebergexplorer.query.duckdb.Literals;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.RowColumn;
import io.icebergexplorer.scan.filter.RowExpression;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.scan.filter.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Columns that only the filter reads, and the files in which every row passes their conditions.
 * Such a column is not fetched there: one value that passes stands in for all of them.
 */
public final class SettledColumns {
  public static final SettledColumns NONE = new SettledColumns(new Schema(), Map.of(), false);

  /** All conditions on one column, and a value that passes them. */
  private record Settled(Filter conditions, Value passing) {}

  private final Schema schema;
  private final Map<NestedField, Settled> columns;
  private final boolean coverFilter;

  private SettledColumns(Schema schema, Map<NestedField, Settled> columns, boolean coverFilter) {
    this.schema = schema;
    this.columns = columns;
    this.coverFilter = coverFilter;
  }

  static SettledColumns of(
      Schema schema, Filter filter, Set<Integer> filterOnlyIds, List<PlannedFile> files) {
    Map<NestedField, List<Filter>> conditions = new LinkedHashMap<>();
    Set<NestedField> entangled = new HashSet<>();
    // An implied condition is not applied to the rows, so it asks nothing of the value.
    List<Filter> applied =
        filter.conjuncts().stream().filter(part -> !(part instanceof Filter.Implied)).toList();
    for (Filter condition : applied) {
      Optional<Set<NestedField>> tested = columnsOf(condition);
      if (tested.isEmpty()) {
        return NONE;
      }
      for (NestedField column : tested.get()) {
        conditions.computeIfAbsent(column, key -> new ArrayList<>()).add(condition);
      }
      entangled.addAll(tested.get().size() > 1 ? tested.get() : Set.of());
    }
    Map<NestedField, Settled> columns = new LinkedHashMap<>();
    conditions.forEach(
        (column, parts) -> {
          Filter all = new Filter.And(parts);
          if (filterOnlyIds.contains(column.fieldId())
              && !entangled.contains(column)
              && RowColumn.of(column).isEmpty()) {
            files.stream()
                .map(file -> file.facts(schema))
                .filter(all::matchesAll)
                .findFirst()
                .flatMap(facts -> member(facts.values(column), column.type()))
                .ifPresent(value -> columns.put(column, new Settled(all, value)));
          }
        });
    return new SettledColumns(schema, columns, conditions.size() == 1);
  }

  /** The columns that need not be read from a file. */
  public Set<NestedField> in(PlannedFile file) {
    if (columns.isEmpty() || file.matchesWhole()) {
      return columns.keySet();
    } else if (coverFilter) {
      return Set.of();
    }
    Facts facts = file.facts(schema);
    return Set.copyOf(
        Maps.filterValues(columns, settled -> settled.conditions().matchesAll(facts)).keySet());
  }

  /** The SQL of the value that stands in for one of those columns. */
  public String standIn(NestedField column) {
    return Literals.of(requireNonNull(columns.get(column)).passing(), column.type());
  }

  /** Empty if a condition does not say which it reads. */
  private static Optional<Set<NestedField>> columnsOf(Filter condition) {
    Function<List<Optional<Set<NestedField>>>, Optional<Set<NestedField>>> union =
        parts ->
            parts.contains(Optional.<Set<NestedField>>empty())
                ? Optional.empty()
                : Optional.of(
                    parts.stream().flatMap(part -> part.orElseThrow().stream()).collect(toSet()));
    return condition.fold(
        in -> Optional.of(Set.of(in.column())),
        opaque -> opaque.expression().map(RowExpression::columns),
        union,
        union);
  }

  /** A bound can lie between two values of the type, or outside the set. */
  private static Optional<Value> member(ValueSet values, Type type) {
    return values
        .lower()
        .filter(
            lower ->
                type.typeId().name().matches("BOOLEAN|INTEGER|LONG|DECIMAL|DATE|TIMESTAMP|STRING")
                    && values.values().contains(lower)
                    && Values.toObject(lower, type)
                        .flatMap(object -> Values.fromObject(object, type))
                        .filter(same -> same.compareTo(lower) == 0)
                        .isPresent());
  }
}
