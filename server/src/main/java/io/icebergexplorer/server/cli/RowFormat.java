package io.icebergexplorer.server.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.export.Formulas;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.text.MarkdownText;
import io.icebergexplorer.tools.query.QueryResult;
import io.icebergexplorer.tools.toolbox.Redaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;

/** The ways to print a query's rows. */
enum RowFormat {
  MARKDOWN,
  CSV,
  JSON;

  /** One long value should not stretch every row. */
  private static final int WIDEST_PADDING = 40;

  private static final Pattern NUMERIC_TYPE =
      Pattern.compile(
          "(?i)U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|REAL|DOUBLE|DECIMAL\\([\\d, ]+\\)");

  private static final CSVFormat PLAIN = CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();
  private static final CSVFormat QUOTED = PLAIN.builder().setQuoteMode(QuoteMode.ALL).get();

  String print(QueryResult result) throws IOException {
    IntervalColumns table = IntervalColumns.of(result);
    return switch (this) {
      case MARKDOWN -> markdown(table.columns(), table.rows());
      case CSV -> csv(table.columns(), table.rows());
      case JSON -> CallCommand.pretty(Redaction.apply(result)) + "\n";
    };
  }

  static String markdown(List<ResultTable.Column> columns, List<List<JsonNode>> rows) {
    List<List<String>> lines =
        lines(columns, rows)
            .map(
                cells ->
                    cells.stream()
                        .map(cell -> text(cell).map(MarkdownText::cell).orElse("NULL"))
                        .toList())
            .toList();
    int[] widths =
        IntStream.range(0, columns.size())
            .map(
                column ->
                    lines.stream()
                        .mapToInt(
                            line ->
                                Ints.constrainToRange(line.get(column).length(), 3, WIDEST_PADDING))
                        .max()
                        .orElseThrow())
            .toArray();
    IntPredicate numeric = column -> NUMERIC_TYPE.matcher(columns.get(column).type()).matches();
    List<List<String>> ruled = new ArrayList<>(lines);
    ruled.add(
        1,
        IntStream.range(0, widths.length)
            .mapToObj(column -> "-".repeat(widths[column] - 1) + (numeric.test(column) ? ":" : "-"))
            .toList());
    return ruled.stream()
        .map(
            line ->
                IntStream.range(0, widths.length)
                    .mapToObj(
                        column ->
                            numeric.test(column)
                                ? Strings.padStart(line.get(column), widths[column], ' ')
                                : Strings.padEnd(line.get(column), widths[column], ' '))
                    .collect(joining(" | ", "| ", " |\n")))
        .collect(joining());
  }

  /** NULL is an empty field, and empty text a quoted one. */
  static String csv(List<ResultTable.Column> columns, List<List<JsonNode>> rows)
      throws IOException {
    StringBuilder out = new StringBuilder();
    for (List<JsonNode> line : lines(columns, rows).toList()) {
      for (int column = 0; column < line.size(); column++) {
        Optional<String> text = text(line.get(column)).map(Formulas::defuse);
        (text.filter(String::isEmpty).isPresent() ? QUOTED : PLAIN)
            .print(text.orElse(null), out, column == 0);
      }
      PLAIN.println(out);
    }
    return out.toString();
  }

  private static Stream<List<JsonNode>> lines(
      List<ResultTable.Column> columns, List<List<JsonNode>> rows) {
    return Stream.concat(
        Stream.of(
            columns.stream()
                .<JsonNode>map(column -> TextNode.valueOf(Secrets.maskOwn(column.name())))
                .toList()),
        rows.stream());
  }

  private static Optional<String> text(JsonNode cell) {
    return cell.isNull()
        ? Optional.empty()
        : Optional.of(cell.isValueNode() ? cell.asText() : cell.toString());
  }
}
