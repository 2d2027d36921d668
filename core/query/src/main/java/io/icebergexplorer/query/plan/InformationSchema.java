package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.History;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.NamespaceName;
import io.icebergexplorer.catalog.SummaryTotals;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableOutline;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.check.TableReferences;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import io.icebergexplorer.text.Words;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The views {@code schemata}, {@code tables} and {@code columns}, made from the catalog for one
 * query.
 */
record InformationSchema(Session session, Lakehouse lakehouse, Cancellation cancellation) {
  private static final List<String> NAMES = List.of("table_catalog", "table_schema", "table_name");
  private static final List<String> OF_TABLE =
      List.of(
          "table_type",
          "table_comment",
          "row_count BIGINT",
          "row_count_exact BOOLEAN",
          "bytes BIGINT",
          "load_error");
  private static final List<String> OF_COLUMN =
      List.of(
          "column_name", "ordinal_position INTEGER", "is_nullable", "data_type", "column_comment");

  /**
   * Failures that will be the same tomorrow. Any other fails the query, which would else lack rows
   * by chance.
   */
  private static final Set<ErrorCode> LASTING =
      EnumSet.of(ErrorCode.FORBIDDEN, ErrorCode.NOT_FOUND, ErrorCode.UNSUPPORTED);

  static boolean isNamedBy(List<String> path) {
    return (path.size() == 2 || path.size() == 3)
        && path.get(path.size() - 2).equalsIgnoreCase("information_schema");
  }

  /**
   * Puts its rows in the place of each reference to one of the views. A real table of that name
   * wins.
   */
  void answerIn(ObjectNode query) {
    for (ObjectNode reference : TableReferences.in(query)) {
      List<String> path = Syntax.path(reference);
      if (isNamedBy(path) && !isRealTable(path)) {
        if (reference.hasNonNull("at_clause")) {
          throw ErrorCode.INVALID_SQL.error(
              "information_schema shows only the present. For an earlier schema, call load_table with at.");
        }
        ColumnNames.aliasTables(query, List.of(reference));
        Syntax.replaceWithSubquery(reference, view(reference, query));
      }
    }
  }

  private boolean isRealTable(List<String> path) {
    session.release();
    try {
      return lakehouse.find(path).isPresent();
    } catch (ExplorerException e) {
      // Some catalogs forbid what does not exist.
      if (e.code() != ErrorCode.FORBIDDEN) {
        throw e;
      }
      return false;
    }
  }

