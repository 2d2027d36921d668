package io.icebergexplorer.query.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.query.dialect.FunctionHabits;
import io.icebergexplorer.text.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Allows only the node types and functions that compute over tables, and nothing it has not met.
 */
final class SqlGuard {
  private static final Set<String> NODES =
      Set.of(
          "SELECT_NODE",
          "SET_OPERATION_NODE",
          "RECURSIVE_CTE_NODE",
          "BASE_TABLE",
          "SUBQUERY",
          "JOIN",
          "TABLE_FUNCTION",
          "EXPRESSION_LIST",
          "EMPTY",
          "PIVOT",
          "SHOW_REF",
          "ORDER_MODIFIER",
          "LIMIT_MODIFIER",
          "LIMIT_PERCENT_MODIFIER",
          "DISTINCT_MODIFIER",
          "ORDER_DEFAULT",
          "ASCENDING",
          "DESCENDING");
  private static final Set<String> EXPRESSIONS =
      Set.of(
          "BETWEEN",
          "CASE",
          "CAST",
          "COLLATE",
          "COLUMN_REF",
          "COMPARISON",
          "CONJUNCTION",
          "CONSTANT",
          "FUNCTION",
          "LAMBDA",
          "OPERATOR",
          "POSITIONAL_REFERENCE",
          "STAR",
          "SUBQUERY",
          "TYPE",
          "WINDOW");
  private static final Set<String> ENGINE_SCHEMAS =
      Set.of("system", "temp", "memory", "pg_catalog", "information_schema");

  private SqlGuard() {}

  static void check(JsonNode query) {
    visit(query, 0);
  }

  static ExplorerException notReadOnly() {
    return ErrorCode.NOT_READ_ONLY.error(
        "Only a SELECT can run here; this server changes nothing. For a file of rows, as COPY writes, call export_query with the SELECT. For a query's plan, call explain_query with the SELECT alone.");
  }

  private static void visit(JsonNode node, int depth) {
    if (depth > 2 * SqlLimits.MOST_DEPTH + 2) {
      throw SqlLimits.tooDeep();
    }
    String kind = Syntax.kind(node);
    String type = Syntax.type(node);
    if (!kind.isEmpty()) {
      checkExpression(node, kind);
    } else if (type.equals("TABLE_FUNCTION")) {
      checkTableFunction(node.path("function"));
      node.properties()
          .forEach(
              child ->
                  visit(
                      child.getKey().equals("function")
                          ? child.getValue().path("arguments")
                          : child.getValue(),
                      depth + 2));
      return;
    } else if (!type.isEmpty()) {
      checkNode(type);
    }
    // Depth counts in halves, since a level of subquery is two nodes: the reference and the SELECT.
    int step =
        type.equals("SUBQUERY") || type.endsWith("_NODE")
            ? 1
            : node.has("class") || type.equals("JOIN") ? 2 : 0;
    node.forEach(
        child -> {
          if (child.isContainerNode()) {
            visit(child, depth + step);
          }
        });
  }

  private static void checkNode(String type) {

    if (!NODES.contains(type)) {
      throw type.endsWith("_NODE")
          ? notReadOnly()
          : ErrorCode.INVALID_SQL.error(
              "The SQL uses " + type + ", which is not allowed here. Write it as a plain SELECT.");
    }
  }

  private static void checkExpression(JsonNode node, String kind) {
    if (!EXPRESSIONS.contains(kind)) {
      throw ErrorCode.INVALID_SQL.error(
          kind.equals("PARAMETER")
              ? "The SQL has a parameter. Write its value in place."
              : "The SQL uses "
                  + kind
                  + ", which is not allowed here. Write it as a plain SELECT.");
    }
    if (kind.equals("FUNCTION") || kind.equals("WINDOW")) {
      String name = Syntax.functionName(node);
      List<String> path = Syntax.path(node);
      // A name under an engine schema would escape the macros that shadow its functions.
      if (path.size() > 1 && ENGINE_SCHEMAS.contains(path.get(0).toLowerCase(Locale.ROOT))) {
        throw ErrorCode.INVALID_SQL.error(
            "Call " + name + " without the prefix " + path.get(0) + ".");
      }
      if (Stream.of(
              SqlFunctions.Kind.SCALAR, SqlFunctions.Kind.AGGREGATE, SqlFunctions.Kind.VOLATILE)
          .noneMatch(allowed -> SqlFunctions.is(allowed, name))) {
        throw ErrorCode.INVALID_SQL.error(
            FunctionHabits.knows(name)
                ? "DuckDB has no function " + name + "."
                : "There is no function "
                    + Words.shorten(name, 100)
                    + " here. The dialect is DuckDB's, without the functions that read files or settings."
                    + typo(name));
      }
      if (name.equals("age") && Syntax.arguments(node).size() + path.size() == 2) {
        throw ErrorCode.INVALID_SQL.error(
            "age() with one argument reads a clock that cannot be pinned. Write age(current_date, x).");
      }
    }
  }

  /**
   * Offers only a slip of the fingers, since a function that is merely spelled alike does something
   * else.
   */
  private static String typo(String name) {
    LevenshteinDistance near = new LevenshteinDistance(2);
    return Nearest.hint(
        name,
        SqlFunctions.callable().stream()
            .filter(
                known -> {
                  int edits = near.apply(name, known);
                  return (edits == 1 && name.length() > 4)
                      || (edits == 2
                          && Arrays.equals(
                              name.chars().sorted().toArray(), known.chars().sorted().toArray()));
                })
            .toList());
  }

  private static void checkTableFunction(JsonNode function) {
    String name = Syntax.functionName(function);
    if (!SqlFunctions.is(SqlFunctions.Kind.TABLE, name) || Syntax.path(function).size() != 1) {
      throw ErrorCode.NOT_READ_ONLY.error(
          "The table function %s is not allowed. Read catalog tables as namespace.table; besides those, FROM takes %s."
              .formatted(
                  Words.shorten(name, 100),
                  String.join(", ", SqlFunctions.names(SqlFunctions.Kind.TABLE))));
    }
  }
}
