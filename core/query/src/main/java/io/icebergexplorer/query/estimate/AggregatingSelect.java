package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Splits the SELECT that aggregates in two: a query for the totals of each group in each block, and
 * what is then computed from a group's keys and aggregates.
 */
final class AggregatingSelect {
  private final ObjectNode original;
  private final String blockColumn;
  private final SqlParser parser;
  private final List<JsonNode> groupings = new ArrayList<>();
  private final List<JsonNode> keys = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Set<String> estimatedAliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final BitSet estimatedItems = new BitSet();
  private final ObjectNode rest;

  AggregatingSelect(SampledPath path, SqlParser parser) {
    this.original = path.aggregate();
    this.blockColumn = path.blockColumn();
    this.parser = parser;
    if (Expressions.afterGrouping(original)
        .noneMatch(node -> Expressions.calls(node, SqlFunctions.Kind.AGGREGATE))) {
      throw Expressions.noEstimate(
          "it gives rows, not counts, sums, averages or quantiles. For a cheap look at rows, add USING SAMPLE 100 ROWS (system).");
    }
    if (Expressions.items(original).stream()
        .flatMap(Expressions::within)
        .anyMatch(node -> Expressions.is(node, "STAR"))) {
      throw Expressions.noEstimate("it has a * or COLUMNS among its aggregates. Name the columns.");
    }
    readGroupings();
    this.rest = split();
  }

  static boolean groupsByAll(JsonNode select) {
    return select.path("aggregate_handling").asText().equals("FORCE_AGGREGATES");
  }

  /** The expressions of the GROUP BY. They are the first keys. */
  List<JsonNode> groupings() {
    return groupings;
  }

  boolean hasSubtotals() {
    return original.path("group_sets").size() > 1;
  }

  int keys() {
    return keys.size();
  }

  List<Aggregate> aggregates() {
    return aggregates;
  }

  /** The SELECT with columns in place of its keys and aggregates, and its HAVING as WHERE. */
  ObjectNode rest() {
    return rest;
  }

  /** For each group and block, the total and the count behind each aggregate but the quantiles. */
  String totalsSql() {
    List<ObjectNode> columns = new ArrayList<>();
    for (int i = 0; i < aggregates.size(); i++) {
      Aggregate aggregate = aggregates.get(i);
      if (aggregate.kind() == Aggregate.Kind.AVERAGE) {
        columns.add(Expressions.named(HiddenNames.total(i), aggregate.as("sum", parser)));
        columns.add(Expressions.named(HiddenNames.count(i), aggregate.as("count", parser)));
      } else if (!aggregate.isQuantile()) {
        columns.add(Expressions.named(HiddenNames.total(i), aggregate.call()));
      }
    }
    return byBlock(List.of(), columns);
  }

  /** For each group and block, how many rows have each value of a quantile's argument. */
  String valuesSql(Aggregate quantile) {
    return byBlock(
        List.of(
            Expressions.named(
                HiddenNames.VALUE,
                Expressions.around("CAST(x AS DOUBLE)", quantile.argument(), parser))),
        List.of(Expressions.named(HiddenNames.ROWS, quantile.as("count", parser))));
  }

  /**
   * Has the aggregates as they were written, last, so that binding it tells their types and all
   * that is read.
   */
  String probeSql() {
    return byBlock(List.of(), aggregates.stream().map(Aggregate::call).toList());
  }

  private void readGroupings() {
    List<ObjectNode> items = Expressions.items(original);
    for (JsonNode grouping : original.path("group_expressions")) {
      OptionalInt position = Expressions.position(grouping);
      groupings.add(position.isPresent() ? items.get(position.getAsInt()) : grouping);
    }
    for (int i = 0; i < items.size(); i++) {
      ObjectNode item = items.get(i);
      estimatedItems.set(i, isEstimated(item));
      if (!estimatedItems.get(i) && groupsByAll(original) && readsColumns(item)) {
        groupings.add(item);
      }
      if (estimatedItems.get(i)
          && groupings.stream()
              .noneMatch(grouping -> Expressions.isName(grouping, Expressions.alias(item)))) {
        estimatedAliases.add(Expressions.alias(item));
      }
    }
    groupings.forEach(grouping -> keys.add(Expressions.canonical(grouping)));
    if (hasSubtotals()) {
      // Tells a subtotal from a group whose key is null.
      ObjectNode level = parser.expression("GROUPING(x)");
      level.putArray("children").addAll(keys);
      keys.add(level);
    }
  }

