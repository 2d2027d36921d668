package io.icebergexplorer.chart;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import io.icebergexplorer.query.result.ResultTable;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where each row lies along the x axis.
 *
 * @param ofRows empty for a row that has no place, as with NULL for a time
 */
record Places(Scale scale, List<Optional<Double>> ofRows) {
  static final int MOST_BARS = 60;

  private static final Pattern TIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d)(-\\d\\d)?(?:[T ](\\d\\d:[\\d:.]+)(Z|[+-]\\d\\d:\\d\\d(?::\\d\\d)?)?)?");

  /** {@code ranked} tells that the rows are in the order of their values, which bars then keep. */
  static Places of(
      ResultTable table, int x, Optional<ChartKind> kind, boolean ranked, ZoneId zone) {
    ResultTable.Column column = table.columns().get(x);
    List<JsonNode> cells = table.rows().stream().map(row -> row.get(x)).toList();
    List<JsonNode> distinct = cells.stream().distinct().toList();
    boolean fewBars = kind.equals(Optional.of(ChartKind.BAR)) && distinct.size() <= MOST_BARS;
    if (ColumnRoles.isNumeric(column)) {
      if (fewBars) {
        Comparator<JsonNode> rising =
            Comparator.comparing(cell -> ColumnRoles.value(cell).orElse(Double.POSITIVE_INFINITY));
        return categories(cells, ranked ? distinct : distinct.stream().sorted(rising).toList());
      }
      List<Optional<Double>> numbers = cells.stream().map(ColumnRoles::value).toList();
      return new Places(
          new Scale.Numbers(
              numbers.stream()
                  .flatMap(Optional::stream)
                  .allMatch(number -> number == Math.rint(number)),
              Labels.isBytes(column.name())),
          numbers);
    }
    boolean zoned = column.type().matches("(?i)TIMESTAMP.*(TZ|ZONE).*");
    ZoneId shownIn = zoned ? zone : ZoneId.of("UTC");
    List<Optional<ZonedDateTime>> times =
        cells.stream().map(cell -> time(cell.asText(), shownIn)).toList();
    List<ZonedDateTime> known = times.stream().flatMap(Optional::stream).toList();
    // Text such as 2025-01 is a time too, if all of it is.
    boolean isTime =
        column.type().matches("(?i)DATE|TIMESTAMP.*")
            || known.size() == cells.stream().filter(cell -> !cell.isNull()).count();
    if (!isTime
        || known.isEmpty()
        || (fewBars
            && ranked
            && !Comparators.isInOrder(known, Comparator.naturalOrder())
            && !Comparators.isInOrder(known, Comparator.reverseOrder()))) {
      boolean keepsRank = ranked && kind.orElse(ChartKind.BAR) == ChartKind.BAR;
      return categories(cells, keepsRank ? distinct : CalendarNames.inOrder(distinct));
    }
    return new Places(
        new Scale.Times(shownIn, zoned, TimeTicks.Grain.of(known)),
        times.stream()
            .map(time -> time.map(at -> (double) at.toInstant().toEpochMilli()))
            .toList());
  }

  static String name(JsonNode cell) {
    String text = cell.isNull() ? "NULL" : cell.isValueNode() ? cell.asText() : cell.toString();
    return text.isEmpty() ? "(empty)" : Labels.safe(text);
  }

  private static Places categories(List<JsonNode> cells, List<JsonNode> inOrder) {
    Map<JsonNode, Double> positions = new HashMap<>();
    inOrder.forEach(cell -> positions.put(cell, (double) positions.size()));
    return new Places(
        new Scale.Categories(inOrder.stream().map(Places::name).toList()),
        cells.stream().map(cell -> Optional.ofNullable(positions.get(cell))).toList());
  }

  private static Optional<ZonedDateTime> time(String text, ZoneId zone) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return CalendarNames.date(text).map(local -> local.atZone(zone));
    }
    try {
      LocalDateTime local =
          LocalDateTime.parse(
              parts.group(1)
                  + Objects.toString(parts.group(2), "-01")
                  + "T"
                  + Objects.toString(parts.group(3), "00:00"));
      return Optional.of(
          parts.group(4) == null
              ? local.atZone(zone)
              : local.atOffset(ZoneOffset.of(parts.group(4))).atZoneSameInstant(zone));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }
}
