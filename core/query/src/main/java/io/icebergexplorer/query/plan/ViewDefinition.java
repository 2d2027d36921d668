package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.catalog.HiddenColumns;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.LoadedView;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewVersion;

/** Reads a view's SQL, if DuckDB would give it the meaning that its own engine does. */
final class ViewDefinition {
  private static final Set<String> KNOWN_DIALECTS = Set.of("spark", "trino", "presto", "athena");
  private static final Set<String> PORTABLE_FUNCTIONS =
      Set.of(
          "+",
          "-",
          "*",
          "||",
          "~~",
          "!~~",
          "abs",
          "avg",
          "count",
          "count_star",
          "day",
          "length",
          "lower",
          "max",
          "min",
          "month",
          "nullif",
          "sum",
          "upper",
          "year",
          "row_number",
          "rank",
          "dense_rank");
  private static final Set<String> PORTABLE_EXPRESSIONS =
      Set.of(
          "BETWEEN",
          "CASE",
          "COLUMN_REF",
          "COMPARISON",
          "CONJUNCTION",
          "CONSTANT",
          "STAR",
          "SUBQUERY",
          "TYPE");
  private static final Set<String> PORTABLE_OPERATORS =
      Set.of(
          "OPERATOR_NOT",
          "OPERATOR_IS_NULL",
          "OPERATOR_IS_NOT_NULL",
          "OPERATOR_COALESCE",
          "COMPARE_IN",
          "COMPARE_NOT_IN");

  private ViewDefinition() {}

  static ObjectNode parse(LoadedView view, SqlParser parser) {
    List<SQLViewRepresentation> definitions =
        view.definitions().stream()
            .sorted(
                Comparator.comparing(
                    definition -> !definition.dialect().equalsIgnoreCase("duckdb")))
            .toList();
    List<String> reasons = new ArrayList<>();
    for (SQLViewRepresentation definition : definitions) {
      try {
        return parse(definition.sql(), definition.dialect().toLowerCase(Locale.ROOT), parser);
      } catch (ExplorerException e) {
        if (!EnumSet.of(ErrorCode.UNSUPPORTED, ErrorCode.INVALID_SQL, ErrorCode.NOT_READ_ONLY)
            .contains(e.code())) {
          throw e;
        }
        reasons.add(
            e.getMessage()
                + " Its "
                + definition.dialect()
                + " definition:\n"
                + Words.shorten(definition.sql(), 3000));
      }
    }
    throw ErrorCode.UNSUPPORTED.error(
        "View "
            + view.name()
            + " cannot run here with the same meaning, so query its tables in DuckDB's SQL instead. "
            + reasons.stream().findFirst().orElse("It has no SQL definition."));
  }

  /** The name of a view's table as a query would write it. */
  static List<String> qualify(LoadedView view, List<String> path, Lakehouse lakehouse) {
    ViewVersion version = view.metadata().currentVersion();
    List<String> name = new ArrayList<>(List.of(view.name().catalog()));
    if (path.size() == 1) {
      name.addAll(
          version.defaultNamespace().isEmpty()
              ? view.name().namespace()
              : List.of(version.defaultNamespace().levels()));
    }
    // The writer's name for its own catalog need not be our alias for it.
    boolean ownCatalog = path.size() > 2 && path.get(0).equalsIgnoreCase(version.defaultCatalog());
    if (!ownCatalog
        && path.size() > 2
        && lakehouse.roots().stream()
            .anyMatch(root -> root.catalog().equalsIgnoreCase(path.get(0)))) {
      return path;
    }
    name.addAll(path.subList(ownCatalog ? 1 : 0, path.size()));
    return name;
  }

  /**
   * Without a column, a star or a list of aliases would shift, and a name might find another
   * column.
   */
  static void checkNeedsNoHiddenColumn(
      LoadedView view, ObjectNode definition, List<Source> sources) {
    List<HiddenColumns> hidden =
        sources.stream()
            .map(source -> source.table().hidden())
            .filter(columns -> !columns.isEmpty())
            .toList();
    for (ObjectNode node : hidden.isEmpty() ? List.<ObjectNode>of() : Syntax.objects(definition)) {
      String names = node.path("column_names") + " " + node.path("using_columns");
      if (Set.of("STAR", "POSITIONAL_REFERENCE").contains(Syntax.kind(node))
          || node.path("ref_type").asText().equals("NATURAL")
          || (Syntax.type(node).equals("BASE_TABLE") && !node.path("column_name_alias").isEmpty())
          || hidden.stream().anyMatch(columns -> columns.isNamedIn(names))) {
        throw view.readsHiddenColumn();
      }
    }
  }

