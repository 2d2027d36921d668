package io.icebergexplorer.query.export;

import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.compute.NestedValues;
import io.icebergexplorer.query.compute.ResultType;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.text.Sql;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes the SQL that gives a column the form it has in a file.
 *
 * @param secrets those of the server's own that the rows are known to hold
 */
record ExportColumns(ExportFormat format, List<String> secrets) {
  /** The types whose values are or may hold text. */
  static final Pattern TEXT = Pattern.compile("VARCHAR|ENUM|JSON|VARIANT");

  /** Decimals with no digit before the point. DuckDB writes them as .25, which is not even JSON. */
  private static final Pattern FRACTION = Pattern.compile("DECIMAL\\((\\d+), ?\\1\\)");

  String of(String column, Session.OutputColumn output) {
    String name = Secrets.maskOwn(output.name());
    return value(column, output.type())
        + " AS "
        + Sql.identifier(format == ExportFormat.CSV ? Formulas.defuse(name) : name);
  }

  private String value(String column, String type) {
    NestedValues inJson = new NestedValues(this::jsonLeaf, this::textLeaf, false);
    return switch (format) {
      case PARQUET ->
          new NestedValues(this::parquetLeaf, this::parquetLeaf, false).of(type, column);
      case JSONL -> inJson.of(type, column);
      case CSV -> {
        if (!(ResultType.parse(type) instanceof ResultType.Leaf leaf)
            || leaf.name().equals("VARIANT")) {
          yield "to_json(" + inJson.of(type, column) + ")";
        }
        String text = textLeaf(leaf.name(), column);
        yield TEXT.matcher(leaf.name()).matches()
            ? Formulas.defuseInSql("CAST(" + text + " AS VARCHAR)")
            : text;
      }
    };
  }

  /** DuckDB would write a HUGEINT, which is what a sum of integers is, as a rounded DOUBLE. */
  private String parquetLeaf(String type, String value) {
    return type.endsWith("HUGEINT") ? "CAST(" + value + " AS DECIMAL(38, 0))" : masked(type, value);
  }

  /** JSON has no NaN and no infinity, so those are strings, as in results. */
  private String jsonLeaf(String type, String value) {
    Matcher fraction = FRACTION.matcher(type);
    if (fraction.matches() && !fraction.group(1).equals("38")) {
      // The widest cannot gain a digit, and becomes a string.
      return "CAST(" + value + " AS DECIMAL(38, " + fraction.group(1) + "))";
    }
    return type.matches("FLOAT|DOUBLE")
        ? "CAST(CASE WHEN isfinite(%1$s) THEN CAST(%1$s AS VARCHAR) WHEN isnan(%1$s) THEN '\"NaN\"' WHEN %1$s > 0 THEN '\"Infinity\"' WHEN %1$s < 0 THEN '\"-Infinity\"' END AS JSON)"
            .formatted(value)
        : textLeaf(type, value);
  }

  private String textLeaf(String type, String value) {
    String text = "CAST(" + value + " AS VARCHAR)";
    if (type.matches("TIMESTAMP.*(TZ|ZONE).*")) {
      // DuckDB leaves out the minutes of an offset that has none.
      return "regexp_replace(regexp_replace(replace(%s, ' ', 'T'), '\\+00$', 'Z'), '[+-]\\d\\d$', '\\0:00')"
          .formatted(text);
    } else if (FRACTION.matcher(type).matches()) {
      return "replace(" + text + ", '.', '0.')";
    } else if (type.startsWith("TIMESTAMP")) {
      return "replace(" + text + ", ' ', 'T')";
    }
    return switch (type) {
      case "BLOB" -> "lower(hex(" + value + "))";
      case "GEOMETRY" -> text;
      case "VARIANT" -> masked("JSON", "CAST(" + value + " AS JSON)");
      default -> masked(type, value);
    };
  }

  private String masked(String type, String value) {
    if (secrets.isEmpty() || !TEXT.matcher(type).matches()) {
      return value;
    }
    boolean json = type.matches("JSON|VARIANT");
    String text = "CAST(" + (json ? "CAST(" + value + " AS JSON)" : value) + " AS VARCHAR)";
    for (String secret : secrets) {
      text =
          "replace(%s, %s, %s)"
              .formatted(
                  text,
                  Sql.string(json ? SecretFinder.inJson(secret) : secret),
                  Sql.string(Secrets.MASK));
    }
    return json ? "CAST(CAST(" + text + " AS JSON) AS " + type + ")" : text;
  }
}
