package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.RowExpression;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * An expression over at most one column. If it never decreases as the column grows, and is null
 * only for null, a condition on it can be turned into one on the column.
 *
 * @param type the DuckDB type id of the expression
 * @param steps from the expression back to the column: each gives the inputs behind some outputs
 * @param exact false if the steps may give more inputs than that
 * @param expression the term as SQL, over any number of columns
 */
record Term(
    String text,
    Optional<NestedField> column,
    String type,
    List<UnaryOperator<Range<Value>>> steps,
    boolean exact,
    Optional<RowExpression> expression) {
  static final String TIMESTAMPTZ = "TIMESTAMP WITH TIME ZONE";
  private static final Map<String, Integer> INTEGER_DIGITS =
      Map.of("INTEGER", 10, "BIGINT", 19, "HUGEINT", 39);

  static Term of(NestedField column, String name) {
    return new Term(
        name,
        Optional.of(column),
        DuckTypes.of(column.type()),
        List.of(),
        true,
        Optional.of(RowExpression.of(column)));
  }

  private static final int LONGEST_TEXT = 1000;

  static Term unknown(String text) {
    // A term quotes the terms that it uses, so each level of a + a would double the text.
    return new Term(
        Words.shorten(text, LONGEST_TEXT),
        Optional.empty(),
        "",
        List.of(),
        false,
        Optional.empty());
  }

  Term writtenAs(Optional<RowExpression> sql) {
    return new Term(text, column, type, steps, exact, sql);
  }

  /** {@code term + amount}, for whole numbers. */
  Term plus(BigDecimal amount, String name) {
    return then(
        name,
        type,
        range ->
            Calendars.map(
                range, value -> new Value.Exact(((Value.Exact) value).number().subtract(amount))),
        true);
  }

  /** The column, if the term is that and no more. */
  Optional<NestedField> plainColumn() {
    return column.filter(field -> steps.isEmpty() && field.type().isPrimitiveType());
  }

  /** The filter that is true when the term's value is in the set. */
  Optional<Filter> in(ValueSet passing) {
    try {
      return column.map(
          field -> {
            List<Range<Value>> ranges = passing.values().asRanges().asList();
            for (UnaryOperator<Range<Value>> step : steps) {
              ranges = ranges.stream().map(step).toList();
            }
            Filter filter =
                new Filter.In(
                    field, steps.isEmpty() ? passing : ValueSet.of(ranges, passing.hasNull()));
            return exact ? filter : new Filter.AtMost(filter);
          });
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      // A constant such as infinity, which has no place in the calendar.
      return Optional.empty();
    }
  }

  Term field(String name) {
    return column
        .filter(field -> steps.isEmpty() && field.type().isStructType())
        .flatMap(
            field -> {
              List<String> names = DuckTypes.names(field.type().asStructType());
              return IntStream.range(0, names.size())
                  .filter(i -> names.get(i).equalsIgnoreCase(name))
                  .mapToObj(i -> of(field.type().asStructType().fields().get(i), text + "." + name))
                  .findFirst();
            })
        .orElse(unknown(text + "." + name));
  }

  Term castTo(JsonNode target, ZoneId zone) {
    String to = PlanConstants.typeName(target);
    if (to.equals(type) || to.equals("INVALID") || to.equals("STRUCT")) {
      return to.equals("STRUCT") && !type.startsWith("STRUCT") ? unknown(text) : this;
    }
    String cast = "CAST(" + text + " AS " + to + ")";
    if (widens(to)) {
      return new Term(cast, column, to, steps, exact, Optional.empty());
    }
    return switch (type + " to " + to) {
      case "INTEGER to DOUBLE" ->
          then(
              cast,
              to,
              range ->
                  Calendars.map(
                      range,
                      value -> new Value.Exact(new BigDecimal(((Value.Real) value).number()))),
              true);
      case "TIMESTAMP to DATE" -> then(cast, to, Calendars.truncation("day").orElseThrow(), true);
      case TIMESTAMPTZ + " to DATE" ->
          wallClock(zone).then(cast, to, Calendars.truncation("day").orElseThrow(), true);
      case TIMESTAMPTZ + " to TIMESTAMP" ->
          wallClock(zone).then(cast, to, UnaryOperator.identity(), true);
      case "DATE to " + TIMESTAMPTZ, "TIMESTAMP to " + TIMESTAMPTZ -> instant(cast, zone);
      default -> unknown(cast);
    };
  }

  /** {@code date_trunc(unit, term)}. */
  Term truncated(String unit, JsonNode resultType, ZoneId zone) {
    String call = "date_trunc(" + Sql.string(unit) + ", " + text + ")";
    return Calendars.truncation(unit)
        .filter(step -> isCalendar())
        .map(
            step ->
                type.equals(TIMESTAMPTZ)
                    ? wallClock(zone).then(call, "TIMESTAMP", step, true).instant(call, zone)
                    : then(call, PlanConstants.typeName(resultType), step, true))
        .orElse(unknown(call));
  }

  /** A time that lies some way from the term's. */
  Term moved(TimeShift shift, String resultType, String name) {
    return isCalendar() && shift.fitsInNanos()
        ? then(name, resultType, shift::sources, shift.isExact())
        : unknown(name);
  }

  /** {@code term AT TIME ZONE zone}. */
  Term atTimeZone(ZoneId zone, String name) {
    return switch (type) {
      case TIMESTAMPTZ -> wallClock(zone).then(name, "TIMESTAMP", UnaryOperator.identity(), true);
      case "TIMESTAMP" -> instant(name, zone);
      default -> unknown(name);
    };
  }

  /** {@code year(term)}. */
  Term year(ZoneId zone) {
    String call = "year(" + text + ")";
    return !isCalendar()
        ? unknown(call)
        : (type.equals(TIMESTAMPTZ) ? wallClock(zone) : this)
            .then(call, "BIGINT", Calendars::years, true);
  }

  private boolean isCalendar() {
    return Set.of("DATE", "TIMESTAMP", TIMESTAMPTZ).contains(type);
  }

  private Term wallClock(ZoneId zone) {
    return then(
        text, "TIMESTAMP", range -> Calendars.shift(range, zone, -1), Calendars.isFixed(zone));
  }

  private Term instant(String name, ZoneId zone) {
    return then(
        name, TIMESTAMPTZ, range -> Calendars.shift(range, zone, 1), Calendars.isFixed(zone));
  }

  private Term then(
      String name, String resultType, UnaryOperator<Range<Value>> step, boolean stepIsExact) {
    return new Term(
        name,
        column,
        resultType,
        Stream.concat(Stream.of(step), steps.stream()).toList(),
        exact && stepIsExact,
        Optional.empty());
  }

  /** Whether the cast keeps every value as it is. */
  private boolean widens(String to) {
    if (Set.of("FLOAT to DOUBLE", "DATE to TIMESTAMP").contains(type + " to " + to)) {
      return true;
    }
    return digits(type)
        .flatMap(
            from ->
                digits(to)
                    .map(
                        wider ->
                            wider.whole() >= from.whole() && wider.fraction() >= from.fraction()))
        .orElse(false);
  }

  private record Digits(int whole, int fraction) {}

  private static Optional<Digits> digits(String type) {
    Matcher decimal = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)").matcher(type);
    if (!decimal.matches()) {
      return Optional.ofNullable(INTEGER_DIGITS.get(type)).map(whole -> new Digits(whole, 0));
    }
    int scale = Integer.parseInt(decimal.group(2));
    return Optional.of(new Digits(Integer.parseInt(decimal.group(1)) - scale, scale));
  }
}
