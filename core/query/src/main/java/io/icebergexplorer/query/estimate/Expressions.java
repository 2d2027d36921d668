package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Walks and builds expressions in DuckDB's syntax tree. No walk enters a subquery. */
final class Expressions {
  private Expressions() {}

  static ExplorerException noEstimate(String reasonAndNextStep) {
    return ErrorCode.UNSUPPORTED.error("There is no estimate for this query: " + reasonAndNextStep);
  }

  /** The nearest expressions below a node. */
  static List<ObjectNode> children(JsonNode node) {
    return node.valueStream()
        .filter(child -> child.isContainerNode() && !child.equals(node.get("subquery")))
        .flatMap(
            child -> child.has("class") ? Stream.of((ObjectNode) child) : children(child).stream())
        .toList();
  }

  /** An expression, and all those below it. */
  static Stream<ObjectNode> within(ObjectNode expression) {
    return Stream.concat(
        Stream.of(expression), children(expression).stream().flatMap(Expressions::within));
  }

  static List<ObjectNode> items(JsonNode select) {
    return children(select.path("select_list"));
  }

  static List<ObjectNode> sortKeys(JsonNode select) {
    return select
        .path("modifiers")
        .valueStream()
        .flatMap(modifier -> children(modifier.path("orders")).stream())
        .toList();
  }

  /** The conditions of these clauses, as far as the SELECT has them. */
  static List<ObjectNode> conditions(JsonNode select, String... clauses) {
    return Stream.of(clauses)
        .filter(select::hasNonNull)
        .map(clause -> (ObjectNode) select.get(clause))
        .toList();
  }

  /** Every expression that a SELECT evaluates once it has grouped its rows. */
  static Stream<ObjectNode> afterGrouping(JsonNode select) {
    return Stream.of(items(select), conditions(select, "having", "qualify"), sortKeys(select))
        .flatMap(List::stream)
        .flatMap(Expressions::within);
  }

  static boolean is(JsonNode expression, String kind) {
    return Syntax.kind(expression).equals(kind);
  }

  static boolean calls(JsonNode expression, SqlFunctions.Kind kind) {
    return is(expression, "FUNCTION") && SqlFunctions.is(kind, Syntax.functionName(expression));
  }

  static String alias(JsonNode node) {
    return node.path("alias").asText();
  }

  /** The parts of a column's name; none for any other expression. */
  static List<String> name(JsonNode expression) {
    return Syntax.texts(expression.path("column_names"));
  }

  /** A column's name without its table's; empty text for any other expression. */
  static String lastName(JsonNode expression) {
    return name(expression).stream().reduce("", (qualifier, part) -> part);
  }

  /** The name of a select list's item; empty text if it has only its SQL for a name. */
  static String label(JsonNode item) {
    return alias(item).isEmpty() ? lastName(item) : alias(item);
  }

  /** Whether it is a {@code *} that neither leaves out nor changes a column. */
  static boolean isPlainStar(JsonNode item) {
    return is(item, "STAR")
        && !item.path("columns").asBoolean()
        && !item.hasNonNull("expr")
        && Stream.of("exclude_list", "qualified_exclude_list", "replace_list", "rename_list")
            .allMatch(list -> item.path(list).isEmpty());
  }

  static boolean isName(JsonNode expression, String name) {
    return name(expression).size() == 1 && name(expression).get(0).equalsIgnoreCase(name);
  }

  static OptionalDouble number(JsonNode expression) {
    JsonNode literal = expression.path("literal");
    Double value = Doubles.tryParse(literal.path("text").asText());
    return value == null || literal.path("kind").asText().equals("STRING")
        ? OptionalDouble.empty()
        : OptionalDouble.of(value);
  }

  /** The index of the item that a number stands for in GROUP BY or ORDER BY. */
  static OptionalInt position(JsonNode expression) {
    JsonNode literal = expression.path("literal");
    return literal.path("kind").asText().equals("INTEGER")
        ? OptionalInt.of(literal.path("text").asInt() - 1)
        : OptionalInt.empty();
  }

  static ObjectNode column(String name) {
    ObjectNode column =
        Syntax.JSON
            .createObjectNode()
            .put("class", "COLUMN_REF")
            .put("type", "COLUMN_REF")
            .put("alias", "");
    column.putArray("column_names").add(name);
    return column;
  }

  static ObjectNode named(String alias, JsonNode expression) {
    return expression.<ObjectNode>deepCopy().put("alias", alias);
  }

  /** The tree of {@code sql}, with a copy of {@code argument} in place of the column x. */
  static ObjectNode around(String sql, JsonNode argument, SqlParser parser) {
    ObjectNode expression = parser.expression(sql);
    within(expression)
        .filter(node -> isName(node, "x"))
        .toList()
        .forEach(node -> Syntax.replace(node, argument));
    return expression;
  }

  /** Equal for expressions that differ only in their alias and their place in the text. */
  static JsonNode canonical(JsonNode expression) {
    ObjectNode copy = named("", expression);
    Syntax.objects(copy)
        .forEach(node -> node.remove(List.of("query_location", "query_location_length")));
    return copy;
  }
}
