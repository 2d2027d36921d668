package io.icebergexplorer.query;

import io.icebergexplorer.text.Sql;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Random queries over a table called {@code {t}}, each with one right answer. */
record RandomQueries(Schema schema, Random random) {
  private static final List<String> COMPARISONS = List.of("=", "=", "<>", "<", "<=", ">", ">=");

  String next() {
    String where = random.nextInt(5) == 0 ? "" : " WHERE " + condition(2);
    NestedField field = leaf();
    String column = name(field);
    String order = pick(List.of("", " DESC", " NULLS FIRST", " DESC NULLS FIRST"));
    String limit = " LIMIT " + (1 + random.nextInt(6)) + pick(List.of("", "", " OFFSET 2"));
    return switch (random.nextInt(12)) {
      case 0 -> "SELECT * EXCLUDE (pad) FROM {t}" + where + " ORDER BY id";
      case 1, 2 ->
          "SELECT count(*), count("
              + column
              + "), min("
              + column
              + "), max("
              + column
              + ") FROM {t}"
              + where;
      case 3 ->
          Set.of(Type.TypeID.DATE, Type.TypeID.TIMESTAMP).contains(field.type().typeId())
              ? "SELECT "
                  + pick(List.of(
                          "CAST(%s AS DATE)",
                          "year(%s)",
                          "date_trunc('month', %s)",
                          "date_trunc('week', %s)",
                          "hour(%s)"))
                      .formatted(column)
                  + ", count(*)"
                  + pick(List.of("", ", max(" + column + ")"))
                  + " FROM {t}"
                  + where
                  + " GROUP BY 1 ORDER BY 1"
              : "SELECT count(*) FROM {t}" + where;
      case 4 ->
          "SELECT "
              + column
              + ", count(*), min(id), max("
              + name(leaf())
              + ") FROM {t}"
              + where
              + " GROUP BY 1 ORDER BY 1";
      case 5 -> "SELECT id FROM {t}" + where + " ORDER BY " + column + order + ", id" + limit;
      case 6 ->
          "SELECT id, length(pad) >= 0 OR pad IS NULL FROM {t}"
              + where
              + " ORDER BY id"
              + order
              + limit;
      case 7 -> "SELECT true AS found FROM {t}" + where + limit;
      case 8 ->
          "SELECT a.id, count(b.id), count(b.pad) >= 0 FROM (SELECT id, "
              + column
              + " AS k FROM {t} WHERE id = "
              + random.nextInt(60)
              + " AND "
              + condition(0)
              + ") a "
              + pick(List.of("", "LEFT ", "RIGHT ", "FULL "))
              + "JOIN (SELECT id, pad, "
              + column
              + " AS k FROM {t}"
              + where
              + ") b USING (k) GROUP BY 1 ORDER BY 1";
      case 9 ->
          "SELECT id FROM {t} WHERE "
              + column
              + pick(List.of("", " NOT"))
              + " IN (SELECT "
              + column
              + " FROM {t}"
              + where
              + ") ORDER BY id";
      default -> "SELECT id FROM {t}" + where + " ORDER BY id";
    };
  }

  /** One whose filter prunes only by way of a moved time, or of a table of one aggregate. */
  String nextIndirect() {
    List<NestedField> times =
        RandomTable.leaves(schema.asStruct()).stream()
            .filter(
                field ->
                    Set.of(Type.TypeID.DATE, Type.TypeID.TIMESTAMP).contains(field.type().typeId()))
            .toList();
    String comparison = " " + pick(COMPARISONS) + " ";
    if (times.isEmpty() || random.nextInt(4) == 0) {
      String column = name(leaf());
      return "WITH m AS (SELECT %s(%s) AS edge FROM {t} WHERE %s) SELECT id, edge FROM {t}, m WHERE %s ORDER BY id"
          .formatted(
              pick(List.of("min", "max")),
              column,
              pick(List.of("true", condition(0))),
              column + comparison + pick(List.of("edge", "m.edge", "(SELECT edge FROM m)")));
    }
    NestedField time = pick(times);
    String move = "(" + pick(moves()) + ")";
    String term = pick(List.of(move, "CAST(" + move + " AS DATE)", "year(" + move + ")"));
    // Moving a value of the column alike puts the filter's edge on that value.
    return "SELECT %s FROM {t} WHERE %s(%s) ORDER BY 1"
        .formatted(
            pick(List.of("id", "count(*)")),
            pick(List.of("", "", "NOT ")),
            term.formatted(name(time)) + comparison + term.formatted(constant(time)));
  }

