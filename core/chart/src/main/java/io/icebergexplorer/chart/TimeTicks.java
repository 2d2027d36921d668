package io.icebergexplorer.chart;

import com.google.common.collect.ImmutableList;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts ticks on the round times of a calendar, never finer than the rows are. */
public final class TimeTicks {
  private static final int MOST_TICKS = 13;

  /** The parts of a time, from fine to coarse. */
  public enum Grain {
    SECOND(ChronoUnit.SECONDS, "uuuu-MM-dd HH:mm:ss", "HH:mm:ss", 1, 2, 5, 15, 30),
    MINUTE(ChronoUnit.MINUTES, "uuuu-MM-dd HH:mm", "HH:mm", 1, 2, 5, 15, 30),
    HOUR(ChronoUnit.HOURS, "uuuu-MM-dd HH:mm", "HH:mm", 1, 2, 3, 6, 12),
    DAY(ChronoUnit.DAYS, "uuuu-MM-dd", "MMM d", 1, 2, 7, 14),
    MONTH(ChronoUnit.MONTHS, "uuuu-MM", "MMM", 1, 2, 3, 6),
    YEAR(ChronoUnit.YEARS, "uuuu", "uuuu", 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000);

    private final ChronoUnit unit;
    private final String whole;
    private final String brief;
    private final ImmutableList<Integer> steps;

    Grain(ChronoUnit unit, String whole, String brief, Integer... steps) {
      this.unit = unit;
      this.whole = whole;
      this.brief = brief;
      this.steps = ImmutableList.copyOf(steps);
    }

    /** The coarsest one that all the times are on. */
    static Grain of(Collection<ZonedDateTime> times) {
      return Stream.of(values())
          .filter(grain -> times.stream().allMatch(time -> grain.floor(time).isEqual(time)))
          .reduce(SECOND, (finer, coarser) -> coarser);
    }

    String inWords(ZonedDateTime time) {
      return format(whole, time);
    }

    double millis() {
      return (double) unit.getDuration().toMillis();
    }

    private ZonedDateTime floor(ZonedDateTime time) {
      return switch (this) {
        case YEAR -> time.withDayOfYear(1).truncatedTo(ChronoUnit.DAYS);
        case MONTH -> time.withDayOfMonth(1).truncatedTo(ChronoUnit.DAYS);
        case SECOND, MINUTE, HOUR, DAY -> time.truncatedTo(unit);
      };
    }

    /** Weeks start on a Monday. */
    private boolean isRound(ZonedDateTime time, int step) {
      long count =
          switch (this) {
            case SECOND -> time.getSecond();
            case MINUTE -> time.getMinute();
            case HOUR -> time.getHour();
            case DAY ->
                ChronoUnit.DAYS.between(LocalDate.EPOCH.with(DayOfWeek.MONDAY), time.toLocalDate());
            case MONTH -> time.getMonthValue() - 1L;
            case YEAR -> time.getYear();
          };
      return count % step == 0;
    }
  }

  private TimeTicks() {}

  static List<Axis.Tick> between(double min, double max, Scale.Times scale) {
    for (Grain grain : EnumSet.range(scale.grain(), Grain.YEAR)) {
      for (int step : grain.steps) {
        if ((max - min) / (grain.millis() * step) < MOST_TICKS) {
          return ticks(scale.at(min), scale.at(max), grain, step);
        }
      }
    }
    return List.of(new Axis.Tick(min, scale.inWords(min)), new Axis.Tick(max, scale.inWords(max)));
  }

  private static List<Axis.Tick> ticks(
      ZonedDateTime first, ZonedDateTime last, Grain grain, int step) {
    List<Axis.Tick> ticks = new ArrayList<>();
    ZonedDateTime before = null;
    for (ZonedDateTime time = grain.floor(first);
        !time.isAfter(last);
        time = grain.floor(time.plus(1, grain.unit))) {
      if (!time.isBefore(first) && grain.isRound(time, step)) {
        ticks.add(
            new Axis.Tick((double) time.toInstant().toEpochMilli(), label(time, before, grain)));
        before = time;
      }
    }
    return ticks;
  }

  /** A second line gives the day or the year, where that is new. */
  private static String label(ZonedDateTime time, @Nullable ZonedDateTime before, Grain grain) {
    String wider = grain.compareTo(Grain.DAY) < 0 ? "MMM d, uuuu" : "uuuu";
    boolean isNew =
        grain != Grain.YEAR
            && (before == null || !format(wider, time).equals(format(wider, before)));
    return format(grain.brief, time) + (isNew ? "\n" + format(wider, time) : "");
  }

  private static String format(String pattern, ZonedDateTime time) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
  }
}