  /** A view's columns are matched to its query's by position, and have the types it declares. */
  static ObjectNode withDeclaredColumns(LoadedView view, ObjectNode definition, SqlParser parser) {
    StructType columns = view.metadata().schema().asStruct();
    List<String> names = DuckTypes.names(columns);
    ObjectNode select =
        parser.check(
            IntStream.range(0, names.size())
                .mapToObj(
                    i ->
                        "CAST(#"
                            + (i + 1)
                            + " AS "
                            + DuckTypes.of(columns.fields().get(i).type())
                            + ") AS "
                            + Sql.identifier(names.get(i)))
                .collect(joining(", ", "SELECT ", " FROM definition")));
    Syntax.replaceWithSubquery((ObjectNode) select.path("from_table"), definition);
    return select;
  }

  private static ObjectNode parse(String sql, String dialect, SqlParser parser) {
    if (dialect.equals("duckdb")) {
      return parser.check(sql);
    }
    if (!KNOWN_DIALECTS.contains(dialect)) {
      throw differs("The dialect");
    }
    boolean spark = dialect.equals("spark");
    if (spark
        && SqlToken.split(sql, SqlToken.Dialect.OTHERS).stream()
            .anyMatch(ViewDefinition::differsInSpark)) {
      throw differs("A quoted or numeric literal");
    }
    ObjectNode query =
        parser.check(
            spark
                ? SqlToken.rewrite(sql, SqlToken.Dialect.OTHERS, SqlToken::withStandardQuotes)
                : sql);
    List<ObjectNode> nodes = Syntax.objects(query);
    // With a star, columns added since the view was made would move into its places.
    if (Syntax.list(Syntax.firstSelect(query).path("select_list")).stream()
        .limit(Math.max(0, Syntax.firstSelect(query).path("select_list").size() - 1))
        .anyMatch(item -> Syntax.kind(item).equals("STAR"))) {
      throw differs("A * before other columns");
    }
    boolean orderMatters =
        nodes.stream()
            .anyMatch(
                node ->
                    Syntax.kind(node).equals("WINDOW")
                        || Syntax.type(node).equals("LIMIT_MODIFIER"));
    for (ObjectNode node : nodes) {
      if (spark
          && orderMatters
          && node.path("null_order").asText().equals("ORDER_DEFAULT")
          && !Syntax.type(node).equals("DESCENDING")) {
        throw differs("The place of nulls in ORDER BY");
      }
      checkPortable(node);
    }
    return query;
  }

  /** Double quotes make a string, a backslash escapes, and 1L or 'a''b' are other literals. */
  private static boolean differsInSpark(SqlToken token) {
    String text = token.text();
    return text.contains("\\")
        || switch (token.kind()) {
          case QUOTED_NAME -> text.startsWith("\"");
          case STRING -> text.indexOf('\'', 1) < text.length() - 1;
          case WORD -> text.matches("\\d++[A-Za-z].*");
          // Spark reads a comment that opens another as nested.
          case COMMENT -> text.lastIndexOf("/*") > 0;
          case SYMBOL -> false;
        };
  }

  private static void checkPortable(JsonNode node) {
    String kind = Syntax.kind(node);
    switch (kind) {
      case "" -> {
        if (Set.of("TABLE_FUNCTION", "PIVOT").contains(Syntax.type(node))
            || node.hasNonNull("sample")) {
          throw differs("A table function, pivot or sample");
        }
      }
      case "FUNCTION", "WINDOW" -> {
        if (!PORTABLE_FUNCTIONS.contains(Syntax.functionName(node))) {
          throw differs("The function or operator " + Syntax.functionName(node));
        }
      }
      case "OPERATOR" -> {
        if (!PORTABLE_OPERATORS.contains(Syntax.type(node))) {
          throw differs("A subscript or nested value");
        }
      }
      case "CAST" -> {
        if (!Syntax.kind(node.path("child")).equals("CONSTANT")
            || !node.path("type_expr").path("type_name").asText().matches("(?i)date|boolean")) {
          throw differs("CAST");
        }
      }
      default -> {
        if (!PORTABLE_EXPRESSIONS.contains(kind)) {
          throw differs(kind);
        }
      }
    }
  }

  private static ExplorerException differs(String what) {
    return ErrorCode.UNSUPPORTED.error(what + " may mean something else in DuckDB.");
  }
}