  private List<String> moves() {
    String interval =
        "INTERVAL '" + pick(List.of("1 hour", "90 minutes", "1 day", "1 month", "1 year")) + "'";
    return List.of(
        "%s + " + interval,
        "%s - " + interval,
        "%s + INTERVAL '1 month -1 day 1 hour'",
        "CAST(%s AS DATE) - 1",
        "time_bucket(" + interval + ", %s)",
        "(%s + INTERVAL 0 DAY) AT TIME ZONE "
            + pick(List.of("'UTC'", "'Etc/GMT+5'", "'America/New_York'", "'Pacific/Apia'")));
  }

  private String condition(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(8)) {
      case 0 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
      case 1 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
      case 2 -> "NOT (" + condition(depth - 1) + ")";
      default -> test(leaf());
    };
  }

  private String test(NestedField field) {
    String column = name(field);
    String not = pick(List.of("", "", " NOT"));
    Type.TypeID type = field.type().typeId();
    int kind = random.nextInt(10);
    if (kind < 4 && (type == Type.TypeID.DATE || type == Type.TypeID.TIMESTAMP)) {
      String comparison = " " + pick(COMPARISONS) + " ";
      String date = Domains.sql(pick(Domains.of(Types.DateType.get())), Types.DateType.get());
      return pick(
          List.of(
              "CAST(" + column + " AS DATE)" + comparison + date,
              column + comparison + date,
              "year(" + column + ")" + comparison + pick(List.of(1969, 1970, 2023, 2024)),
              "date_trunc('"
                  + pick(List.of("hour", "day", "week", "month", "quarter", "year"))
                  + "', "
                  + column
                  + ")"
                  + comparison
                  + pick(List.of(date, constant(field))),
              column + comparison + constant(field) + " - INTERVAL 1 DAY",
              pick(List.of("month", "day", "dayofweek", "hour", "quarter"))
                  + "("
                  + column
                  + ")"
                  + comparison
                  + pick(List.of(0, 1, 3, 12)),
              "strftime("
                  + column
                  + ", '%m-%d')"
                  + comparison
                  + pick(List.of("'01-01'", "'03-10'", "'12-31'")),
              "date_diff('day', "
                  + column
                  + ", "
                  + constant(field)
                  + ")"
                  + comparison
                  + pick(List.of(0, 1, -1)),
              column + comparison + "(SELECT max(" + column + ") FROM {t}) - INTERVAL 1 DAY",
              column + comparison + "now() - INTERVAL 2000 YEAR"));
    }
    if (kind < 3 && type == Type.TypeID.STRING) {
      return column
          + not
          + " LIKE "
          + Sql.string(pick(Domains.of(field.type())) + pick(List.of("%", "%", "_%", "")));
    }
    if (kind < 2
        && Set.of(
                Type.TypeID.INTEGER,
                Type.TypeID.LONG,
                Type.TypeID.DECIMAL,
                Type.TypeID.FLOAT,
                Type.TypeID.DOUBLE)
            .contains(type)) {
      return column
          + " "
          + pick(COMPARISONS)
          + " "
          + pick(List.of("0.1", "9.5", "-1.275", "1e1", "3000000000", "0"));
    }
    return switch (kind) {
      case 0, 4 -> column + " IS" + not + " NULL";
      case 1, 5 ->
          column
              + not
              + " IN ("
              + constant(field)
              + ", "
              + constant(field)
              + pick(List.of("", "", ", NULL", ", " + constant(field)))
              + ")";
      case 6 -> column + not + " BETWEEN " + constant(field) + " AND " + constant(field);
      case 7 -> column + " IS" + not + " DISTINCT FROM " + constant(field);
      default -> column + " " + pick(COMPARISONS) + " " + constant(field);
    };
  }

  private String constant(NestedField field) {
    return field.fieldId() == 1
        ? String.valueOf(random.nextInt(pick(List.of(20, 200))))
        : Domains.sql(pick(Domains.of(field.type())), field.type());
  }

  private NestedField leaf() {
    return pick(RandomTable.leaves(schema.asStruct()));
  }

  private String name(NestedField field) {
    return schema.findColumnName(field.fieldId());
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
