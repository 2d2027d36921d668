package io.icebergexplorer.query.compute;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.result.Cells;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the query under the row cap, and reads its rows. */
final class ResultReader {
  private ResultReader() {}

  static ResultTable read(
      Session session, String sql, List<Session.OutputColumn> columns, RowCap cap) {
    List<ResultType> types =
        columns.stream().map(column -> ResultType.parse(column.type())).toList();
    // No more rows than this can fit, since a cell takes a character and a comma.
    long mostRows = Math.min(cap.rows(), cap.characters() / (2L * types.size()) + 1);
    // One row and one character more than is shown tell that there was more.
    String capped =
        "SELECT %s FROM (%s) AS result(%s) LIMIT %s"
            .formatted(
                IntStream.range(0, types.size())
                    .mapToObj(
                        i ->
                            "left("
                                + text("c" + i, types.get(i))
                                + ", "
                                + (cap.longestCell() + 1)
                                + ")")
                    .collect(joining(", ")),
                sql,
                IntStream.range(0, types.size()).mapToObj(i -> "c" + i).collect(joining(", ")),
                mostRows + 1);
    ResultTable.Builder table =
        new ResultTable.Builder(
            columns.stream()
                .map(column -> new ResultTable.Column(column.name(), column.type()))
                .toList(),
            cap);
    session.query(
        capped,
        row ->
            table.add(
                IntStream.range(0, types.size())
                    .mapToObj(i -> cell(row.get(i), types.get(i), cap))
                    .toList()));
    return table.build();
  }

  private static String text(String column, ResultType type) {
    String cast = "CAST(" + column + " AS " + type.asText() + ")";
    return isPlain(type) ? cast : "CAST(to_json(" + cast + ") AS VARCHAR)";
  }

  private static JsonNode cell(@Nullable String text, ResultType type, RowCap cap) {
    if (text == null) {
      return NullNode.getInstance();
    }
    if (text.length() > cap.longestCell()) {
      return TextNode.valueOf(text);
    }
    return type.convert(isPlain(type) ? TextNode.valueOf(text) : Cells.parse(text));
  }

  private static boolean isPlain(ResultType type) {
    return type.asText().equals("VARCHAR");
  }
}
