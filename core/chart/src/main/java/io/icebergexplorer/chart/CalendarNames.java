package io.icebergexplorer.chart;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the names of months and weekdays, and dates that are written with them. */
final class CalendarNames {
  /** Only forms with one reading, which 01/02/2024 is not. */
  private static final DateTimeFormatter DATES =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(
              "[uuuu/M/d][d MMMM uuuu][d MMM uuuu][d-MMM-uuuu][MMMM d[,] uuuu][MMM d[,] uuuu][MMMM uuuu][MMM uuuu][ H:mm[:ss]]")
          .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .toFormatter(Locale.US)
          .withResolverStyle(ResolverStyle.STRICT);

  private CalendarNames() {}

  static Optional<LocalDateTime> date(String text) {
    try {
      return Optional.of(LocalDateTime.parse(text.strip(), DATES));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /**
   * Months or weekdays in their order. Other names, and a year or week that is only begun
   * elsewhere, stay as they are.
   */
  static List<JsonNode> inOrder(List<JsonNode> names) {
    for (Enum<?>[] cycle : List.of(Month.values(), DayOfWeek.values())) {
      Comparator<JsonNode> order = Comparator.comparingInt(name -> position(name, cycle));
      if (names.stream().allMatch(name -> name.isNull() || position(name, cycle) < cycle.length)) {
        List<JsonNode> known = names.stream().filter(name -> !name.isNull()).toList();
        long stepsBack =
            IntStream.range(0, known.size())
                .filter(i -> order.compare(known.get(i), known.get((i + 1) % known.size())) > 0)
                .count();
        return stepsBack <= 1 ? names : names.stream().sorted(order).toList();
      }
    }
    return names;
  }

  /** Past the end for any other name. */
  private static int position(JsonNode name, Enum<?>[] cycle) {
    String text = name.asText().strip().toUpperCase(Locale.ROOT);
    return Stream.of(cycle)
        .filter(each -> text.length() >= 3 && each.name().startsWith(text))
        .mapToInt(Enum::ordinal)
        .findFirst()
        .orElse(cycle.length);
  }
}
