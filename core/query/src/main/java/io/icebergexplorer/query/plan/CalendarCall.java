package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.BoundType;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.scan.filter.TimeGrain;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.scan.filter.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;

/**
 * A call of a function that gives one result for a whole calendar period.
 *
 * @param time the argument that holds the time
 */
public record CalendarCall(TimeGrain grain, JsonNode time) {
  public static Optional<CalendarCall> of(JsonNode expression) {
    if (Syntax.kind(expression).equals("CAST")) {
      return Optional.of(new CalendarCall(TimeGrain.DAY, expression.path("child")))
          .filter(
              use ->
                  expression.path("type_expr").path("type_name").asText().equalsIgnoreCase("date"));
    }
    List<JsonNode> arguments = Syntax.arguments(expression);
    String function =
        Syntax.kind(expression).equals("FUNCTION") ? Syntax.functionName(expression) : "";
    if (function.equals("strftime") && arguments.size() == 2) {
      return Optional.of(arguments.get(1).path("literal").path("text"))
          .filter(JsonNode::isTextual)
          .flatMap(format -> grainOfFormat(format.asText()))
          .map(grain -> new CalendarCall(grain, arguments.get(0)));
    }
    boolean namesUnit = arguments.size() == 2 && function.matches("date_?(trunc|part)");
    Optional<TimeGrain> grain =
        grainOf(
            namesUnit
                ? arguments.get(0).path("literal").path("text").asText()
                : arguments.size() == 1 ? function : "");
    return grain.map(known -> new CalendarCall(known, arguments.get(arguments.size() - 1)));
  }

  /** For a part of a date, named as a function or as a unit. */
  static Optional<TimeGrain> grainOf(String part) {
    return Optional.ofNullable(
        switch (part.toLowerCase(Locale.ROOT).replaceFirst("s$", "")) {
          case "hour" -> TimeGrain.HOUR;
          case "day",
              "dayofmonth",
              "dayofweek",
              "dow",
              "isodow",
              "weekday",
              "dayname",
              "dayofyear",
              "doy",
              "week",
              "weekofyear",
              "yearweek",
              "isoyear" ->
              TimeGrain.DAY;
          case "month", "quarter", "monthname", "last_day" -> TimeGrain.MONTH;
          case "year", "decade", "century", "millennium" -> TimeGrain.YEAR;
          default -> null;
        });
  }

  /** For a format of {@code strftime}. */
  static Optional<TimeGrain> grainOfFormat(String format) {
    String letters =
        Pattern.compile("(?s)%-?(.)")
            .matcher(format)
            .results()
            .map(match -> match.group(1))
            .collect(joining());
    return Optional.ofNullable(
        letters.matches("[%yY]*")
            ? TimeGrain.YEAR
            : letters.matches("[%yYbBhm]*")
                ? TimeGrain.MONTH
                : letters.matches("[%yYbBhmaAdGjuUVwWx]*")
                    ? TimeGrain.DAY
                    : letters.matches("[%yYbBhmaAdGjuUVwWxHIp]*") ? TimeGrain.HOUR : null);
  }

  /** The start of the one period that holds all these values, if there is one. */
  public static Optional<Value> period(TimeGrain grain, ValueSet values, Type type, ZoneId zone) {
    boolean zoned = Values.hasZone(type);
    // Where offsets change, DuckDB's zone data need not be the JDK's.
    if (values.hasNull()
        || values.lower().isEmpty()
        || values.upper().isEmpty()
        || (zoned && !Calendars.isFixed(zone))) {
      return Optional.empty();
    }
    long offset =
        zoned
            ? Duration.ofSeconds(zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds())
                .toNanos()
            : 0;
    long inward = values.values().span().upperBoundType() == BoundType.OPEN ? -1 : 0;
    LocalDateTime first = grain.start(((Value.Exact) values.lower().get()).plus(offset).asTime());
    LocalDateTime last =
        grain.start(((Value.Exact) values.upper().get()).plus(offset + inward).asTime());
    return first.equals(last) ? Optional.of(Value.Exact.of(first).plus(-offset)) : Optional.empty();
  }
}
