package io.icebergexplorer.query.compute;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.query.result.Cells;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The shape of a result column. DuckDB gives every leaf as text, since its driver loses digits and
 * zones.
 */
public sealed interface ResultType {
  /** The same shape with text for leaves. */
  String asText();

  /** Gives the leaves of a value, read as {@link #asText}, their form in results. */
  JsonNode convert(JsonNode value);

  static ResultType parse(String type) {
    Matcher list = Pattern.compile("(?s)(.*)\\[\\d*]").matcher(type);
    if (list.matches()) {
      return new ListOf(parse(list.group(1)));
    }
    String name = type.replaceFirst("(?s)\\(.*", "");
    if (!name.matches("STRUCT|TUPLE|MAP") || name.equals(type)) {
      return new Leaf(name.equals("DECIMAL") ? type : name);
    }
    List<String> parts = split(type.substring(name.length() + 1, type.length() - 1));
    if (!name.equals("STRUCT")) {
      List<ResultType> types = parts.stream().map(ResultType::parse).toList();
      return name.equals("MAP") ? new MapOf(types.get(0), types.get(1)) : new Tuple(types);
    }
    Map<String, ResultType> fields = new LinkedHashMap<>();
    for (String part : parts) {
      Matcher field = Pattern.compile("(?s)(?:\"((?:[^\"]++|\"\")*+)\"|(\\S+)) (.*)").matcher(part);
      if (!field.matches()) {
        return new Leaf(name);
      }
      fields.put(
          field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\""),
          parse(field.group(3)));
    }
    return new Struct(fields);
  }

  /** Splits at the commas outside brackets and quotes. */
  private static List<String> split(String list) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (SqlToken token : SqlToken.split(list, SqlToken.Dialect.DUCKDB)) {
      depth += token.depthChange();
      if (depth == 0 && token.is(",")) {
        parts.add(list.substring(start, token.start()).strip());
        start = token.end();
      }
    }
    parts.add(list.substring(start).strip());
    return parts;
  }

  record Leaf(String name) implements ResultType {
    @Override
    public String asText() {
      return name.equals("VARIANT") ? "JSON" : "VARCHAR";
    }

    @Override
    public JsonNode convert(JsonNode value) {
      return name.equals("VARIANT")
          ? Cells.variant(value)
          : value.isNull() ? value : Cells.of(value.asText(), name);
    }
  }

  record ListOf(ResultType element) implements ResultType {
    @Override
    public String asText() {
      return element.asText() + "[]";
    }

    @Override
    public JsonNode convert(JsonNode value) {
      if (value instanceof ArrayNode list) {
        IntStream.range(0, list.size()).forEach(i -> list.set(i, element.convert(list.path(i))));
      }
      return value;
    }
  }

  record Tuple(List<ResultType> parts) implements ResultType {
    @Override
    public String asText() {
      return parts.stream().map(ResultType::asText).collect(joining(", ", "TUPLE(", ")"));
    }

    @Override
    public JsonNode convert(JsonNode value) {
      if (value instanceof ArrayNode list) {
        IntStream.range(0, parts.size())
            .forEach(i -> list.set(i, parts.get(i).convert(list.path(i))));
      }
      return value;
    }
  }

  record Struct(Map<String, ResultType> fields) implements ResultType {
    @Override
    public String asText() {
      return fields.entrySet().stream()
          .map(field -> Sql.identifier(field.getKey()) + " " + field.getValue().asText())
          .collect(joining(", ", "STRUCT(", ")"));
    }

    @Override
    public JsonNode convert(JsonNode value) {
      if (value instanceof ObjectNode struct) {
        fields.forEach((name, type) -> struct.set(name, type.convert(struct.path(name))));
      }
      return value;
    }
  }

  record MapOf(ResultType key, ResultType value) implements ResultType {
    @Override
    public String asText() {
      return "MAP(VARCHAR, " + value.asText() + ")";
    }

    @Override
    public JsonNode convert(JsonNode map) {
      ObjectNode converted = JsonNodeFactory.instance.objectNode();
      map.properties()
          .forEach(
              entry ->
                  converted.set(
                      key.convert(TextNode.valueOf(entry.getKey())).asText(),
                      value.convert(entry.getValue())));
      return map.isNull() ? map : converted;
    }
  }
}
