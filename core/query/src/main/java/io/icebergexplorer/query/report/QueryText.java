package io.icebergexplorer.query.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.text.SqlToken;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Edits a query as it was typed, so that an alternative differs from it only where it must. */
final class QueryText {
  private static final String[] AFTER_WHERE = {
    "GROUP",
    "HAVING",
    "WINDOW",
    "QUALIFY",
    "ORDER",
    "LIMIT",
    "OFFSET",
    "FETCH",
    "UNION",
    "EXCEPT",
    "INTERSECT"
  };

  private static final Pattern SAMPLE_OF_ROWS =
      Pattern.compile(
          "(?ix) \\s* (?: (?:reservoir\\s*)? \\( [\\s\\w]* \\) | \\d+ (?:\\s*rows)? (?:\\s*\\( [\\s\\w,]* \\))? ) (?:\\s*repeatable\\s*\\( [\\s\\d]* \\))?");

  private final String sql;
  private final List<SqlToken> tokens;

  QueryText(String sql) {
    this.tokens =
        SqlToken.split(sql, SqlToken.Dialect.DUCKDB).stream()
            .filter(token -> token.kind() != SqlToken.Kind.COMMENT && !token.is(";"))
            .toList();
    this.sql = sql.substring(0, tokens.get(tokens.size() - 1).end());
  }

  String followedBy(String clause) {
    return sql.strip() + " " + clause;
  }

  /** With words after a node of its syntax tree. */
  String after(JsonNode node, String words) {
    return replace(end(node), end(node), " " + words);
  }

  /** With another clause in place of its one sample of rows. */
  Optional<String> withSample(String clause) {
    return tokens.stream()
        .filter(token -> token.is("SAMPLE", "TABLESAMPLE"))
        .map(token -> SAMPLE_OF_ROWS.matcher(sql).region(token.end(), sql.length()))
        .filter(Matcher::lookingAt)
        .findFirst()
        .map(old -> replace(old.start(), old.end(), " " + clause));
  }

  /** With a condition in the WHERE of the SELECT that has {@code table} in its FROM. */
  String filtered(JsonNode select, JsonNode table, String condition) {
    int next = (int) tokens.stream().filter(token -> token.start() < end(table)).count();
    int where = endOfClause(next);
    if (!select.hasNonNull("where_clause")) {
      return replace(
          tokens.get(where - 1).end(), tokens.get(where - 1).end(), " WHERE " + condition);
    }
    while (!tokens.get(where).is("WHERE")) {
      where = endOfClause(where + 1);
    }
    int from = tokens.get(where + 1).start();
    int to = tokens.get(endOfClause(where + 1) - 1).end();
    boolean needsBrackets = Syntax.type(select.path("where_clause")).equals("CONJUNCTION_OR");
    return replace(
        from,
        to,
        (needsBrackets ? "(" + sql.substring(from, to) + ")" : sql.substring(from, to))
            + " AND "
            + condition);
  }

  /** With a filtered subquery in place of a table. */
  String narrowed(JsonNode table, String alias, String condition) {
    return replace(
        start(table),
        end(table),
        "(SELECT * FROM %s WHERE %s) AS %s"
            .formatted(sql.substring(start(table), end(table)), condition, alias));
  }

  /** The index of the first token from here on that starts another clause, or ends the SELECT. */
  private int endOfClause(int from) {
    int depth = 0;
    for (int i = from; i < tokens.size(); i++) {
      SqlToken token = tokens.get(i);
      depth += token.depthChange();
      boolean startsSample =
          token.is("USING") && i + 1 < tokens.size() && tokens.get(i + 1).is("SAMPLE");
      if (depth < 0
          || (depth == 0
              && !tokens.get(i - 1).is(".")
              && (token.is(AFTER_WHERE) || token.is("WHERE", "SELECT") || startsSample))) {
        return i;
      }
    }
    return tokens.size();
  }

  private int start(JsonNode node) {
    return characters(node.path("query_location").asInt());
  }

  private int end(JsonNode node) {
    return characters(
        node.path("query_location").asInt() + node.path("query_location_length").asInt());
  }

  /** DuckDB counts bytes. */
  private int characters(int bytes) {
    byte[] encoded = sql.getBytes(UTF_8);
    return new String(encoded, 0, Math.min(bytes, encoded.length), UTF_8).length();
  }

  private String replace(int from, int to, String text) {
    return (sql.substring(0, from) + text + sql.substring(to)).strip();
  }
}
