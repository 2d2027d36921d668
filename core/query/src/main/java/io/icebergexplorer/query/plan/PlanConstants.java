package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.duckdb.DuckText;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Literals;
import io.icebergexplorer.scan.filter.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads the types and constants of DuckDB's plan JSON. */
final class PlanConstants {

  private PlanConstants() {}

  /** Spelled as {@link DuckTypes} does, except that a nested type is its bare id. */
  static String typeName(JsonNode type) {
    String id = type.path("id").asText("INVALID");
    JsonNode info = type.path("type_info");
    if (id.equals("DECIMAL")) {
      return "DECIMAL(" + info.path("width").asInt() + "," + info.path("scale").asInt() + ")";
    }
    // A collation or an alias such as JSON changes how values compare.
    return info.path("collation").asText().isEmpty() && info.path("alias").asText().isEmpty()
        ? id.replace("TIMESTAMP_TZ_NS", "TIMESTAMPTZ_NS")
        : id + " variant";
  }

  static String returnType(JsonNode expression) {
    return typeName(expression.path("return_type"));
  }

  /** Empty for null, and for a type or a value that cannot be trusted to compare as in DuckDB. */
  static Optional<Value> value(JsonNode constant) {
    JsonNode value = constant.path("value");
    if (constant.path("is_null").asBoolean() || value.isMissingNode()) {
      return Optional.empty();
    }
    String type = typeName(constant.path("type"));
    if (type.startsWith("DECIMAL")) {
      return Optional.of(
          new Value.Exact(
              new BigDecimal(
                  integer(value), constant.path("type").path("type_info").path("scale").asInt())));
    }
    return Optional.ofNullable(
        switch (type) {
          case "BOOLEAN" -> Value.Exact.of(value.asBoolean() ? 1 : 0, 1);
          case "INTEGER", "BIGINT", "HUGEINT", "TIMESTAMP_NS", "TIMESTAMPTZ_NS" ->
              new Value.Exact(new BigDecimal(integer(value)));
          case "FLOAT" -> new Value.Real(value.floatValue());
          case "DOUBLE" -> new Value.Real(value.doubleValue());
          case "DATE" -> Value.Exact.of(value.asLong(), Value.NANOS_PER_DAY);
          case "TIME", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" ->
              Value.Exact.of(value.asLong(), 1000);
          // The upper end of a LIKE range need not be valid UTF-8, and then arrives garbled.
          case "VARCHAR" ->
              value.asText().indexOf(0xFFFD) < 0 ? Value.Bytes.of(value.asText()) : null;
          case "BLOB" -> new Value.Bytes(DuckText.blob(value.asText()));
          // DuckDB flips a UUID's top bit, so that it sorts unsigned.
          case "UUID" ->
              new Value.Bytes(
                  ByteBuffer.allocate(16)
                      .putLong(value.path("upper").longValue() ^ Long.MIN_VALUE)
                      .putLong(value.path("lower").bigIntegerValue().longValue())
                      .array());
          default -> null;
        });
  }

  /** The type that {@link DuckTypes} gives this name to, if it has no parts. */
  static Optional<Type> icebergType(String name) {
    Matcher decimal = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)").matcher(name);
    return decimal.matches()
        ? Optional.of(
            Types.DecimalType.of(
                Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))))
        : Stream.of(
                "boolean",
                "int",
                "long",
                "float",
                "double",
                "date",
                "time",
                "timestamp",
                "timestamptz",
                "timestamp_ns",
                "timestamptz_ns",
                "string",
                "uuid",
                "binary")
            .<Type>map(Types::fromPrimitiveString)
            .filter(type -> DuckTypes.of(type).equals(name))
            .findFirst();
  }

  /** A constant as SQL of the same type. */
  static Optional<String> sql(JsonNode constant) {
    String name = typeName(constant.path("type"));
    JsonNode value = constant.path("value");
    if (constant.path("is_null").asBoolean()) {
      return icebergType(name).map(Literals::nullOf);
    }
    return name.equals("INTERVAL")
        ? Optional.of(
            "(to_months(%s) + to_days(%s) + to_microseconds(%s))"
                .formatted(
                    value.path("months").asInt(),
                    value.path("days").asInt(),
                    value.path("micros").asLong()))
        : icebergType(name).flatMap(type -> value(constant).map(known -> Literals.of(known, type)));
  }

  private static BigInteger integer(JsonNode value) {
    return value.isObject()
        ? value
            .path("upper")
            .bigIntegerValue()
            .shiftLeft(Long.SIZE)
            .add(value.path("lower").bigIntegerValue())
        : value.bigIntegerValue();
  }
}
