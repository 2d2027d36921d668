package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes the queries that price an {@link OpenPivot}, from its marked syntax tree over stand-ins.
 */
final class PivotStages {
  private final ObjectNode query;
  private final SqlParser parser;
  private final JsonNode pivot;

  /** The CTEs that the pivot can read, for each level around it, the innermost first. */
  private final List<List<JsonNode>> scopes = new ArrayList<>();

  PivotStages(ObjectNode query, SqlParser parser) {
    this.query = query;
    this.parser = parser;
    this.pivot =
        Syntax.objects(query).stream()
            .filter(PivotStages::isMarked)
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_SQL.error(
                        "Cannot tell this PIVOT's columns. Write PIVOT t ON column USING sum(x) GROUP BY other, or list them with IN."));
    for (ObjectNode select : Lists.reverse(Syntax.objects(query))) {
      if (select.has("cte_map") && holdsPivot(select)) {
        scopes.add(
            Syntax.list(select.at("/cte_map/map")).stream()
                .takeWhile(cte -> !holdsPivot(cte))
                .toList());
      }
    }
  }

  /**
   * Its first columns hold the pivot's values as text. It also reads all else that the pivot will,
   * so that one price and one approval cover both.
   */
  ObjectNode first() {
    List<String> open = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (JsonNode on : pivot.path("pivots")) {
      if (isMark(on) && on.path("pivot_expressions").size() != 1) {
        throw ErrorCode.INVALID_SQL.error(
            "Write the columns after PIVOT's ON without brackets, or list their values with IN.");
      }
      on.path("pivot_expressions")
          .forEach(
              value ->
                  (isMark(on) ? open : others)
                      .add("CAST(" + parser.printExpression(value) + " AS VARCHAR)"));
    }
    List<String> groups = Syntax.texts(pivot.path("groups"));
    groups.forEach(group -> others.add(Sql.identifier(group)));
    pivot.path("aggregates").forEach(aggregate -> others.add(parser.printExpression(aggregate)));
    // Without GROUP BY, a pivot groups by every column that it does not otherwise use.
    ObjectNode stage =
        parser.check(
            "SELECT "
                + String.join(", ", open)
                + ", "
                + (groups.isEmpty()
                    ? "* FROM source"
                    : String.join(", ", others) + " FROM source GROUP BY ALL"));
    stage.set("from_table", pivot.path("source"));
    for (List<JsonNode> ctes : scopes) {
      ObjectNode around = parser.check("SELECT * FROM stage");
      Syntax.replaceWithSubquery((ObjectNode) around.path("from_table"), stage);
      around.putObject("cte_map").putArray("map").addAll(ctes);
      stage = around;
    }
    return stage;
  }

  /**
   * Reads the most that can follow: nothing if only the pivot reads tables, and else all of each.
   */
  ObjectNode rest() {
    List<JsonNode> ctes = scopes.stream().flatMap(List::stream).toList();
    Set<JsonNode> inside = Sets.newIdentityHashSet();
    Stream.concat(ctes.stream(), Stream.of(pivot))
        .forEach(node -> inside.addAll(Syntax.objects(node)));
    List<ObjectNode> tables =
        Syntax.objects(query).stream()
            .filter(node -> Syntax.type(node).equals("BASE_TABLE"))
            .toList();
    boolean readsMore =
        tables.stream()
            .filter(table -> !inside.contains(table))
            .map(table -> table.path("table_name").asText())
            .anyMatch(
                name ->
                    name.startsWith(StandIn.PREFIX)
                        || ctes.stream()
                            .anyMatch(cte -> cte.path("key").asText().equalsIgnoreCase(name)));
    return parser.check(
        Stream.concat(
                Stream.of("SELECT 0"),
                tables.stream()
                    .map(table -> table.path("table_name").asText())
                    .filter(name -> readsMore && name.startsWith(StandIn.PREFIX))
                    .map(name -> "SELECT hash(%1$s) FROM %1$s".formatted(Sql.identifier(name))))
            .collect(joining(" UNION ALL ")));
  }

  private static boolean holdsPivot(JsonNode node) {
    return Syntax.objects(node).stream().anyMatch(PivotStages::isMarked);
  }

  private static boolean isMarked(JsonNode node) {
    return Syntax.type(node).equals("PIVOT")
        && Syntax.list(node.path("pivots")).stream().anyMatch(PivotStages::isMark);
  }

  private static boolean isMark(JsonNode on) {
    return on.path("pivot_enum").asText().equals(OpenPivot.MARK);
  }
}
