package io.icebergexplorer.query.report;

import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;

/** Notices an empty answer that may be due to how a text value is spelled. */
public final class UnmatchedText {
  private UnmatchedText() {}

  public static Optional<Warning> in(QueryPlan plan, ResultTable result) {
    boolean empty =
        !result.columns().isEmpty()
            && (result.rows().isEmpty()
                || (result.rows().size() == 1
                    && result.rows().get(0).stream()
                        .allMatch(cell -> cell.isNull() || cell.asText().matches("0(\\.0*)?"))));
    if (!empty) {
      return Optional.empty();
    }
    List<SqlToken> tokens = SqlToken.split(plan.spec().sql(), SqlToken.Dialect.DUCKDB);
    List<String> calls =
        IntStream.range(0, tokens.size())
            .boxed()
            .flatMap(
                i ->
                    comparedName(tokens, i).stream()
                        .flatMap(name -> call(plan, name, tokens.get(i)).stream()))
            .distinct()
            .limit(3)
            .toList();
    return Optional.of(calls)
        .filter(some -> !some.isEmpty())
        .map(
            some ->
                new Warning(
                    Warning.Code.NO_TEXT_MATCH,
                    "If you expected rows, the text may be spelled differently. column_stats finds the spelling: "
                        + String.join(" or ", some)));
  }

  /**
   * The name before a string, as in {@code name = 'x'}, {@code lower(name) LIKE 'x'} and {@code
   * name IN ('x')}.
   */
  private static Optional<String> comparedName(List<SqlToken> tokens, int string) {
    if (!tokens.get(string).text().matches("(?s)'.*[\\p{L}\\d].*'")) {
      return Optional.empty();
    }
    int name = string - 1;
    while (name >= 0 && tokens.get(name).is("=", "LIKE", "ILIKE", "IN", "(", ")")) {
      name--;
    }
    return name < 0 || name == string - 1
        ? Optional.empty()
        : Sql.parsePath(tokens.get(name).withStandardQuotes()).map(path -> path.get(0));
  }

  private static Optional<String> call(QueryPlan plan, String name, SqlToken string) {
    record Arguments(String table, List<String> columns, String matching) {}
    String text =
        string
            .text()
            .substring(1, string.text().length() - 1)
            .replace("''", "'")
            .replace('%', ' ')
            .strip();
    return plan.scans().stream()
        .map(Scan::source)
        .filter(source -> source.metadataTable().isEmpty())
        .flatMap(
            source ->
                SchemaColumn.all(source.version().schema()).stream()
                    .filter(
                        column ->
                            column.field().name().equalsIgnoreCase(name)
                                && column.field().type().typeId() == Type.TypeID.STRING)
                    .map(
                        column ->
                            Json.write(
                                new Arguments(
                                    source.name(),
                                    List.of(column.name()),
                                    Words.shorten(text, 60)))))
        .findFirst();
  }
}
