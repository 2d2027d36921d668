package io.icebergexplorer.query.estimate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.duckdb.Literals;
import io.icebergexplorer.query.plan.CalendarCall;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.TimeGrain;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.scan.filter.Values;
import io.icebergexplorer.text.Sql;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The GROUP BY expressions that metadata can evaluate for most blocks, such as the month of a table
 * that is partitioned by day. Their values make a block's label, and each label is sampled by
 * itself.
 */
record GroupKeys(List<Key> keys) {

  private static final int MOST_DISTINCT_INPUTS = 20_000;

  /**
   * An expression of one column.
   *
   * @param index its place in the GROUP BY
   * @param sql with the column named {@link HiddenNames#key}
   * @param grain present if it gives one result for a whole calendar period
   */
  record Key(int index, String sql, NestedField column, Optional<TimeGrain> grain) {
    /** A constant that can stand for the column in a block, if it has one. */
    Optional<String> input(Facts facts, ZoneId zone) {
      ValueSet values = facts.values(column);
      if (values.values().isEmpty()) {
        return Optional.of(Literals.nullOf(column.type()));
      }
      return grain
          .flatMap(period -> CalendarCall.period(period, values, column.type(), zone))
          .or(
              () ->
                  values
                      .points()
                      .filter(points -> points.size() == 1 && !values.hasNull())
                      .map(points -> points.get(0)))
          .map(value -> Literals.of(value, column.type()));
    }
  }

  static GroupKeys of(AggregatingSelect select, ColumnTrace trace, SqlParser parser) {
    return new GroupKeys(
        IntStream.range(0, select.hasSubtotals() ? 0 : select.groupings().size())
            .boxed()
            .flatMap(
                index ->
                    trace
                        .inTableColumns(select.groupings().get(index))
                        .flatMap(
                            expression ->
                                key(index, expression, trace.columnsIn(expression), parser))
                        .stream())
            .toList());
  }

  /** Keeps the keys that are constant in two thirds of the blocks. */
  GroupKeys constantIn(List<Facts> blocks, ZoneId zone) {
    return new GroupKeys(
        keys.stream()
            .filter(
                key ->
                    3 * blocks.stream().filter(facts -> key.input(facts, zone).isPresent()).count()
                        >= 2L * blocks.size())
            .toList());
  }

  /** The label of each block; empty if its rows may have several. */
  List<Optional<String>> labels(
      List<Facts> blocks, ZoneId zone, Function<String, List<String>> query) {
    List<Optional<String>> inputs = blocks.stream().map(facts -> inputs(facts, zone)).toList();
    List<String> distinct = inputs.stream().flatMap(Optional::stream).distinct().toList();
    Map<String, String> labels = new HashMap<>();
    if (!distinct.isEmpty() && distinct.size() <= MOST_DISTINCT_INPUTS) {
      List<String> found =
          query.apply(
              "SELECT %s FROM (VALUES %s) AS blocks(position, %s) ORDER BY position"
                  .formatted(
                      label(Key::sql),
                      IntStream.range(0, distinct.size())
                          .mapToObj(i -> "(" + i + ", " + distinct.get(i) + ")")
                          .collect(joining(", ")),
                      keys.stream().map(GroupKeys::name).collect(joining(", "))));
      IntStream.range(0, found.size()).forEach(i -> labels.put(distinct.get(i), found.get(i)));
    }
    return inputs.stream().map(input -> input.map(labels::get)).toList();
  }

  /** The SQL of a group's label, from its keys. */
  String labelOfGroup() {
    return label(GroupKeys::name);
  }

  private Optional<String> inputs(Facts facts, ZoneId zone) {
    List<String> inputs = keys.stream().flatMap(key -> key.input(facts, zone).stream()).toList();
    return keys.isEmpty() || inputs.size() < keys.size()
        ? Optional.empty()
        : Optional.of(String.join(", ", inputs));
  }

  private String label(Function<Key, String> value) {
    return keys.stream()
        .map(key -> "CAST(" + value.apply(key) + " AS VARCHAR)")
        .collect(joining(", ", "CAST(to_json([", "]) AS VARCHAR)"));
  }

  private static String name(Key key) {
    return Sql.identifier(HiddenNames.key(key.index()));
  }

  private static Optional<Key> key(
      int index, ObjectNode expression, List<NestedField> columns, SqlParser parser) {
    List<ObjectNode> nodes = Expressions.within(expression).toList();
    List<ObjectNode> references = ColumnTrace.references(expression);
    // Under a collation, and among floats, values that print differently can be one group.
    if (columns.size() != 1
        || Values.isFloating(columns.get(0).type())
        || nodes.stream().anyMatch(node -> Expressions.is(node, "COLLATE"))) {
      return Optional.empty();
    }
    NestedField column = columns.get(0);
    List<TimeGrain> grains =
        nodes.stream()
            .flatMap(node -> CalendarCall.of(node).stream())
            .filter(call -> Expressions.is(call.time(), "COLUMN_REF"))
            .map(CalendarCall::grain)
            .toList();
    boolean byPeriod =
        grains.size() == references.size()
            && column.type().typeId().name().matches("DATE|TIMESTAMP");
    references.forEach(
        reference -> Syntax.replace(reference, Expressions.column(HiddenNames.key(index))));
    return Optional.of(
        new Key(
            index,
            parser.printExpression(expression),
            column,
            byPeriod ? grains.stream().min(Comparator.naturalOrder()) : Optional.empty()));
  }
}
