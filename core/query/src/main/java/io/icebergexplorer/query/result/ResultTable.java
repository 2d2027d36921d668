package io.icebergexplorer.query.result;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows that fit under a cap.
 *
 * @param truncated whether the query has more rows
 * @param valuesCut how many long values were cut short, and now end in an ellipsis
 * @param valuesMasked how many values held one of the server's own secrets
 */
public record ResultTable(
    List<Column> columns,
    List<List<JsonNode>> rows,
    boolean truncated,
    long valuesCut,
    long valuesMasked) {
  /** What a sink shows that keeps its rows to itself. */
  public static final ResultTable NONE = new ResultTable(List.of(), List.of(), false, 0, 0);

  /** A column's label and its SQL type. */
  public record Column(String name, String type) {}

  /** Takes rows until the cap is reached. Long values are cut before any row is left out. */
  public static final class Builder {
    private static final int SHORT_CELL = 200;

    private final List<Column> columns;
    private final RowCap cap;
    private final List<List<JsonNode>> rows = new ArrayList<>();
    private long shortestSize;
    private boolean truncated;
    private long valuesMasked;

    public Builder(List<Column> columns, RowCap cap) {
      // The type of one wide struct could take the room of all the rows.
      this.columns =
          Json.write(columns).length() <= cap.characters() / 2
              ? columns
              : columns.stream()
                  .map(
                      column -> new Column(column.name(), Words.shorten(column.type(), SHORT_CELL)))
                  .toList();
      this.cap = cap;
      this.shortestSize = Json.write(this.columns).length();
    }

    /** False once a row did not fit. The first always does. */
    public boolean add(List<JsonNode> plain) {
      // Masking comes first, since a secret that was cut in two would no longer be recognized.
      String all = plain.stream().map(Builder::texts).collect(joining("\n"));
      List<JsonNode> row =
          Secrets.maskOwn(all).equals(all) ? plain : plain.stream().map(Builder::masked).toList();
      long size = shortestSize + size(row, SHORT_CELL);
      truncated |= rows.size() == cap.rows() || (size > cap.characters() && !rows.isEmpty());
      if (!truncated) {
        rows.add(row);
        shortestSize = size;
        valuesMasked +=
            IntStream.range(0, row.size()).filter(i -> !row.get(i).equals(plain.get(i))).count();
      }
      return !truncated;
    }

    public ResultTable build() {
      int longest = longestCell();
      long cut =
          rows.stream().flatMap(List::stream).filter(cell -> text(cell).length() > longest).count();
      return new ResultTable(
          columns,
          cut == 0
              ? rows
              : rows.stream()
                  .map(row -> row.stream().map(cell -> cut(cell, longest)).toList())
                  .toList(),
          truncated,
          cut,
          valuesMasked);
    }

    private int longestCell() {
      long room = cap.characters() - Json.write(columns).length();
      return IntStream.iterate(
              cap.cellCharacters(), length -> length > SHORT_CELL, length -> length * 3 / 4)
          .filter(length -> rows.stream().mapToLong(row -> size(row, length)).sum() <= room)
          .findFirst()
          .orElse(SHORT_CELL);
    }

    private static long size(List<JsonNode> row, int longest) {
      return 2 + row.stream().mapToLong(cell -> length(cut(cell, longest)) + 1).sum();
    }

    private static long length(JsonNode cell) {
      return cell.isTextual()
          ? JsonStringEncoder.getInstance().quoteAsString(cell.asText()).length + 2
          : text(cell).length();
    }

    private static JsonNode cut(JsonNode cell, int longest) {
      String text = text(cell);
      return text.length() <= longest ? cell : TextNode.valueOf(Words.shorten(text, longest));
    }

    /** All the strings in a value, without the escapes of JSON. */
    private static String texts(JsonNode value) {
      return !value.isContainerNode()
          ? Objects.toString(value.textValue(), "")
          : Stream.concat(
                  value.propertyStream().map(Map.Entry::getKey),
                  value.valueStream().map(Builder::texts))
              .collect(joining("\n"));
    }

    private static JsonNode masked(JsonNode value) {
      if (value.isObject()) {
        ObjectNode clean = Json.MAPPER.createObjectNode();
        value.forEachEntry((name, field) -> clean.set(Secrets.maskOwn(name), masked(field)));
        return clean;
      } else if (value.isArray()) {
        return Json.MAPPER
            .createArrayNode()
            .addAll(value.valueStream().map(Builder::masked).toList());
      }
      return value.isTextual() ? TextNode.valueOf(Secrets.maskOwn(value.asText())) : value;
    }

    private static String text(JsonNode cell) {
      return cell.isValueNode() ? cell.asText() : cell.toString();
    }
  }
}
