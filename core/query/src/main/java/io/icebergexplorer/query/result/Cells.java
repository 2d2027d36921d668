package io.icebergexplorer.query.result;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.query.duckdb.DuckText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Values as results give them: what a JSON client would round is a string, and times are ISO 8601.
 */
public final class Cells {
  private static final int SAFE_BITS = 53;
  private static final int MOST_DEPTH = 100;
  private static final ObjectMapper NESTED =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(MOST_DEPTH).build())
                  .build())
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();
  private static final Pattern TIME =
      Pattern.compile(
          "(?:(\\d{4,})(-\\d\\d-\\d\\d)( \\(BC\\))?)? ?(\\d\\d:[\\d:.]+)?([+-][\\d:]+)?");

  private Cells() {}

  /** From DuckDB's text for a value of the named type. */
  public static JsonNode of(String text, String type) {
    if (type.startsWith("DECIMAL")) {
      // DuckDB writes .25 where the type has no digit before the point.
      return TextNode.valueOf(new BigDecimal(text).toPlainString());
    }
    return switch (type) {
      case "BOOLEAN" -> BooleanNode.valueOf(text.equals("true"));
      case "TINYINT",
          "SMALLINT",
          "INTEGER",
          "BIGINT",
          "HUGEINT",
          "UTINYINT",
          "USMALLINT",
          "UINTEGER",
          "UBIGINT",
          "UHUGEINT",
          "BIGNUM" ->
          integer(new BigInteger(text));
      case "FLOAT", "DOUBLE" -> real(DuckText.real(text));
      case "BLOB" -> TextNode.valueOf(HexFormat.of().formatHex(DuckText.blob(text)));
      default ->
          TextNode.valueOf(type.equals("DATE") || type.startsWith("TIME") ? iso(text) : text);
    };
  }

  public static JsonNode integer(BigInteger value) {
    return value.abs().bitLength() <= SAFE_BITS
        ? LongNode.valueOf(value.longValue())
        : TextNode.valueOf(value.toString());
  }

  public static JsonNode real(double value) {
    return Double.isFinite(value)
        ? DoubleNode.valueOf(value)
        : TextNode.valueOf(String.valueOf(value));
  }

  /** A value that nests too deep for clients stays text. */
  public static JsonNode parse(String json) {
    try {
      return NESTED.readTree(json);
    } catch (JsonProcessingException e) {
      return TextNode.valueOf(json);
    }
  }

  /** A variant as JSON, with the numbers that a double cannot hold as strings. */
  public static JsonNode variant(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(variant(field.getValue())));
    } else if (value instanceof ArrayNode list) {
      IntStream.range(0, list.size()).forEach(i -> list.set(i, variant(list.path(i))));
    } else if (value.isIntegralNumber()) {
      return integer(value.bigIntegerValue());
    } else if (value.isNumber()) {
      boolean rounded =
          Double.isFinite(value.doubleValue())
              && BigDecimal.valueOf(value.doubleValue()).compareTo(value.decimalValue()) != 0;
      return rounded
          ? TextNode.valueOf(value.decimalValue().toPlainString())
          : real(value.doubleValue());
    }
    return value;
  }

  private static String iso(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return text;
    }
    StringBuilder iso = new StringBuilder();
    if (time.group(1) != null) {
      long year =
          time.group(3) == null ? Long.parseLong(time.group(1)) : 1 - Long.parseLong(time.group(1));
      iso.append(String.format(Locale.ROOT, year < 0 || year > 9999 ? "%+05d" : "%04d", year))
          .append(time.group(2))
          .append(time.group(4) == null ? "" : "T");
    }
    String offset = Objects.toString(time.group(5), "");
    return iso.append(Objects.toString(time.group(4), ""))
        .append(offset.equals("+00") ? "Z" : offset.length() == 3 ? offset + ":00" : offset)
        .toString();
  }
}
