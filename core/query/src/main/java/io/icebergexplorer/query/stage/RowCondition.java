package io.icebergexplorer.query.stage;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.RowExpression;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.text.Sql;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A scan's filter as SQL, which passes at least the rows that the query needs.
 *
 * @param isExact whether it passes none that the query's own filter does not
 */
record RowCondition(Scan scan, String sql, Set<NestedField> columns, boolean isExact) {
  private static final int MOST_RANGES = 1000;

  static RowCondition of(Scan scan) {
    return of(scan.filter(), scan);
  }

  /**
   * What follows FROM to give the passing rows, with these fields too, and these columns of the
   * view.
   */
  String passingRows(Set<NestedField> fields, String... others) {
    Stream<String> named =
        Sets.union(columns, fields).stream()
            .map(field -> scan.source().sqlName(field) + " AS " + RowExpression.name(field));
    return "(SELECT %s FROM %s) WHERE %s"
        .formatted(
            Stream.concat(named, Stream.of(others)).collect(joining(", ")),
            Sql.identifier(scan.source().standIn()),
            sql);
  }

  private static RowCondition of(Filter filter, Scan scan) {
    if (filter instanceof Filter.And all) {
      return joined(all.parts(), scan, "true", " AND ");
    } else if (filter instanceof Filter.Or any) {
      return joined(any.parts(), scan, "false", " OR ");
    } else if (filter instanceof Filter.Implied implied) {
      return of(implied.filter(), scan).exact(true);
    } else if (filter instanceof Filter.AtMost atMost) {
      return of(atMost.filter(), scan).exact(false);
    } else if (filter instanceof Filter.Decided decided) {
      return of(decided.condition(), scan);
    }
    Optional<RowExpression> test =
        filter instanceof Filter.In in ? expression(in) : ((Filter.Opaque) filter).expression();
    return test.filter(
            known ->
                known.columns().stream()
                    .allMatch(column -> scan.fields().whole().contains(column.fieldId())))
        .map(known -> new RowCondition(scan, known.sql(), known.columns(), true))
        .orElse(new RowCondition(scan, "true", Set.of(), false));
  }

  private RowCondition exact(boolean exact) {
    return new RowCondition(scan, sql, columns, exact);
  }

  private static RowCondition joined(List<Filter> filters, Scan scan, String neutral, String word) {
    List<RowCondition> parts = filters.stream().map(part -> of(part, scan)).toList();
    return new RowCondition(
        scan,
        parts.stream().map(part -> word + part.sql()).collect(joining("", "(" + neutral, ")")),
        parts.stream()
            .flatMap(part -> part.columns().stream())
            .collect(toCollection(LinkedHashSet::new)),
        parts.stream().allMatch(RowCondition::isExact));
  }

  private static Optional<RowExpression> expression(Filter.In in) {
    ValueSet passing = in.passing();
    String column = RowExpression.name(in.column());
    return Probes.comparable(column, in.column().type())
        .filter(value -> passing.values().asRanges().size() <= MOST_RANGES)
        .map(
            value ->
                passing
                    .points()
                    .filter(points -> !points.isEmpty())
                    .map(
                        points ->
                            points.stream()
                                .map(Probes::literal)
                                .collect(joining(", ", " OR " + value + " IN (", ")")))
                    .orElseGet(
                        () ->
                            passing.values().asRanges().stream()
                                .map(range -> " OR " + within(value, range))
                                .collect(joining())))
        .map(
            ways ->
                new RowExpression(
                    "(" + (passing.hasNull() ? column + " IS NULL" : "false") + ways + ")",
                    Set.of(in.column()),
                    Optional.empty()));
  }

  private static String within(String value, Range<Value> range) {
    return "("
        + value
        + " IS NOT NULL"
        + (range.hasLowerBound()
            ? " AND "
                + value
                + (range.lowerBoundType() == BoundType.CLOSED ? " >= " : " > ")
                + Probes.literal(range.lowerEndpoint())
            : "")
        + (range.hasUpperBound()
            ? " AND "
                + value
                + (range.upperBoundType() == BoundType.CLOSED ? " <= " : " < ")
                + Probes.literal(range.upperEndpoint())
            : "")
        + ")";
  }
}
