package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A SELECT over estimated groups, written twice: as the user wrote it, for the answer; and over
 * replicates of the groups, each of which leaves one block out, for the intervals.
 *
 * @param choosesByEstimate whether an estimate decides which rows are kept, or their order
 */
record Layer(
    String answerSql, String replicatesSql, List<Column> columns, boolean choosesByEstimate) {
  record Column(String name, Dependence dependence) {}

  /** Rewrites {@code select} to read the result of the {@code depth} layers beneath it. */
  static Layer of(
      ObjectNode select,
      int depth,
      List<Column> input,
      List<Aggregate> aggregates,
      SqlParser parser) {
    JsonNode from = select.path("from_table");
    List<String> renamed = Syntax.texts(from.path("column_name_alias"));
    List<String> names =
        IntStream.range(0, input.size())
            .mapToObj(i -> i < renamed.size() ? renamed.get(i) : input.get(i).name())
            .toList();
    Scope scope = new Scope(Expressions.alias(from), aggregates);
    IntStream.range(0, names.size())
        .forEach(i -> scope.add(names.get(i), input.get(i).dependence()));

    ObjectNode table =
        ((ObjectNode) parser.check("FROM t").path("from_table"))
            .put("alias", Expressions.alias(from));
    renamed.forEach(table.withArrayProperty("column_name_alias")::add);
    Syntax.pointAt(table, HiddenNames.answer(depth));
    select.set("from_table", table);

    List<Column> columns = nameColumns(select, names, scope);
    select.withArrayProperty("select_list").add(Expressions.column(HiddenNames.GROUP));
    return new Layer(
        parser.print(select),
        replicatesSql(select, depth, columns, scope, parser),
        columns,
        choosesByEstimate(select, columns, scope));
  }

  /** Writes stars out, and gives each item a name of its own. */
  private static List<Column> nameColumns(ObjectNode select, List<String> input, Scope scope) {
    List<ObjectNode> items =
        Expressions.items(select).stream().flatMap(item -> withoutStar(item, input)).toList();
    select.putArray("select_list").addAll(items);
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Column> columns = new ArrayList<>();
    for (ObjectNode item : items) {
      String own = Expressions.label(item);
      Column column =
          new Column(
              !own.isEmpty() && taken.add(own) ? own : "iceberg column " + columns.size(),
              scope.dependence(item));
      item.put("alias", column.name());
      scope.add(column.name(), column.dependence());
      columns.add(column);
    }
    return columns;
  }

  private static Stream<ObjectNode> withoutStar(ObjectNode item, List<String> input) {
    if (Expressions.within(item).noneMatch(node -> Expressions.is(node, "STAR"))) {
      return Stream.of(item);
    }
    if (!Expressions.isPlainStar(item)) {
      throw Expressions.noEstimate("it picks estimated columns by pattern. Name them.");
    }
    return input.stream().map(Expressions::column);
  }

  private static String replicatesSql(
      ObjectNode answer, int depth, List<Column> columns, Scope scope, SqlParser parser) {
    ObjectNode unordered = answer.deepCopy().putNull("qualify");
    unordered.putArray("modifiers");
    ObjectNode select = unordered.deepCopy().putNull("where_clause");
    Syntax.pointAt((ObjectNode) select.path("from_table"), HiddenNames.replicates(depth));
    if (Expressions.afterGrouping(select).anyMatch(node -> Expressions.is(node, "WINDOW"))) {
      // A window must see the same groups in each replicate as it does in the answer.
      select.set(
          "where_clause",
          parser.expression(
              "%1$s IN (SELECT %1$s FROM (%2$s))"
                  .formatted(Sql.identifier(HiddenNames.GROUP), parser.print(unordered))));
    }
    List<ObjectNode> items = Expressions.items(select);
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).dependence().smooth()) {
        scope.smooth(items.get(i), parser);
      } else {
        Syntax.replace(items.get(i), parser.expression("NULL"));
      }
    }
    select.withArrayProperty("select_list").add(Expressions.column(HiddenNames.REPLICATE));
    return parser.print(select);
  }

  private static boolean choosesByEstimate(ObjectNode select, List<Column> columns, Scope scope) {
    Stream<Dependence> sortKeys =
        Expressions.sortKeys(select).stream()
            .map(
                key -> {
                  OptionalInt position =
                      Expressions.is(key, "STAR") ? OptionalInt.of(0) : Expressions.position(key);
                  return position.isPresent()
                      ? columns.get(position.getAsInt()).dependence()
                      : scope.dependence(key);
                });
    return Stream.concat(
            sortKeys,
            Expressions.conditions(select, "where_clause", "qualify").stream()
                .map(scope::dependence))
        .anyMatch(Dependence::isEstimated);
  }
}
