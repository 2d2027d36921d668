package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.NamespaceName;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableOutline;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.check.TableReferences;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Session;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Answers SHOW, and DESCRIBE of a table, from the catalog. DuckDB itself describes a query, and
 * runs SUMMARIZE.
 */
record ShowStatements(
    Session session, Lakehouse lakehouse, Function<List<String>, Relation> loader) {
  private static final List<String> DESCRIPTION =
      List.of("column_name", "column_type", "null", "key", "default", "extra");

  /** Puts its rows in the place of each such statement. */
  void answerIn(ObjectNode query) {
    for (ObjectNode show : Syntax.objects(query)) {
      if (Syntax.type(show).equals("SHOW_REF")
          && (!show.hasNonNull("query") || describesTable(show, query))) {
        session.release();
        Syntax.replaceWithSubquery(
            show,
            show.hasNonNull("query")
                ? describe(Syntax.path(show.at("/query/from_table")))
                : show(show));
      }
    }
  }

  private static boolean describesTable(JsonNode show, JsonNode query) {
    JsonNode select = show.path("query");
    JsonNode table = select.path("from_table");
    JsonNode star = select.at("/select_list/0");
    return show.path("show_type").asText().equals("DESCRIBE")
        // DuckDB writes this SELECT itself, so its star stands nowhere in the text.
        && select.path("select_list").size() == 1
        && Syntax.kind(star).equals("STAR")
        && star.path("query_location_length").asInt() == 0
        && !table.path("table_name").asText().contains("$")
        && !InformationSchema.isNamedBy(Syntax.path(table))
        && TableReferences.in(query).stream().anyMatch(table::equals);
  }

  private ObjectNode show(JsonNode show) {
    List<String> path = Syntax.path(show).stream().filter(part -> !part.isEmpty()).toList();
    if (show.path("show_type").asText().equals("SHOW_FROM")) {
      NamespaceName namespace = lakehouse.namespace(path);
      return tables(
          namespace.levels().isEmpty()
              ? lakehouse.eachReadable(
                  CatalogListing.namespaces(List.of(namespace), lakehouse), lakehouse::tables)
              : lakehouse.tables(namespace));
    }
    return switch (String.join(".", path).replace("\"", "").toLowerCase(Locale.ROOT)) {
      case "tables", "__show_tables_expanded" ->
          tables(
              lakehouse.eachReadable(
                  CatalogListing.namespaces(lakehouse.roots(), lakehouse), lakehouse::tables));
      case "schemas", "namespaces" ->
          rows(
              List.of("catalog", "namespace"),
              CatalogListing.namespaces(lakehouse.roots(), lakehouse).stream()
                  .map(CatalogListing::row)
                  .toList());
      case "databases", "catalogs" ->
          rows(
              List.of("catalog"),
              lakehouse.roots().stream().map(root -> List.of(root.catalog())).toList());
      default -> {
        if (path.size() < 2) {
          throw ErrorCode.INVALID_SQL.error(
              "SHOW takes TABLES, TABLES FROM a namespace, NAMESPACES, CATALOGS or a table's name.");
        }
        yield describe(path);
      }
    };
  }

  private ObjectNode tables(List<TableName> tables) {
    return rows(
        List.of("catalog", "namespace", "name"), tables.stream().map(CatalogListing::row).toList());
  }

  /** In DuckDB's columns. {@code extra}, which it leaves empty, holds the comment. */
  private ObjectNode describe(List<String> table) {
    Schema schema = TableOutline.of(loader.apply(table)).schema();
    List<String> names = DuckTypes.names(schema.asStruct());
    return rows(
        DESCRIPTION,
        IntStream.range(0, names.size())
            .mapToObj(
                i -> {
                  NestedField column = schema.columns().get(i);
                  return List.of(
                      names.get(i),
                      DuckTypes.of(column.type()),
                      column.isOptional() ? "YES" : "NO",
                      Optional.of("PRI")
                          .filter(any -> schema.identifierFieldIds().contains(column.fieldId())),
                      Optional.empty(),
                      Optional.ofNullable(column.doc()));
                })
            .toList());
  }

  private ObjectNode rows(List<String> columns, List<? extends List<?>> rows) {
    return InlineRows.select(columns, rows, new SqlParser(session));
  }
}
