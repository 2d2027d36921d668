package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import io.icebergexplorer.scan.filter.Value;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * How far an expression moves a time: by at least so much, and at most so much. The two differ
 * where months or changes of the clock come into it.
 */
record TimeShift(Duration least, Duration most) {
  private static final int SHORTEST_MONTH = 28;
  private static final int LONGEST_MONTH = 31;
  private static final Range<Duration> IN_NANOS =
      Range.closed(Duration.ofNanos(-Long.MAX_VALUE), Duration.ofNanos(Long.MAX_VALUE));

  static TimeShift ofDays(long days) {
    return new TimeShift(Duration.ofDays(days), Duration.ofDays(days));
  }

  /**
   * Adding an interval, if the plan's constant is one.
   *
   * @param clocksChange whether a day on the calendar may last other than 24 hours
   */
  static Optional<TimeShift> ofInterval(JsonNode constant, boolean clocksChange) {
    JsonNode interval = constant.path("value");
    if (!PlanConstants.typeName(constant.path("type")).equals("INTERVAL") || !interval.isObject()) {
      return Optional.empty();
    }
    long months = interval.path("months").asLong();
    long days = interval.path("days").asLong();
    Duration fixed =
        Duration.of(interval.path("micros").asLong(), ChronoUnit.MICROS).plusDays(days);
    Duration slack =
        clocksChange && (months != 0 || days != 0) ? Calendars.SLACK_NEAR_A_CHANGE : Duration.ZERO;
    return Optional.of(
        new TimeShift(
            fixed.plusDays(Math.min(months * SHORTEST_MONTH, months * LONGEST_MONTH)).minus(slack),
            fixed.plusDays(Math.max(months * SHORTEST_MONTH, months * LONGEST_MONTH)).plus(slack)));
  }

  TimeShift negated() {
    return new TimeShift(most.negated(), least.negated());
  }

  /** Going back to the start of a bucket of this width, and perhaps on to the start of that day. */
  TimeShift toStartOfBucket(boolean ofDate) {
    return new TimeShift(most.plusDays(ofDate ? 1 : 0).negated(), Duration.ZERO);
  }

  boolean isExact() {
    return least.equals(most);
  }

  /** Whether {@link #sources} can follow it: a long holds 292 years of nanoseconds. */
  boolean fitsInNanos() {
    return IN_NANOS.contains(least) && IN_NANOS.contains(most);
  }

  /** The times that it may move into a range. */
  Range<Value> sources(Range<Value> moved) {
    return Calendars.map(
        moved,
        lower -> ((Value.Exact) lower).plus(-most.toNanos()),
        upper -> ((Value.Exact) upper).plus(-least.toNanos()));
  }
}
