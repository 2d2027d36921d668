package io.icebergexplorer.query.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.StatementFailure;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Where a {@link ScalarSubquery} stands in a query.
 *
 * @param position among the objects of the query's tree
 */
record SubqueryPlace(int position, Set<String> comparedWith) {
  private static final int MOST = 4;

  /** The first few that have the same value by themselves. The session has the stand-ins. */
  static List<SubqueryPlace> in(ObjectNode query, List<Source> sources, Session session) {
    List<ObjectNode> nodes = Syntax.objects(query);
    if (sources.size() < 2 || nodes.stream().anyMatch(node -> node.hasNonNull("sample"))) {
      return List.of();
    }
    IdentityHashMap<JsonNode, Set<String>> compared = new IdentityHashMap<>();
    nodes.forEach(node -> findComparisons(node.path("where_clause"), compared));
    return IntStream.range(0, nodes.size())
        .filter(position -> compared.containsKey(nodes.get(position)))
        .limit(MOST)
        .filter(position -> standsAlone(select(nodes.get(position)), sources, session))
        .mapToObj(
            position ->
                new SubqueryPlace(position, requireNonNull(compared.get(nodes.get(position)))))
        .toList();
  }

  /** The sources that a query still names. */
  static List<Source> named(JsonNode query, List<Source> sources) {
    Set<String> names = tables(query);
    return sources.stream().filter(source -> names.contains(source.standIn())).toList();
  }

  ObjectNode subquery(ObjectNode query) {
    return select(Syntax.objects(query).get(position)).deepCopy();
  }

  ObjectNode replaced(ObjectNode query, JsonNode constant) {
    ObjectNode copy = query.deepCopy();
    Syntax.replace(Syntax.objects(copy).get(position), constant);
    return copy;
  }

  private static void findComparisons(
      JsonNode condition, IdentityHashMap<JsonNode, Set<String>> compared) {
    if (Syntax.kind(condition).equals("CONJUNCTION")) {
      condition.path("children").forEach(part -> findComparisons(part, compared));
    } else if (Syntax.kind(condition).matches("COMPARISON|BETWEEN")) {
      collect(condition, new TreeSet<>(String.CASE_INSENSITIVE_ORDER), compared);
    }
  }

  private static void collect(
      JsonNode node, Set<String> columns, IdentityHashMap<JsonNode, Set<String>> compared) {
    if (Syntax.kind(node).equals("COLUMN_REF")) {
      columns.addAll(Syntax.texts(node.path("column_names")));
    } else if (!Syntax.kind(node).equals("SUBQUERY")) {
      node.forEach(child -> collect(child, columns, compared));
    } else if (node.path("subquery_type").asText().equals("SCALAR")) {
      compared.put(node, columns);
    }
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

  private static ObjectNode select(JsonNode subquery) {
    return (ObjectNode) subquery.path("subquery").path("node");
  }
}
