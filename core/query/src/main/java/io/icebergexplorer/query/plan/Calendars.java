package io.icebergexplorer.query.plan;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.icebergexplorer.scan.filter.TimeGrain;
import io.icebergexplorer.scan.filter.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAmount;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** For the calendar functions of a filter: which times give a result in a range. */
final class Calendars {
  private static final Range<Value> NOTHING =
      Range.closedOpen(Value.Exact.of(0, 1), Value.Exact.of(0, 1));
  private static final Duration SLACK = Duration.ofHours(3);
  static final Duration SLACK_NEAR_A_CHANGE = Duration.ofHours(27);

  private Calendars() {}

  /** The inverse of {@code date_trunc}, for the units that it is known for. */
  static Optional<UnaryOperator<Range<Value>>> truncation(String unit) {
    UnaryOperator<LocalDateTime> day = TimeGrain.DAY::start;
    return Optional.ofNullable(
        switch (unit.toLowerCase(Locale.ROOT).replaceFirst("s$", "")) {
          case "minute" ->
              inverse(time -> time.truncatedTo(ChronoUnit.MINUTES), Duration.ofMinutes(1));
          case "hour" -> inverse(TimeGrain.HOUR::start, Duration.ofHours(1));
          case "day" -> inverse(day, Period.ofDays(1));
          case "week" -> inverse(time -> day.apply(time).with(DayOfWeek.MONDAY), Period.ofWeeks(1));
          case "month" -> inverse(TimeGrain.MONTH::start, Period.ofMonths(1));
          case "quarter" ->
              inverse(
                  time -> day.apply(time).with(IsoFields.DAY_OF_QUARTER, 1), Period.ofMonths(3));
          case "year" -> inverse(TimeGrain.YEAR::start, Period.ofYears(1));
          default -> null;
        });
  }

  /** The inverse of the function that gives the year of a time. */
  static Range<Value> years(Range<Value> years) {
    // Any day of a year stands for a fraction in it, such as 2024.5.
    return truncation("year")
        .orElseThrow()
        .apply(
            map(
                years,
                value -> {
                  BigDecimal year = ((Value.Exact) value).number();
                  BigDecimal whole = year.setScale(0, RoundingMode.FLOOR);
                  return Value.Exact.of(
                      LocalDate.of(whole.intValueExact(), 1, year.compareTo(whole) == 0 ? 1 : 2)
                          .atStartOfDay());
                }));
  }

  static boolean isFixed(ZoneId zone) {
    return zone.getRules().isFixedOffset();
  }

  /**
   * Moves a range by a zone's offset. Where offsets change it is also widened, since clocks go back
   * and DuckDB's zone data need not be the JDK's.
   */
  static Range<Value> shift(Range<Value> range, ZoneId zone, int direction) {
    return map(
        range,
        lower -> shift(lower, zone, direction, -1),
        upper -> shift(upper, zone, direction, 1));
  }

  /** Applies an increasing function to both ends. */
  static Range<Value> map(Range<Value> range, UnaryOperator<Value> function) {
    return map(range, function, function);
  }

  static Range<Value> map(
      Range<Value> range, UnaryOperator<Value> lower, UnaryOperator<Value> upper) {
    return between(
        range.hasLowerBound()
            ? Range.downTo(lower.apply(range.lowerEndpoint()), range.lowerBoundType())
            : Range.all(),
        range.hasUpperBound()
            ? Range.upTo(upper.apply(range.upperEndpoint()), range.upperBoundType())
            : Range.all());
  }

  private static Value shift(Value value, ZoneId zone, int direction, int outward) {
    if (zone.normalized().equals(ZoneOffset.UTC)) {
      return value;
    }
    Value.Exact time = (Value.Exact) value;
    Instant about = time.asTime().toInstant(ZoneOffset.UTC);
    ZoneOffset offset = zone.getRules().getOffset(about.minus(Duration.ofDays(2)));
    boolean steady = offset.equals(zone.getRules().getOffset(about.plus(Duration.ofDays(2))));
    Duration slack = isFixed(zone) ? Duration.ZERO : steady ? SLACK : SLACK_NEAR_A_CHANGE;
    return time.plus(
        Duration.ofSeconds(offset.getTotalSeconds()).toNanos() * direction
            + slack.toNanos() * outward);
  }

  private static UnaryOperator<Range<Value>> inverse(
      UnaryOperator<LocalDateTime> floor, TemporalAmount unit) {
    BiFunction<Value, Boolean, Value> boundary =
        (value, mayStay) -> {
          LocalDateTime time = ((Value.Exact) value).asTime();
          LocalDateTime start = floor.apply(time);
          return Value.Exact.of(mayStay && start.equals(time) ? start : start.plus(unit));
        };
    return range ->
        between(
            range.hasLowerBound()
                ? Range.atLeast(
                    boundary.apply(
                        range.lowerEndpoint(), range.lowerBoundType() == BoundType.CLOSED))
                : Range.all(),
            range.hasUpperBound()
                ? Range.lessThan(
                    boundary.apply(range.upperEndpoint(), range.upperBoundType() == BoundType.OPEN))
                : Range.all());
  }

  private static Range<Value> between(Range<Value> from, Range<Value> to) {
    return from.isConnected(to) ? from.intersection(to) : NOTHING;
  }
}
