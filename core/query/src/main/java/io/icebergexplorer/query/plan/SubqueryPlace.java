package io.icebergexplorer.query.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.text.Sql;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Where a {@link ScalarSubquery} stands in a query. Positions are among the objects of its tree.
 *
 * @param position of its SELECT
 * @param uses the positions of the expressions that stand for its value
 */
record SubqueryPlace(int position, List<Integer> uses, Set<String> comparedWith) {
  private static final int MOST = 4;

  /** An expression in a comparison that has the value of a SELECT. */
  private record Use(JsonNode expression, JsonNode select, List<String> comparedWith) {}

  /** The first few that have the same value by themselves. The session has the stand-ins. */
  static List<SubqueryPlace> in(ObjectNode query, List<Source> sources, Session session) {
    List<ObjectNode> nodes = Syntax.objects(query);
    if (sources.size() < 2 || nodes.stream().anyMatch(node -> node.hasNonNull("sample"))) {
      return List.of();
    }
    IdentityHashMap<JsonNode, Integer> positions = new IdentityHashMap<>();
    nodes.forEach(node -> positions.put(node, positions.size()));
    OneValueTables tables = new OneValueTables(nodes);
    Map<Integer, List<Use>> bySelect =
        nodes.stream()
            .flatMap(node -> uses(node, tables))
            .collect(
                groupingBy(
                    use -> requireNonNull(positions.get(use.select())), TreeMap::new, toList()));
    return bySelect.entrySet().stream()
        .limit(MOST)
        .filter(select -> standsAlone(nodes.get(select.getKey()), sources, session))
        .map(
            select ->
                new SubqueryPlace(
                    select.getKey(),
                    select.getValue().stream()
                        .map(use -> requireNonNull(positions.get(use.expression())))
                        .toList(),
                    select.getValue().stream()
                        .flatMap(use -> use.comparedWith().stream())
                        .collect(toSet())))
        .toList();
  }

  /** The sources that a query still names. */
  static List<Source> named(JsonNode query, List<Source> sources) {
    Set<String> names = tables(query);
    return sources.stream().filter(source -> names.contains(source.standIn())).toList();
  }

  ObjectNode subquery(ObjectNode query) {
    return Syntax.objects(query).get(position).deepCopy();
  }

  /** The query with a constant, given as SQL, in the subquery's place. */
  ObjectNode replaced(ObjectNode query, String constant, String column, SqlParser parser) {
    ObjectNode copy = query.deepCopy();
    List<ObjectNode> nodes = Syntax.objects(copy);
    // Other parts of the query may still select from it.
    nodes
        .get(position)
        .removeAll()
        .setAll(parser.check("SELECT " + constant + " AS " + Sql.identifier(column)));
    JsonNode value = parser.expression(constant);
    uses.forEach(use -> Syntax.replace(nodes.get(use), value));
    return copy;
  }

  /** Those in the WHERE of a SELECT, or in the ON of an inner join. */
  private static Stream<Use> uses(JsonNode node, OneValueTables tables) {
    boolean isJoin = node.path("join_type").asText().equals("INNER");
    JsonNode from = isJoin ? node : node.path("from_table");
    return comparisons(node.path(isJoin ? "condition" : "where_clause"))
        .flatMap(
            comparison -> {
              List<JsonNode> operands = operands(comparison).toList();
              List<String> columns =
                  operands.stream()
                      .flatMap(operand -> Syntax.texts(operand.path("column_names")).stream())
                      .toList();
              return operands.stream()
                  .flatMap(
                      operand ->
                          select(operand, from, tables)
                              .map(select -> new Use(operand, select, columns))
                              .stream());
            });
  }

  private static Stream<JsonNode> comparisons(JsonNode condition) {
    return Syntax.kind(condition).equals("CONJUNCTION")
        ? condition.path("children").valueStream().flatMap(SubqueryPlace::comparisons)
        : Stream.of(condition).filter(node -> Syntax.kind(node).matches("COMPARISON|BETWEEN"));
  }

  /** The columns and subqueries in an expression. A lambda's names may be its own parameters. */
  private static Stream<JsonNode> operands(JsonNode node) {
    return switch (Syntax.kind(node)) {
      case "COLUMN_REF", "SUBQUERY" -> Stream.of(node);
      case "LAMBDA" -> Stream.empty();
      default -> node.valueStream().flatMap(SubqueryPlace::operands);
    };
  }

  private static Optional<JsonNode> select(JsonNode operand, JsonNode from, OneValueTables tables) {
    if (Syntax.kind(operand).equals("COLUMN_REF")) {
      return tables.behindColumn(operand, from);
    }
    return Optional.of(operand.path("subquery").path("node"))
        .filter(select -> operand.path("subquery_type").asText().equals("SCALAR"))
        .map(select -> tables.behindSubquery(select).orElse(select));
  }

  private static boolean standsAlone(ObjectNode subquery, List<Source> sources, Session session) {
    List<Source> own = named(subquery, sources);
    // Taken out of the query, the name of a CTE or an outer column could find something else.
    boolean closed =
        own.size() == tables(subquery).size()
            && Syntax.objects(subquery).stream()
                .noneMatch(node -> Syntax.kind(node).equals("COLLATE"))
            && Syntax.objects(subquery).stream()
                .map(node -> node.path("column_names").path(0).asText())
                .allMatch(name -> hasColumn(own, name) || !hasColumn(sources, name));
    try {
      return closed
          && !own.isEmpty()
          && session.describe(new SqlParser(session).print(subquery)).size() == 1;
    } catch (StatementFailure correlated) {
      return false;
    }
  }

  private static boolean hasColumn(List<Source> sources, String name) {
    return !name.isEmpty() && sources.stream().anyMatch(source -> source.column(name).isPresent());
  }

  private static Set<String> tables(JsonNode query) {
    return Syntax.objects(query).stream()
        .filter(node -> Syntax.type(node).equals("BASE_TABLE"))
        .map(node -> node.path("table_name").asText())
        .collect(toSet());
  }
}
