package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.scan.filter.RowColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Gives a table reference the {@link RowColumn}s that the query names, and keeps them out of {@code
 * *}. DuckDB's views have no hidden columns, so each star gets an EXCLUDE.
 */
final class RowColumnNames {
  private RowColumnNames() {}

  /** The sources with their schemas extended. The query names their stand-ins. */
  static List<Source> offer(ObjectNode query, List<Source> sources) {
    List<ObjectNode> nodes = Syntax.objects(query);
    List<RowColumn> named =
        Stream.of(RowColumn.values())
            .filter(column -> nodes.stream().anyMatch(node -> names(node, column)))
            .toList();
    if (named.isEmpty()) {
      return sources;
    }
    Map<String, Source> byStandIn = new LinkedHashMap<>();
    sources.forEach(source -> byStandIn.put(source.standIn(), source));
    for (ObjectNode select : nodes) {
      List<JsonNode> from = joined(select.path("from_table"));
      for (JsonNode reference : from) {
        Source source = byStandIn.get(reference.path("table_name").asText());
        if (source == null || source.metadataTable().isPresent()) {
          continue;
        }
        String alias = reference.path("alias").asText();
        for (RowColumn column : named) {
          if (source.column(column.field().name()).isEmpty()
              && isMeant(column, alias, select, nodes, sources)) {
            checkOffered(column, source, from, select);
            hide(column, alias, select);
            source = source.with(column.field());
          }
        }
        byStandIn.put(source.standIn(), source);
      }
    }
    return List.copyOf(byStandIn.values());
  }

  /** A bare name that the query or one of its tables defines keeps that meaning. */
  private static boolean isMeant(
      RowColumn column,
      String alias,
      JsonNode select,
      List<ObjectNode> nodes,
      List<Source> sources) {
    String name = column.field().name();
    boolean defined =
        sources.stream().anyMatch(source -> source.column(name).isPresent())
            || nodes.stream()
                .anyMatch(
                    node ->
                        (node.path("alias").asText().equalsIgnoreCase(name) && !names(node, column))
                            || Stream.of("column_name_alias", "aliases")
                                .flatMap(list -> Syntax.texts(node.path(list)).stream())
                                .anyMatch(name::equalsIgnoreCase));
    boolean qualified =
        Syntax.objects(select).stream()
            .filter(node -> names(node, column))
            .map(node -> Syntax.texts(node.path("column_names")))
            .anyMatch(names -> names.size() == 2 && names.get(0).equalsIgnoreCase(alias));
    return qualified
        || (!defined
            && ownNodes(select).stream()
                .anyMatch(node -> names(node, column) && node.path("column_names").size() == 1));
  }

  private static void checkOffered(
      RowColumn column, Source source, List<JsonNode> from, JsonNode select) {
    String name = column.field().name();
    int version = source.table().metadata().formatVersion();
    if (column == RowColumn.FILE) {
      source.table().hidden().checkPaths();
    }
    if (column.isLineage() && version < RowColumn.LINEAGE_VERSION) {
      throw ErrorCode.INVALID_SQL.error(
          "Table %s has format version %s, and %s comes with version %s. Use a key column, or _file and _pos."
              .formatted(source.name(), version, name, RowColumn.LINEAGE_VERSION));
    }
    if (from.stream().anyMatch(join -> join.path("ref_type").asText().equals("NATURAL"))
        || ownNodes(select).stream()
            .anyMatch(
                node ->
                    Syntax.kind(node).equals("STAR")
                        && node.hasNonNull("expr")
                        && !Syntax.kind(node.path("expr")).equals("STAR"))) {
      throw ErrorCode.INVALID_SQL.error(
          "A NATURAL JOIN or a COLUMNS pattern would take in "
              + name
              + " too. Name the columns, or select "
              + name
              + " in a subquery.");
    }
  }

  private static void hide(RowColumn column, String alias, JsonNode select) {
    String name = column.field().name();
    for (ObjectNode star : ownNodes(select)) {
      String relation = star.path("relation_name").asText();
      if (Syntax.kind(star).equals("STAR")
          && !star.hasNonNull("expr")
          && (relation.isEmpty() || relation.equalsIgnoreCase(alias))
          && Syntax.texts(star.path("exclude_list")).stream().noneMatch(name::equalsIgnoreCase)) {
        star.withArrayProperty("qualified_exclude_list")
            .addObject()
            .put("catalog", "")
            .put("schema", "")
            .put("table", alias)
            .put("column", name);
      }
    }
  }

  private static boolean names(JsonNode node, RowColumn column) {
    JsonNode names = node.path("column_names");
    return Syntax.kind(node).equals("COLUMN_REF")
        && names.path(names.size() - 1).asText().equalsIgnoreCase(column.field().name());
  }

  /** A FROM clause's joins, and the references that they join. */
  private static List<JsonNode> joined(JsonNode from) {
    return Syntax.type(from).equals("JOIN")
        ? Stream.of(List.of(from), joined(from.path("left")), joined(from.path("right")))
            .flatMap(List::stream)
            .toList()
        : List.of(from);
  }

  /** The objects of a SELECT, without those of the queries inside it. */
  private static List<ObjectNode> ownNodes(JsonNode select) {
    List<ObjectNode> found = new ArrayList<>();
    select.forEach(child -> collect(child, found));
    return found;
  }

  private static void collect(JsonNode node, List<ObjectNode> found) {
    if (!Syntax.type(node).endsWith("_NODE")) {
      if (node instanceof ObjectNode object) {
        found.add(object);
      }
      node.forEach(child -> collect(child, found));
    }
  }
}
