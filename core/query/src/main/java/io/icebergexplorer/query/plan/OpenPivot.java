package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The first PIVOT of a query whose columns depend on the data, because it has no IN list. DuckDB
 * gives no syntax tree for such a query, so it is found in the text.
 *
 * @param own the expressions after this pivot's ON that have no list
 * @param later those of the query's other pivots, which may read this one
 */
public record OpenPivot(String sql, List<Span> own, List<Span> later) {
  /** Takes the place of a list. DuckDB parses it as the name of an enum. */
  static final String MARK = "iceberg pivot";

  private static final int MOST_COLUMNS = 1000;
  private static final int MOST_PIVOTS = 8;

  record Span(int start, int end) {}

  public static Optional<OpenPivot> in(String sql) {
    List<SqlToken> tokens =
        SqlToken.split(sql, SqlToken.Dialect.DUCKDB).stream()
            .filter(token -> token.kind() != SqlToken.Kind.COMMENT)
            .toList();
    List<List<Span>> pivots = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (startsStatement(tokens, i)) {
        Optional.of(openExpressions(outermost(tokens, i + 1)))
            .filter(spans -> !spans.isEmpty())
            .ifPresent(pivots::add);
      }
      if (pivots.size() > MOST_PIVOTS) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "The query has over " + MOST_PIVOTS + " PIVOTs without IN. List their values.");
      }
    }
    // A pivot's source, and the CTEs that it reads, stand before its ON.
    pivots.sort(Comparator.comparingInt(spans -> spans.get(0).start()));
    return pivots.stream()
        .findFirst()
        .map(
            first ->
                new OpenPivot(sql, first, pivots.stream().skip(1).flatMap(List::stream).toList()));
  }

  /** The query with a mark in the place of each missing list. */
  String marked() {
    Map<Span, String> lists = new HashMap<>();
    own.forEach(span -> lists.put(span, Sql.identifier(MARK)));
    later.forEach(span -> lists.put(span, Sql.identifier("later " + MARK)));
    return with(lists);
  }

  /**
   * Reads the values from the first stage, in DuckDB's own order, and gives the query with them
   * listed.
   */
  public String filled(Session session, QueryPlan firstStage) {
    Map<Span, String> lists = new HashMap<>();
    long columns = 1;
    for (int i = 0; i < own.size(); i++) {
      List<String> values =
          session.texts(
              "SELECT DISTINCT v FROM (SELECT #%s AS v FROM (%s)) WHERE v IS NOT NULL ORDER BY v LIMIT %s"
                  .formatted(i + 1, firstStage.executable(), MOST_COLUMNS + 1));
      columns *= Math.max(1, values.size());
      if (columns > MOST_COLUMNS) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "The PIVOT would make over "
                + Words.number(MOST_COLUMNS)
                + " columns. List the values that you want with IN, or use GROUP BY.");
      }
      lists.put(
          own.get(i),
          values.isEmpty()
              ? "(NULL)"
              : values.stream().map(Sql::string).collect(joining(", ", "(", ")")));
    }
    return with(lists);
  }

  private String with(Map<Span, String> lists) {
    StringBuilder text = new StringBuilder(sql);
    lists.keySet().stream()
        .sorted(Comparator.comparingInt(Span::start).reversed())
        .forEach(
            span ->
                text.insert(span.end(), ") IN " + lists.get(span) + " ")
                    .insert(span.start(), " ("));
    return text.toString();
  }

  /** The other form, {@code t PIVOT (sum(x) FOR k IN (...))}, always has its list. */
  private static boolean startsStatement(List<SqlToken> tokens, int i) {
    return tokens.get(i).is("PIVOT", "PIVOT_WIDER")
        && i + 1 < tokens.size()
        && (i == 0 || tokens.get(i - 1).is("(", ")", "UNION", "ALL", "NAME", "EXCEPT", "INTERSECT"))
        && !(tokens.get(i + 1).is("(")
            && outermost(tokens, i + 2).stream().anyMatch(token -> token.is("FOR")));
  }

  /** The tokens from an index to the end of its statement, without those inside brackets. */
  private static List<SqlToken> outermost(List<SqlToken> tokens, int from) {
    List<SqlToken> kept = new ArrayList<>();
    int depth = 0;
    for (SqlToken token : tokens.subList(from, tokens.size())) {
      int before = depth;
      depth += token.depthChange();
      if (depth < 0
          || (depth == 0
              && token.is(";", "UNION", "EXCEPT", "INTERSECT", "PIVOT", "PIVOT_WIDER"))) {
        break;
      } else if (before == 0 || depth == 0) {
        kept.add(token);
      }
    }
    return kept;
  }

  private static List<Span> openExpressions(List<SqlToken> statement) {
    // Any ON before the last belongs to a join.
    int on =
        IntStream.range(0, statement.size())
            .filter(i -> statement.get(i).is("ON"))
            .max()
            .orElse(statement.size());
    List<SqlToken> clause =
        statement.stream()
            .skip(on + 1L)
            .takeWhile(token -> !token.is("USING", "GROUP", "ORDER", "LIMIT", "OFFSET"))
            .toList();
    List<Span> open = new ArrayList<>();
    for (int start = 0, end = 0; start < clause.size(); start = ++end) {
      while (end < clause.size() && !clause.get(end).is(",")) {
        end++;
      }
      int list = end > 0 && clause.get(end - 1).is(")") ? end - 2 : end - 1;
      if (end > start && !(list > start && clause.get(list - 1).is("IN"))) {
        open.add(new Span(clause.get(start).start(), clause.get(end - 1).end()));
      }
    }
    return open;
  }
}
