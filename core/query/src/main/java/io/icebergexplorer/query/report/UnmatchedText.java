package io.icebergexplorer.query.report;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;

/**
 * A text column that a query with an empty answer compares with a constant, which may be
 * misspelled.
 */
public record UnmatchedText(Source source, SchemaColumn column, String text) {
  private static final int MOST_COMPARISONS = 3;
  private static final int MOST_ROWS_SEARCHED = 1_000_000;
  private static final int LONGEST = 80;

  /** None unless the result has no rows, or one of only zeros and nulls. */
  public static List<UnmatchedText> in(QueryPlan plan, ResultTable result) {
    boolean empty =
        !result.columns().isEmpty()
            && (result.rows().isEmpty()
                || (result.rows().size() == 1
                    && result.rows().get(0).stream()
                        .allMatch(cell -> cell.isNull() || cell.asText().matches("0(\\.0*)?"))));
    List<SqlToken> tokens =
        empty ? SqlToken.split(plan.spec().sql(), SqlToken.Dialect.DUCKDB) : List.of();
    return IntStream.range(0, tokens.size())
        .boxed()
        .flatMap(
            i ->
                comparedName(tokens, i)
                    .flatMap(name -> of(plan, name, tokens.get(i).text()))
                    .stream())
        .limit(MOST_COMPARISONS)
        .toList();
  }

  /** The values most like the text, among the rows that the query has fetched anyway. */
  public List<String> nearest(Session session) {
    return session.texts(
        "SELECT v FROM (SELECT v, %s AS likeness FROM (SELECT DISTINCT v FROM (SELECT %s AS v FROM %s LIMIT %s) WHERE length(v) <= %s)) WHERE likeness >= %s ORDER BY v = %s DESC, likeness DESC, v LIMIT 3"
            .formatted(
                new Spelling(words()).likeness("v"),
                source.sqlName(column.field()),
                Sql.identifier(source.standIn()),
                MOST_ROWS_SEARCHED,
                LONGEST,
                Spelling.LEAST_LIKENESS,
                Sql.string(text)));
  }

  /** None if the column has the text just as it was written. */
  public Optional<Warning> warning(List<String> nearest) {
    record Arguments(String table, List<String> columns, String matching) {}
    String message =
        (nearest.isEmpty()
                ? "If you expected rows, the text may be spelled differently. ILIKE ignores case, and column_stats finds the spelling: "
                : column.name()
                    + " has "
                    + nearest.stream().map(Sql::string).collect(joining(", "))
                    + ". column_stats searches all of it: ")
            + Json.write(new Arguments(source.name(), List.of(column.name()), words()));
    return nearest.contains(text)
        ? Optional.empty()
        : Optional.of(new Warning(Warning.Code.NO_TEXT_MATCH, message));
  }

  private String words() {
    return text.replace('%', ' ').strip();
  }

  /**
   * The name before a string, as in {@code name = 'x'}, {@code lower(name) LIKE 'x'} and {@code
   * name IN ('x')}.
   */
  private static Optional<String> comparedName(List<SqlToken> tokens, int string) {
    String literal = tokens.get(string).text();
    if (literal.length() > LONGEST || !literal.matches("(?s)'.*[\\p{L}\\p{N}].*'")) {
      return Optional.empty();
    }
    int name = string - 1;
    while (name >= 0 && tokens.get(name).is("=", "LIKE", "ILIKE", "IN", "(", ")")) {
      name--;
    }
    return name < 0 || name == string - 1
        ? Optional.empty()
        : Sql.parsePath(tokens.get(name).text()).map(path -> path.get(0));
  }

  private static Optional<UnmatchedText> of(QueryPlan plan, String name, String literal) {
    String text = literal.substring(1, literal.length() - 1).replace("''", "'");
    return plan.scans().stream()
        .filter(scan -> scan.source().metadataTable().isEmpty())
        .flatMap(
            scan ->
                SchemaColumn.all(scan.source().version().schema()).stream()
                    .filter(
                        column ->
                            column.field().name().equalsIgnoreCase(name)
                                && column.field().type().typeId() == Type.TypeID.STRING
                                && scan.columns().stream()
                                    .anyMatch(read -> read.name().equals(column.path().get(0))))
                    .map(column -> new UnmatchedText(scan.source(), column, text)))
        .findFirst();
  }
}