  private ObjectNode view(ObjectNode reference, ObjectNode query) {
    List<String> path = Syntax.path(reference);
    String view = path.get(path.size() - 1).toLowerCase(Locale.ROOT);
    if (!Set.of("schemata", "tables", "columns").contains(view)) {
      throw ErrorCode.INVALID_SQL.error(
          "information_schema has schemata, tables and columns. Name one of them.");
    }
    SqlParser parser = new SqlParser(session);
    List<NamespaceName> namespaces =
        CatalogListing.namespaces(
            path.size() == 3 ? List.of(lakehouse.root(path.get(0))) : lakehouse.roots(), lakehouse);
    if (view.equals("schemata")) {
      return InlineRows.select(
          List.of("catalog_name", "schema_name"),
          namespaces.stream().map(CatalogListing::row).toList(),
          parser);
    }
    List<JsonNode> conditions = conditions(reference, query);
    List<TableName> tables =
        passing(
            lakehouse.eachReadable(
                passing(namespaces, CatalogListing::row, NAMES.subList(0, 2), conditions),
                lakehouse::tables),
            CatalogListing::row,
            NAMES,
            conditions);
    if (view.equals("tables") && !mayUseMoreThanNames(query)) {
      return InlineRows.select(NAMES, tables.stream().map(CatalogListing::row).toList(), parser);
    }
    if (tables.size() > TableOutline.MOST_PER_CALL) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "This would load %s, and the most is %s. Filter information_schema.%s on table_schema or table_name, in a SELECT of its own."
              .formatted(
                  Words.count(tables.size(), "table"),
                  Words.number(TableOutline.MOST_PER_CALL),
                  view));
    }
    boolean columns = view.equals("columns");
    return InlineRows.select(
        concat(NAMES, columns ? OF_COLUMN : OF_TABLE),
        Parallel.map(cancellation, tables, table -> rows(table, columns)).stream()
            .flatMap(List::stream)
            .toList(),
        parser);
  }

  private List<List<Object>> rows(TableName name, boolean columns) {
    List<List<?>> details;
    try {
      TableOutline table = TableOutline.of(lakehouse.glance(name, History.CURRENT));
      details = columns ? columnRows(table) : List.of(tableRow(table));
    } catch (ExplorerException e) {
      cancellation.check();
      if (!LASTING.contains(e.code())) {
        throw e.code()
            .error(e.getMessage() + " To leave " + name + " out, filter on table_name.", e);
      }
      details =
          columns
              ? List.of()
              : List.of(
                  concat(
                      Collections.nCopies(OF_TABLE.size() - 1, Optional.empty()),
                      List.of(e.text())));
    }
    return details.stream()
        .map(row -> InformationSchema.<Object>concat(CatalogListing.row(name), row))
        .toList();
  }

  private static List<?> tableRow(TableOutline table) {
    Optional<SummaryTotals> totals = table.totals();
    return List.of(
        totals.isPresent() ? "BASE TABLE" : "VIEW",
        table.comment(),
        totals.flatMap(SummaryTotals::rows),
        totals.map(SummaryTotals::rowsExact),
        totals.flatMap(SummaryTotals::bytes),
        Optional.empty());
  }

  private static List<List<?>> columnRows(TableOutline table) {
    List<String> names = DuckTypes.names(table.schema().asStruct());
    return IntStream.range(0, names.size())
        .<List<?>>mapToObj(
            i -> {
              NestedField column = table.schema().columns().get(i);
              return List.of(
                  names.get(i),
                  i + 1,
                  column.isOptional() ? "YES" : "NO",
                  DuckTypes.of(column.type()),
                  Optional.ofNullable(column.doc()));
            })
        .toList();
  }

  /** Names cost one request for each namespace, and the rest one for each table. */
  private static boolean mayUseMoreThanNames(JsonNode query) {
    String text = query.toString().toLowerCase(Locale.ROOT);
    return Stream.concat(
            OF_TABLE.stream().map(column -> column.replaceFirst(" .*", "")),
            Stream.of("star", "positional_reference", "natural"))
        .anyMatch(word -> text.contains('"' + word + '"'));
  }

  /** The parts of the WHERE clause, if the view alone stands after FROM. */
  private static List<JsonNode> conditions(JsonNode reference, JsonNode query) {
    return Syntax.objects(query).stream()
        .filter(
            select ->
                select.path("from_table").equals(reference)
                    && reference.path("column_name_alias").isEmpty()
                    && select.hasNonNull("where_clause"))
        .map(select -> select.path("where_clause"))
        .flatMap(
            where ->
                Syntax.type(where).equals("CONJUNCTION_AND")
                    ? Syntax.list(where.path("children")).stream()
                    : Stream.of(where))
        .map(condition -> withoutAlias(condition, reference.path("alias").asText()))
        .toList();
  }

  /**
   * Keeps the items that pass those conditions which use only these columns, so that the others are
   * never asked for.
   */
  private <T> List<T> passing(
      List<T> items,
      Function<T, List<String>> row,
      List<String> columns,
      List<JsonNode> conditions) {
    SqlParser parser = new SqlParser(session);
    String where =
        conditions.stream()
            .filter(
                condition ->
                    Syntax.objects(condition).stream()
                        .allMatch(node -> dependsOnlyOn(columns, node)))
            .map(parser::printExpression)
            .filter(sql -> !ShadowedFunctions.mayReadClock(sql))
            .collect(joining(") AND ("));
    List<T> kept = items;
    if (!where.isEmpty()) {
      String rows =
          parser.print(
              InlineRows.select(
                  concat(columns, List.of("position")),
                  IntStream.range(0, items.size())
                      .mapToObj(
                          i ->
                              InformationSchema.<Object>concat(row.apply(items.get(i)), List.of(i)))
                      .toList(),
                  parser));
      kept =
          session.texts("SELECT \"position\" FROM (" + rows + ") WHERE (" + where + ")").stream()
              .map(Integer::valueOf)
              .sorted()
              .map(items::get)
              .toList();
    }
    session.release();
    return kept;
  }

  private static boolean dependsOnlyOn(List<String> columns, JsonNode node) {
    return switch (Syntax.kind(node)) {
      case "COLUMN_REF" ->
          columns.contains(
              String.join(".", Syntax.texts(node.path("column_names"))).toLowerCase(Locale.ROOT));
      case "FUNCTION" ->
          SqlFunctions.is(SqlFunctions.Kind.SCALAR, Syntax.functionName(node))
              && Syntax.path(node).size() == 1;
      case "SUBQUERY", "STAR", "POSITIONAL_REFERENCE", "WINDOW" -> false;
      default -> true;
    };
  }

  /** A copy in which {@code alias.column} is just {@code column}. */
  private static JsonNode withoutAlias(JsonNode condition, String alias) {
    JsonNode copy = condition.deepCopy();
    for (ObjectNode node : Syntax.objects(copy)) {
      List<String> names = Syntax.texts(node.path("column_names"));
      if (names.size() == 2 && names.get(0).equalsIgnoreCase(alias)) {
        node.putArray("column_names").add(names.get(1));
      }
    }
    return copy;
  }

  private static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    return Stream.<T>concat(first.stream(), second.stream()).toList();
  }
}
