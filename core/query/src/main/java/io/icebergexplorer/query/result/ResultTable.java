package io.icebergexplorer.query.result;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.Collections;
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
 * @param columnsLeftOut how many of the last columns are missing, since not one whole row would fit
 */
public record ResultTable(
    List<Column> columns,
    List<List<JsonNode>> rows,
    boolean truncated,
    long valuesCut,
    long valuesMasked,
    int columnsLeftOut) {
  /** What a sink shows that keeps its rows to itself. */
  public static final ResultTable NONE = new ResultTable(List.of(), List.of(), false, 0, 0);

  /** With all its columns. */
  public ResultTable(
      List<Column> columns,
      List<List<JsonNode>> rows,
      boolean truncated,
      long valuesCut,
      long valuesMasked) {
    this(columns, rows, truncated, valuesCut, valuesMasked, 0);
  }

  /** Whether nothing of the query's answer was cut or left out. */
  public boolean isWhole() {
    return !truncated && valuesCut == 0 && columnsLeftOut == 0;
  }

  /** The same rows with the columns at these positions. */
  public ResultTable select(List<Integer> positions) {
    return new ResultTable(
        positions.stream().map(columns::get).toList(),
        rows.stream().map(row -> positions.stream().map(row::get).toList()).toList(),
        truncated,
        valuesCut,
        valuesMasked,
        columnsLeftOut);
  }

  /** A column's label and its SQL type. */
  public record Column(String name, String type) {}

  /** Takes rows until the cap is reached. Long values are cut before any row is left out. */
  public static final class Builder {
    private static final int SHORT_LABEL = 200;

    private final int allColumns;
    private List<Column> columns;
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
                      column ->
                          new Column(
                              Words.shorten(Secrets.maskOwn(column.name()), SHORT_LABEL),
                              Words.shorten(column.type(), SHORT_LABEL)))
                  .toList();
      this.cap = cap;
      this.allColumns = columns.size();
      this.shortestSize = Json.write(this.columns).length();
    }

    /** False once a row did not fit. The first always does, if need be without its last columns. */
    public boolean add(List<JsonNode> whole) {
      // Masking comes first, since a secret that was cut in two would no longer be recognized.
      String all = whole.stream().map(Builder::texts).collect(joining("\n"));
      List<JsonNode> safe =
          Secrets.maskOwn(all).equals(all) ? whole : whole.stream().map(Builder::masked).toList();
      if (rows.isEmpty()) {
        narrowFor(safe);
      }
      List<JsonNode> row =
          columns.size() == allColumns ? safe : List.copyOf(safe.subList(0, columns.size()));
      long size = shortestSize + size(row, cap.shortestCell());
      truncated |= rows.size() == cap.rows() || (size > cap.characters() && !rows.isEmpty());
      if (!truncated) {
        rows.add(row);
        shortestSize = size;
        valuesMasked +=
            IntStream.range(0, row.size()).filter(i -> !row.get(i).equals(whole.get(i))).count();
      }
      return !truncated;
    }

    public ResultTable build() {
      if (rows.isEmpty()) {
        narrowFor(Collections.nCopies(allColumns, NullNode.getInstance()));
      }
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
          valuesMasked,
          allColumns - columns.size());
    }

    /**
     * If a first row does not fit, keeps the columns with which it takes three quarters of the
     * room.
     */
    private void narrowFor(List<JsonNode> row) {
      if (shortestSize + size(row, cap.shortestCell()) <= cap.characters()) {
        return;
      }
      long room = cap.characters() / 4 * 3;
      int fitting = 0;
      while (fitting < columns.size() && room >= 0) {
        room -=
            Json.write(columns.get(fitting)).length()
                + length(cut(row.get(fitting), cap.shortestCell()))
                + 2;
        fitting++;
      }
      columns = List.copyOf(columns.subList(0, Math.max(1, fitting - 1)));
      shortestSize = Json.write(columns).length();
    }

    private int longestCell() {
      long room = cap.characters() - Json.write(columns).length();
      return IntStream.iterate(
              cap.longestCell(), length -> length > cap.shortestCell(), length -> length * 3 / 4)
          .filter(length -> rows.stream().mapToLong(row -> size(row, length)).sum() <= room)
          .findFirst()
          .orElse(cap.shortestCell());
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
