package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the CTEs and subqueries that are one aggregate, as {@code latest} is in {@code WITH latest
 * AS (SELECT max(ts) AS ts FROM t)}, and the places where a condition names their value.
 */
final class OneValueTables {
  /** These make any number of rows out of an aggregate's one. */
  private static final Set<String> ROW_MAKERS =
      Set.of("unnest", "unlist", "generate_subscripts", "regexp_split_to_table");

  /** One of them, under the names that a FROM clause gives it. */
  private record Table(JsonNode select, String alias, String column) {
    boolean isNamedBy(JsonNode reference) {
      List<String> path = Syntax.texts(reference.path("column_names"));
      return !column.isEmpty()
          && Stream.of(List.of(column), List.of(alias, column))
              .map(Table::folded)
              .anyMatch(folded(path)::equals);
    }

    private static List<String> folded(List<String> path) {
      return path.stream().map(Ascii::toLowerCase).toList();
    }
  }

  private final ListMultimap<String, JsonNode> ctes = ArrayListMultimap.create();

  OneValueTables(List<ObjectNode> nodes) {
    for (ObjectNode node : nodes) {
      for (JsonNode cte : node.path("cte_map").path("map")) {
        ctes.put(Ascii.toLowerCase(cte.path("key").asText()), cte.path("value"));
      }
    }
  }

  /** The SELECT whose value a column has in every row of a FROM clause. */
  Optional<JsonNode> behindColumn(JsonNode reference, JsonNode from) {
    return inEveryRow(from)
        .flatMap(part -> table(part).stream())
        .filter(table -> table.isNamedBy(reference))
        .findFirst()
        .filter(table -> !mayBeMerged(reference.path("column_names").path(0).asText(), from))
        .map(Table::select);
  }

  /** The SELECT whose value a subquery such as {@code SELECT ts FROM latest} only passes on. */
  Optional<JsonNode> behindSubquery(JsonNode select) {
    return onlyItem(select)
        .filter(item -> !select.hasNonNull("where_clause"))
        .flatMap(item -> table(select.path("from_table")).filter(table -> table.isNamedBy(item)))
        .map(Table::select);
  }

  /** A name that a join has merged comes before all others. */
  private static boolean mayBeMerged(String name, JsonNode from) {
    return Syntax.objects(from).stream()
        .anyMatch(
            join ->
                join.path("ref_type").asText().equals("NATURAL")
                    || Syntax.texts(join.path("using_columns")).stream()
                        .anyMatch(name::equalsIgnoreCase));
  }

  /** The parts of a FROM clause that no outer join can replace with nulls. */
  private static Stream<JsonNode> inEveryRow(JsonNode from) {
    if (!Syntax.type(from).equals("JOIN")) {
      return Stream.of(from);
    }
    if (!from.path("ref_type").asText().matches("CROSS|REGULAR")) {
      return Stream.empty();
    }
    return switch (from.path("join_type").asText()) {
      case "INNER" -> Stream.concat(inEveryRow(from.path("left")), inEveryRow(from.path("right")));
      case "LEFT" -> inEveryRow(from.path("left"));
      default -> Stream.empty();
    };
  }

  private Optional<Table> table(JsonNode reference) {
    String name = reference.path("table_name").asText();
    // Of two CTEs with one name, only their scopes could tell which is meant.
    List<JsonNode> named = ctes.get(Ascii.toLowerCase(name));
    JsonNode cte = named.size() == 1 ? named.get(0) : MissingNode.getInstance();
    JsonNode select =
        Syntax.type(reference).equals("SUBQUERY")
            ? reference.path("subquery").path("node")
            : cte.path("query_node");
    return onlyItem(select)
        .filter(OneValueTables::isAggregate)
        .map(
            item ->
                new Table(
                    select,
                    Optional.of(reference.path("alias").asText())
                        .filter(alias -> !alias.isEmpty())
                        .orElse(name),
                    reference
                        .path("column_name_alias")
                        .path(0)
                        .asText(cte.path("aliases").path(0).asText(item.path("alias").asText()))));
  }

  /** The one column of a SELECT that has no clause after its WHERE. */
  private static Optional<JsonNode> onlyItem(JsonNode select) {
    boolean plain =
        select.path("select_list").size() == 1
            && select.path("aggregate_handling").asText().equals("STANDARD_HANDLING")
            && Stream.of("group_expressions", "group_sets", "having", "qualify", "modifiers")
                .allMatch(clause -> select.path(clause).isEmpty());
    return Optional.of(select.path("select_list").path(0)).filter(item -> plain);
  }

  private static boolean isAggregate(JsonNode item) {
    List<ObjectNode> parts = Syntax.objects(item);
    List<String> functions =
        parts.stream()
            .filter(part -> Syntax.kind(part).equals("FUNCTION"))
            .map(Syntax::functionName)
            .toList();
    return parts.stream().noneMatch(part -> Syntax.kind(part).equals("SUBQUERY"))
        && functions.stream().noneMatch(ROW_MAKERS::contains)
        && functions.stream().anyMatch(name -> SqlFunctions.is(SqlFunctions.Kind.AGGREGATE, name));
  }
}
