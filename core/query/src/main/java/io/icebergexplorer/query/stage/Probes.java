package io.icebergexplorer.query.stage;

import io.icebergexplorer.query.duckdb.DuckText;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.types.Type;

/** Carries values between DuckDB and the form in which bounds are compared. */
final class Probes {

  private Probes() {}

  static boolean canRead(Type type) {
    return comparable("value", type).isPresent();
  }

  /** The values of a query whose one column is named {@code value}, without nulls. */
  static List<Value> values(Session session, Type type, String query) {
    String comparable = comparable("value", type).orElseThrow();
    return session
        .texts(
            "SELECT "
                + (isBytes(type)
                    ? "hex(" + comparable + ")"
                    : "CAST(" + comparable + " AS VARCHAR)")
                + " FROM ("
                + query
                + ") WHERE value IS NOT NULL")
        .stream()
        .<Value>map(
            text ->
                isBytes(type)
                    ? new Value.Bytes(HexFormat.of().parseHex(text))
                    : Values.isFloating(type)
                        ? new Value.Real(DuckText.real(text))
                        : new Value.Exact(new BigDecimal(text)))
        .toList();
  }

  /** The SQL that gives a column's values in the form of their {@link #literal}s. */
  static Optional<String> comparable(String column, Type type) {
    return Optional.ofNullable(
        switch (type.typeId()) {
          case BOOLEAN -> "CAST(" + column + " AS INTEGER)";
          case INTEGER, LONG, DECIMAL -> column;
          case DATE ->
              "(CAST(" + column + " - DATE '1970-01-01' AS HUGEINT) * " + Value.NANOS_PER_DAY + ")";
          case TIMESTAMP -> "(CAST(epoch_us(" + column + ") AS HUGEINT) * 1000)";
          case TIMESTAMP_NANO -> "epoch_ns(" + column + ")";
          case FLOAT, DOUBLE -> "CAST(" + column + " AS DOUBLE)";
          case STRING -> "encode(" + column + ")";
          case UUID -> "CAST(" + column + " AS BLOB)";
          default -> null;
        });
  }

  private static boolean isBytes(Type type) {
    return type.typeId() == Type.TypeID.STRING || type.typeId() == Type.TypeID.UUID;
  }

  static String literal(Value value) {
    if (value instanceof Value.Bytes bytes) {
      return "from_hex('" + bytes.hex() + "')";
    }
    return value instanceof Value.Real real
        ? "CAST('" + real.number() + "' AS DOUBLE)"
        : "(" + ((Value.Exact) value).number().stripTrailingZeros().toPlainString() + ")";
  }
}
