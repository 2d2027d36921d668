package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import java.util.List;
import java.util.stream.IntStream;

/** Rows that the server knows while it plans, as a SELECT. */
final class InlineRows {
  private static final long LARGEST = 16 * ByteSizes.MIB;

  private InlineRows() {}

  /**
   * The rows travel as one JSON string, since a VALUES list takes hundreds of bytes of syntax tree
   * for each cell.
   *
   * @param columns each a name, followed by its type unless that is VARCHAR
   * @param rows of strings, numbers, booleans and optionals of them
   */
  static ObjectNode select(List<String> columns, List<? extends List<?>> rows, SqlParser parser) {
    String json = Json.write(rows);
    if (json.length() > LARGEST) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The listing is over "
              + ByteSizes.format(LARGEST)
              + ". Filter it on table_schema or table_name.");
    }
    ObjectNode select =
        parser.check(
            IntStream.range(0, columns.size())
                .mapToObj(
                    i -> {
                      List<String> parts =
                          Splitter.on(' ').splitToList(columns.get(i) + " VARCHAR");
                      return "CAST(item.value ->> %s AS %s) AS %s"
                          .formatted(i, parts.get(1), Sql.identifier(parts.get(0)));
                    })
                .collect(joining(", ", "SELECT ", " FROM json_each('') AS item")));
    ((ObjectNode)
            Syntax.arguments(select.path("from_table").path("function")).get(0).path("literal"))
        .put("text", json);
    return select;
  }
}
