package io.icebergexplorer.tools.semantic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.check.TableReferences;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A field's or a metric's SQL, and where it names columns.
 *
 * @param references in the order of the text
 */
record ParsedExpression(String sql, List<Reference> references) {
  private static final String SELECT = "SELECT ";

  /** A dotted name, between two offsets of the text. */
  record Reference(List<String> path, int start, int end) {}

  /** Most fields are just a column's name, which needs no parser. */
  static Optional<ParsedExpression> ofName(String sql) {
    List<SqlToken> tokens = SqlToken.split(sql, SqlToken.Dialect.DUCKDB);
    return tokens.size() == 1
            && sql.matches("(?is)\".+\"|(?!true$|false$|null$|current_)[a-z_]\\w*")
        ? Sql.parsePath(sql)
            .map(path -> new ParsedExpression(sql, List.of(new Reference(path, 0, sql.length()))))
        : Optional.empty();
  }

  static ParsedExpression of(String sql, SqlParser parser) {
    SqlParser.checkLimits(sql);
    JsonNode tree = parser.expression(sql);
    if (!TableReferences.in(tree).isEmpty()) {
      throw ErrorCode.INVALID_SQL.error(
          "It holds a subquery over a table. Declare a relationship instead.");
    }
    byte[] bytes = (SELECT + sql).getBytes(UTF_8);
    return new ParsedExpression(
        sql,
        Syntax.objects(tree).stream()
            .filter(node -> Syntax.kind(node).equals("COLUMN_REF"))
            .map(
                node -> {
                  int start = node.path("query_location").asInt();
                  return new Reference(
                      Syntax.texts(node.path("column_names")),
                      offset(bytes, start),
                      offset(bytes, start + node.path("query_location_length").asInt()));
                })
            .filter(reference -> !isKeyword(reference, sql))
            .distinct()
            .sorted(Comparator.comparingInt(Reference::start))
            .toList());
  }

  boolean isOneName() {
    return references.size() == 1
        && references.get(0).end() - references.get(0).start() == sql.length();
  }

  /** The text with each name replaced. */
  String rewrite(Function<List<String>, String> replacement) {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Reference reference : references) {
      text.append(sql, copied, reference.start()).append(replacement.apply(reference.path()));
      copied = reference.end();
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  /** DuckDB parses the clocks, and the unit of {@code DATEDIFF(day, ...)}, as columns. */
  private static boolean isKeyword(Reference reference, String sql) {
    return String.join(".", reference.path()).matches("(?i)current_(date|time|timestamp)")
        || sql.substring(0, reference.start())
            .matches("(?is).*\\b(date|timestamp)(add|diff)\\s*\\(\\s*");
  }

  /** DuckDB counts bytes. */
  private static int offset(byte[] statement, int bytes) {
    return new String(statement, 0, bytes, UTF_8).length() - SELECT.length();
  }
}