  private ObjectNode split() {
    ObjectNode select = original.deepCopy();
    List<ObjectNode> items = Expressions.items(select);
    for (int i = 0; i < items.size(); i++) {
      ObjectNode item = items.get(i);
      item.put("alias", Expressions.label(item));
      if (estimatedItems.get(i)) {
        lift(item);
      } else {
        liftKey(item);
      }
    }
    Expressions.conditions(select, "having", "qualify").forEach(this::lift);
    Expressions.sortKeys(select).stream()
        .filter(
            key ->
                items.stream().noneMatch(item -> Expressions.isName(key, Expressions.alias(item))))
        .forEach(this::lift);
    select.set("where_clause", select.get("having"));
    select.putNull("having").put("aggregate_handling", "STANDARD_HANDLING");
    select.putArray("group_expressions");
    select.putArray("group_sets");
    select.putObject("from_table");
    return select;
  }

  /** Replaces each aggregate, and each largest part that has none, with a column. */
  private void lift(ObjectNode expression) {
    if (Expressions.calls(expression, SqlFunctions.Kind.AGGREGATE)) {
      int index = indexIn(aggregates, Aggregate.of((ObjectNode) Expressions.canonical(expression)));
      Syntax.replace(expression, Expressions.column(HiddenNames.aggregate(index)));
    } else if (isEstimated(expression)) {
      Expressions.children(expression).forEach(this::lift);
    } else {
      liftKey(expression);
    }
  }

  private void liftKey(ObjectNode expression) {
    if (!groupings.isEmpty() && readsColumns(expression)) {
      Syntax.replace(
          expression,
          Expressions.column(HiddenNames.key(indexIn(keys, Expressions.canonical(expression)))));
    }
  }

  private boolean isEstimated(ObjectNode expression) {
    return Expressions.within(expression)
        .anyMatch(
            node ->
                Expressions.calls(node, SqlFunctions.Kind.AGGREGATE)
                    || Expressions.is(node, "WINDOW")
                    || (Expressions.name(node).size() == 1
                        && estimatedAliases.contains(Expressions.name(node).get(0))));
  }

  private static boolean readsColumns(JsonNode expression) {
    return !expression.findValues("column_names").isEmpty();
  }

  private static <T> int indexIn(List<T> list, T element) {
    if (!list.contains(element)) {
      list.add(element);
    }
    return list.indexOf(element);
  }

  /** The original items keep their places, since GROUP BY and WHERE may refer to them. */
  private String byBlock(List<ObjectNode> finerGroupings, List<ObjectNode> columns) {
    ObjectNode select = original.deepCopy().putNull("having").putNull("qualify");
    select.putArray("modifiers");
    ArrayNode items = select.withArrayProperty("select_list");
    ObjectNode nothing = parser.expression("NULL");
    estimatedItems.stream().forEach(item -> items.set(item, nothing));
    IntStream.range(0, keys.size())
        .forEach(key -> items.add(Expressions.named(HiddenNames.key(key), keys.get(key))));
    for (ObjectNode grouping :
        Lists.asList(
            Expressions.named(HiddenNames.BLOCK, Expressions.column(blockColumn)),
            finerGroupings.toArray(ObjectNode[]::new))) {
      items.add(grouping);
      if (!groupsByAll(select)) {
        addGrouping(select, Expressions.named("", grouping));
      }
    }
    items.addAll(columns);
    return parser.print(select);
  }

  private static void addGrouping(ObjectNode select, JsonNode grouping) {
    ArrayNode groupings = select.withArrayProperty("group_expressions").add(grouping);
    ArrayNode sets = select.withArrayProperty("group_sets");
    if (sets.isEmpty()) {
      sets.addArray();
    }
    sets.forEach(set -> ((ArrayNode) set).add(groupings.size() - 1));
  }
}
